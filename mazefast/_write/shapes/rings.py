"""A maze whose columns wrap, bent into rings. Its first row is the outermost."""

import math

import numpy as np

from ..._grid.codes import WALL, Cells, Floats, Mask
from ..drawing import MARGIN, Drawing, arrow, dot, heading
from ..scene import GOAL, START, Scene
from ..svg import runs_in

NARROWEST, SMALLEST_HOLE = 0.8, 2  # the width of a cell on the innermost wall, and the radius of that wall
POINTS_PER_DEGREE = 0.5  # of the route


def draw(scene: Scene, rooms: Mask) -> Drawing:
    walls, (rows, cols) = scene.cell_states == WALL, rooms.shape
    outer = max(NARROWEST * cols / (2 * math.pi), SMALLEST_HOLE) + rows - 1
    middle = outer + MARGIN

    def degrees(col: Floats) -> Floats:
        return np.asarray(360 * (col - 1) / cols - 90)

    def to_xy(cells: Cells | Floats) -> Floats:
        return np.asarray(middle + (outer - cells[..., :1]) * heading(degrees(cells[..., 1].astype(float))))

    jambs: list[Floats] = []  # what is left of the wall on each side of an entrance
    half_gap = min(math.degrees(1 / outer), 360 / cols)
    ends, path = [], [scene.path.astype(float)]
    for kind, cells, own in ((START, scene.start, scene.path[:1]), (GOAL, scene.goal, scene.path[-1:])):
        for cell in cells:
            beyond = cell.astype(float)
            if rooms[tuple(cell)] and cell[0] == 1 and (kind == START or rows > 3):
                walls[0, cell[1]], beyond[0] = False, 0
                sides = degrees(beyond[1]) + np.array([(-360 / cols, -half_gap), (half_gap, 360 / cols)])
                jambs += list(np.c_[[outer] * 2, sides]) if half_gap < 360 / cols else []
                ends.append((kind, arrow(to_xy(beyond), heading(degrees(beyond[1])), inward=kind == START)))
            else:
                if rooms[tuple(cell)] and cell[0] == rows - 2 and kind == GOAL and len(cells) == 1:
                    walls[-1, cell[1]], beyond[0] = False, outer  # the middle
                ends.append((kind, dot(to_xy(beyond))))
            if (own == cell).all(axis=1).any():
                path.insert(len(path) * (kind == GOAL), beyond[None])

    stacked, has_room = np.pad(rooms[1::2, 1::2], ((1, 1), (0, 0))), rooms[1::2, 1::2]
    ring, first, last = 2.0 * np.reshape(runs_in(walls[::2, 1::2] & (stacked[:-1] | stacked[1:])), (-1, 3)).T
    spokes = 2.0 * np.reshape(runs_in((walls[1::2, ::2] & (has_room | np.roll(has_room, 1, axis=1))).T), (-1, 3))
    strokes = np.c_[to_xy(spokes[:, [1, 0]]), to_xy(spokes[:, [2, 0]])]
    arcs = np.vstack([np.c_[outer - ring, degrees(first), degrees(last)], *jambs])
    route = to_xy(_filled_in(np.concatenate(path), cols))
    return Drawing((2 * middle, 2 * middle), strokes, ends, route, arcs)


def _filled_in(path: Floats, cols: int) -> Floats:
    """Return the path with enough added points for a step along a ring to look like an arc."""
    if not len(path):
        return path
    positions = np.linspace(0, len(path) - 1, (len(path) - 1) * math.ceil(POINTS_PER_DEGREE * 360 / cols) + 1)
    axes = path[:, 0], np.unwrap(path[:, 1], period=cols)
    return np.transpose([np.interp(positions, np.arange(len(path)), axis) for axis in axes])
