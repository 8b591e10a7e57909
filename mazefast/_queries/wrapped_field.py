"""A large field on a map that wraps, such as a raster of the whole globe, by the searches for maps that do not.

The map is flooded as if it did not wrap. Then what gains by crossing a seam is lowered, cell by cell. If that is much
of the map, it is flooded again, with the cells at the seams as further sources.
"""

from dataclasses import replace
from itertools import compress

import numpy as np

from .._backend import backend, kernels
from .._grid.codes import Cells, Floats
from .._grid.grid_map import GridMap
from .._grid.moves import FOUR, NOT_SQUARE

MIN_CELLS = 1 << 14
MAX_FLOODS = 3
CELLS_FOR_EACH_LOWERED = 32  # A flood takes about as long as lowering one in so many of the cells.


def applies(grid_map: GridMap, initial: Floats | None, limit: float) -> bool:
    movement, costs, moves = grid_map.movement, grid_map.costs, grid_map.moves
    if backend() != "c" or not movement.wrap or movement.links or moves.rule == NOT_SQUARE:
        return False
    has_equal_steps = costs is None and moves.rule == FOUR and movement.uneven is None
    is_far = limit > (costs.least if costs else 1) * max(moves.spacing) * max(grid_map.layout.shape) / 4
    is_positive = (costs is None or costs.least > 1e-100) and (initial is None or initial.min() >= 0)
    return grid_map.layout.size >= MIN_CELLS and is_far and is_positive and not has_equal_steps


def flood(
    grid_map: GridMap, sources: Cells, initial: Floats | None, limit: float, outward: bool, distances: Floats
) -> None:
    layout, flat = grid_map.layout, replace(grid_map, seams=None, movement=replace(grid_map.movement, wrap=()))
    rows, cols = (np.arange(side) for side in layout.shape)
    edges = [np.ix_(rows[[0, -1]], cols), np.ix_(rows, cols[[0, -1]])]
    seams = np.concatenate(
        [np.stack(np.broadcast_arrays(*edge), -1).reshape(-1, 2) for edge in compress(edges, grid_map.movement.wrap)]
    ).astype(np.int32)
    seams = seams[layout.at(grid_map.passable_bits, seams)]
    cells, starts, starting = layout.flat(seams).astype(np.int64), sources, initial
    for floods in range(1, MAX_FLOODS + 1):
        kernels.flood(flat, starts, starting, limit, outward, distances)
        budget = layout.size if floods == MAX_FLOODS else layout.size // CELLS_FOR_EACH_LOWERED
        if not len(cells) or kernels.lower_from(grid_map, cells, limit, outward, budget, distances):
            return
        is_reached = distances[cells] < np.inf
        starts = np.concatenate([sources, seams[is_reached]])
        starting = np.r_[np.zeros(len(sources)) if initial is None else initial, distances[cells[is_reached]]]
