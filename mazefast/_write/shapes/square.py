"""A maze of square rooms."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._grid.codes import WALL, Cells, Floats, Mask
from ..._maze import Maze
from .. import svg
from ..drawing import MARGIN, Drawing, arrow, dot
from ..scene import GOAL, START, Scene

OUTWARD = ((-1, 0), (0, -1), (0, 1), (1, 0))  # the sides where an entrance may be cut, best first


def draw(scene: Scene) -> Drawing:
    walls = scene.cell_states == WALL
    floor = np.pad(~walls, 2)
    is_room = np.zeros_like(floor)
    is_room[1::2, 1::2] = floor[1::2, 1::2]
    outside, ends, route = _outside(is_room), [], [scene.path]
    for kind, cells, own in ((START, scene.start, scene.path[:1]), (GOAL, scene.goal, scene.path[-1:])):
        for cell in cells:
            door = _door_of(cell + 2, is_room, outside, OUTWARD if kind == START else OUTWARD[::-1])
            if door is None:
                ends.append((kind, dot(_placed(cell))))
                continue
            gap, outward = door[0] - 2, door[1]
            walls[tuple(gap)] = False
            ends.append((kind, arrow(_placed(gap), outward[::-1].astype(float), inward=kind == START)))
            if (own == cell).all(axis=1).any():
                route.insert(len(route) * (kind == GOAL), gap[None])
    size = walls.shape[1] - 1 + 2 * MARGIN, walls.shape[0] - 1 + 2 * MARGIN
    return Drawing(size, _strokes(walls, is_room[1:-1, 1:-1]) + MARGIN, ends, _placed(np.concatenate(route)))


def _outside(is_room: Mask) -> Mask:
    """Return a mask of the room positions that hold no room and are connected to the edge of the page."""
    pieces = Maze(is_room[1::2, 1::2]).regions()
    outside = np.zeros_like(is_room)
    outside[1::2, 1::2] = pieces == pieces[0, 0]
    return outside


def _door_of(cell: Cells, is_room: Mask, outside: Mask, sides: Any) -> tuple[Cells, Cells] | None:
    """Return the outer-wall cell that an end is in or next to, and the outward direction there; or None."""
    for side in np.array(sides, np.int32):
        door = cell + side if is_room[tuple(cell)] else cell
        if outside[tuple(door + side)] and is_room[tuple(door - side)]:
            return door, side
    return None


def _placed(cells: Cells) -> Floats:
    return np.asarray(cells[..., ::-1] + float(MARGIN))


def _strokes(walls: Mask, is_room: Mask) -> NDArray[Any]:
    """Return a stroke for each run of walls beside a room. `is_room` is padded by one cell on every side."""
    strokes = []
    for turned, (cells, rooms) in enumerate(((walls, is_room), (walls.T, is_room.T))):
        drawn = cells[::2, 1::2] & (rooms[:-2:2, 2:-1:2] | rooms[2::2, 2:-1:2])
        runs = 2 * np.array(svg.runs_in(drawn), np.intp).reshape(-1, 3)
        strokes.append(runs[:, [0, 1, 0, 2] if turned else [1, 0, 2, 0]])
    return np.concatenate(strokes)
