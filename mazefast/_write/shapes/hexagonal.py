"""A maze of hexagonal rooms."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._grid.codes import WALL, Floats, Mask
from ..._grid.moves import Hexagons
from ..._queries.rooms import beside
from ..drawing import MARGIN, Drawing, arrow, dot, heading
from ..scene import GOAL, START, Scene

ROW_HEIGHT, HALF_WALL = math.sqrt(3) / 2, 1 / math.sqrt(3)
SIDES = heading(np.array([240.0, 120, 180, 0, 300, 60]))  # in the order of `beside`, for a room
UPPER_LEFT, LOWER_RIGHT = 0, 5


def draw(scene: Scene, rooms: Mask, hexagons: Hexagons) -> Drawing:
    shut = [rooms > is_open for is_open in beside(scene.cell_states != WALL, hexagons, False)]
    rows = np.flatnonzero(rooms.any(axis=1))
    ends, route = [], [_placed(scene.path)]
    for kind, cells, own in ((START, scene.start, scene.path[:1]), (GOAL, scene.goal, scene.path[-1:])):
        for cell, point in zip(cells, _placed(cells), strict=True):
            side = {rows[0]: UPPER_LEFT, rows[-1]: LOWER_RIGHT}.get(cell[0])
            if side is None or not rooms[tuple(cell)]:
                ends.append((kind, dot(point)))
                continue
            side = UPPER_LEFT if kind == START and cell[0] == rows[0] else side
            shut[side][tuple(cell)] = False
            ends.append((kind, arrow(point + SIDES[side], SIDES[side], inward=kind == START)))
            if (own == cell).all(axis=1).any():
                route.insert(len(route) * (kind == GOAL), point[None] + SIDES[side])
    strokes = []
    for walls, outward in zip(shut, SIDES, strict=True):
        middles, along = _placed(np.argwhere(walls)) + outward, HALF_WALL * outward[::-1] * (1, -1)
        strokes.append(
            np.c_[middles - along, middles + along] if outward[0] > 0 else np.c_[middles + along, middles - along]
        )
    size = rooms.shape[1] - 1 + 2 * MARGIN, (len(rooms) - 1) * ROW_HEIGHT + 2 * MARGIN
    return Drawing(size, np.unique(np.concatenate(strokes).round(4), axis=0), ends, np.concatenate(route))


def _placed(cells: NDArray[Any]) -> Floats:
    return np.asarray(np.c_[cells[:, 1] + (cells[:, 0] % 2 - 1) / 2, cells[:, 0] * ROW_HEIGHT] + MARGIN)
