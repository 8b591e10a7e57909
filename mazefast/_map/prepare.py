"""The work of `prepare`: it labels regions, and builds landmarks or an index where they make queries quicker."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mazefast._backend import backend, kernels

from .._grid.codes import Cells
from .._grid.grid_map import GridMap
from .._grid.index import Index
from .._grid.moves import FOUR, STRICT
from .landmarks import landmarks_for

MAX_SUBGOALS = 8_000_000  # this many take about 2 GB while building; a map with more gets no index
INDEX_WORK = 300_000_000  # this takes a few seconds; after that, the rest of the hierarchy is left as a core
LABEL_BYTES = 1 << 28  # past this there are no hub labels
SAMPLES = 48
LANDMARK_SAMPLES = 8
MAX_GUIDED_WORK = 0.8  # as a share of the work without landmarks, whose bounds take time too
COARSE_SHARE = 0.5  # scales that limit if the table's unit is coarse, as some queries are then far worse than the mean
# Each pair is for four neighbors and for eight. An index beats the search that heads straight for the goal only if
# paths are MIN_DETOUR longer than on an empty map. Its core may hold at most MAX_CORE_SHARE of the corners.
MIN_DETOUR = 0.045, 0.008
MIN_DETOUR_IN_CLUTTER = 0.07  # There canonical A* is quick, and a hierarchy is slow to build.
MIN_CLUTTER_CELLS = 1 << 16
MAX_CORE_SHARE = 0.002, 0.1


def regions_of(grid_map: GridMap) -> NDArray[np.int32]:
    if grid_map.regions is not None:
        return grid_map.regions
    labels = np.zeros(grid_map.layout.size, np.int32)
    kernels.label_regions(grid_map, labels)
    return labels


def prepared(grid_map: GridMap) -> GridMap:
    if grid_map.regions is not None:
        return grid_map
    regions = regions_of(grid_map)
    grid_map = replace(grid_map, regions=regions, landmarks=None)
    guided = replace(grid_map, landmarks=landmarks_for(grid_map, regions))
    if guided.landmarks is not None and _saves_work(guided, grid_map):
        return guided
    return replace(grid_map, index=_index_for(grid_map))


def _saves_work(guided: GridMap, unguided: GridMap) -> bool:
    """Return True if the landmarks save enough work on a sample of queries.

    On a long or winding path they rule out little, and their rounding makes a search visit cells again.
    """
    spaces = kernels.Workspace(True), kernels.Workspace(True)
    starts, goals = _sample_pairs(unguided, LANDMARK_SAMPLES)
    cheapest_step = unguided.moves.length_range[0] * (unguided.costs.least if unguided.costs else 1)
    is_coarse = guided.landmarks is not None and guided.landmarks.unit > cheapest_step / 2
    share = MAX_GUIDED_WORK * (COARSE_SHARE if is_coarse else 1)
    for count, (start, goal) in enumerate(zip(starts, goals, strict=True), 1):
        for space, grid_map in zip(spaces, (guided, unguided), strict=True):
            kernels.search_many(space, grid_map, start[None], goal[None], False, bytearray(1))
        if spaces[0].work > share * spaces[1].work * len(starts) / count:
            return False
    return True


def _index_for(grid_map: GridMap) -> Index | None:
    if backend() != "c" or grid_map.costs is not None or grid_map.seams is not None or not grid_map.moves.isotropic:
        return None
    has_diagonals = grid_map.moves.rule != FOUR
    if _detour(grid_map) < (MIN_DETOUR_IN_CLUTTER if _is_clutter(grid_map) else MIN_DETOUR[has_diagonals]):
        return None
    index = kernels.build_index(grid_map, MAX_SUBGOALS, INDEX_WORK, LABEL_BYTES)
    return index if index and index.in_core[:-1].sum() <= MAX_CORE_SHARE[has_diagonals] * len(index.points) else None


def _is_clutter(grid_map: GridMap) -> bool:
    """Return True if canonical A* would search this map: a large one, with a wall's corner for every five cells."""
    if grid_map.moves.rule != STRICT or grid_map.layout.size < MIN_CLUTTER_CELLS:
        return False
    rows = grid_map.layout.shape[0]
    is_open = grid_map.layout.read(grid_map.passable_bits, (slice(rows // 2, rows // 2 + 64), grid_map.layout.whole[1]))
    pairs = is_open[:, 1:].view(np.uint8) + is_open[:, :-1]
    return bool(5 * np.count_nonzero(pairs[1:] + pairs[:-1] == 3) > np.count_nonzero(is_open))


def _detour(grid_map: GridMap) -> float:
    """Return the share by which walls lengthen the paths of a fixed sample of pairs, or `inf` if none has a path."""
    cells, others = _sample_pairs(grid_map, SAMPLES)
    costs = kernels.search_many(kernels.Workspace(True), grid_map, cells, others, False, bytearray(1))[0]
    direct = (np.abs(cells - others) @ grid_map.moves.facets[:, 1:].T).max(axis=1)[costs < np.inf].sum()
    return float(costs[costs < np.inf].sum() / direct - 1) if direct else np.inf


def _sample_pairs(grid_map: GridMap, count: int) -> tuple[Cells, Cells]:
    """Return open starts and goals. An additive recurrence spreads them evenly, and is the same on every platform."""
    shape = grid_map.layout.shape
    strides = np.array([0.7548776662, 0.5698402910, 0.4142135624][: len(shape)])
    cells = (np.arange(1, 64 * SAMPLES)[:, None] * strides % 1 * shape).astype(np.int32)
    cells = cells[grid_map.layout.at(grid_map.passable_bits, cells)][:count]
    return cells, cells[np.argsort(np.arange(len(cells)) * 0.6180339887 % 1)]
