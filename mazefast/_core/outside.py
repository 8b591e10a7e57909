"""Ends outside a pictured maze. The floor there is walled off, so each gets a way of its own to the nearest opening."""

from typing import Any

import numpy as np

from .._grid.codes import Cells, Mask
from .._grid.rules import Rules
from .build import build_terrain
from .ends import inside
from .query import path_on


def approach(walls: Mask, ends: Cells, openings: Cells) -> Cells:
    """A shortest path from any of these cells to any opening; empty if there is none."""
    ends, openings = (cells[~walls[tuple(cells.T)]] for cells in (ends, openings))
    if not (len(ends) and len(openings)):
        return np.empty((0, 2), np.int32)
    return path_on(build_terrain(walls, None, Rules()), ends, openings)


def ends_among(outside: Mask, start: Any, goal: Any) -> Cells:
    given = [
        inside(ends, name, outside.shape).reshape(-1, 2)
        for ends, name in ((start, "start"), (goal, "goal"))
        if ends is not None
    ]
    cells = np.concatenate([np.empty((0, 2), np.int32), *given])
    return np.asarray(cells[outside[tuple(cells.T)]])


def with_approaches(walls: Mask, outside: Mask, ends: Cells) -> Mask:
    beside = np.pad(outside, 1)
    mouths = np.argwhere((beside[:-2, 1:-1] | beside[2:, 1:-1] | beside[1:-1, :-2] | beside[1:-1, 2:]) > walls)
    opened, bare = walls.copy(), walls > outside
    for cell in ends:
        opened[tuple(approach(bare, cell[None], mouths.astype(np.int32)).T)] = opened[tuple(cell)] = False
    return opened
