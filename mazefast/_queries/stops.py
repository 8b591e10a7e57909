"""Several stops: the costs between them, and the cheapest order in which to visit them."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from mazefast._backend import kernels

from .._check.cells import check_cells, refuse_set
from .._errors import EndpointError, MazeError
from .._grid.codes import Cells, Floats, PathAnswer
from .._grid.costs import MEAN_OF_CELLS
from .._grid.grid_map import GridMap
from .._map.view import MapView
from .search import search

MAX_STOPS = 20
# These estimate the work of a search for one pair, in cells of a field. The first two are per query, without and with
# an index. The last two are per cell of a box as wide as the pair's gap.
QUERY_WORK, INDEXED_WORK, WORK_PER_CELL, GUIDED_WORK_PER_CELL = 200, 1000, 2, 0.1
NANOSECONDS_PER_CELL = 8  # converts `Workspace.work` to cells of a field


def distances_between(view: MapView, cells: Any, name: str) -> Floats:
    grid_map = view.grid_map
    stops, layout = _check_stops(cells, name, grid_map), grid_map.layout
    moves, costs = grid_map.moves, grid_map.costs
    is_two_way = moves.allowed[0] == moves.allowed[1] and not grid_map.movement.links
    is_symmetric = is_two_way and (costs is None or costs.cost_model == MEAN_OF_CELLS)
    matrix, field, may_search = np.zeros((len(stops), len(stops))), None, True
    for row, stop in enumerate(stops):
        first = (row + 1) * is_symmetric
        others = stops[first:]
        is_near = may_search and _work_by_pairs(grid_map, np.linalg.norm(others - stop, axis=1)) <= layout.size
        if is_near and _search_pairs(view, stop, others, matrix[row, first:]):
            continue
        may_search &= not is_near  # the searches met detours, so fields make the other rows too
        field = np.empty(layout.size) if field is None else field
        kernels.flood(grid_map, stop[None], None, math.inf, True, field)
        matrix[row, first:] = field[layout.flat(others)]
    return matrix + matrix.T if is_symmetric else matrix


def _check_stops(cells: Any, name: str, grid_map: GridMap) -> Cells:
    refuse_set(cells, name)
    return check_cells(cells, name, grid_map)


def _search_pairs(view: MapView, stop: Cells, others: Cells, costs: Floats) -> bool:
    """Fill in the cost to each of the others. Return False, unfinished, if that takes far longer than a field would."""
    grid_map, space = view.grid_map, view.space
    if grid_map.index is not None:
        starts = np.repeat(stop[None], len(others), axis=0)
        costs[:] = kernels.search_many(space, grid_map, starts, others, False, bytearray(1))[0]
        return True
    start, layout, rate = tuple(stop.tolist()), grid_map.layout, _work_per_cell(grid_map)
    reported, judged = space.work, 0.0  # not every kernel reports its work, so it is judged by the paths too
    for number, goal in enumerate(map(tuple, others.tolist())):
        if max(judged, (space.work - reported) / NANOSECONDS_PER_CELL) > layout.size:
            return False
        answer = search(view, start, goal)
        costs[number] = answer.cost
        judged += rate * min((len(answer.path) / 2) ** len(start), layout.size)
    return True


def _work_by_pairs(grid_map: GridMap, gaps: Floats) -> float:
    """Estimate the work of searching across these straight distances, if there are no detours."""
    if grid_map.index is not None:
        return INDEXED_WORK * len(gaps)
    boxes = np.minimum(gaps ** len(grid_map.layout.shape), grid_map.layout.size)
    return float(QUERY_WORK * len(gaps) + boxes.sum() * _work_per_cell(grid_map))


def _work_per_cell(grid_map: GridMap) -> float:
    return GUIDED_WORK_PER_CELL if grid_map.costs is None or grid_map.landmarks is not None else WORK_PER_CELL


def tour(view: MapView, cells: Any, closed: bool) -> PathAnswer:
    stops = _check_stops(cells, "stops", view.grid_map)
    if not len(stops):
        raise EndpointError("stops is empty; give a list of cells")
    if len(stops) > MAX_STOPS:
        raise MazeError(
            f"there are {len(stops)} stops, and tour() is exact up to {MAX_STOPS}; for more, hand "
            "Maze.distances(stops) to a routing library, as the recipe 'A delivery round' in docs/rules.md does"
        )
    order = _held_karp(distances_between(view, stops, "stops"), closed)
    visits = stops[order + order[:1] if closed else order]
    legs = [search(view, start[None], goal[None]) for start, goal in pairwise(visits)]
    path = np.vstack([visits[:1], *(leg.path[1:] for leg in legs)])
    cost = sum((leg.cost for leg in legs), 0.0) if order else math.inf
    ends = stops[:1], stops[1:] if len(stops) > 1 else stops
    return PathAnswer(bool(order), path, cost, "held-karp", None, view.grid_map.version, ends, order=order)


def _held_karp(matrix: Floats, closed: bool) -> list[int]:
    """Return the cheapest order that begins with stop 0, or an empty list. Sets of stops are bits, smallest first."""
    count, between = len(matrix) - 1, matrix[1:, 1:]
    if not count:
        return [0]
    best, sizes = np.full((count, 1 << count), np.inf), np.zeros(1, np.int8)  # by the last stop, and the set
    for last in range(count):
        best[last, 1 << last], sizes = matrix[0, last + 1], np.r_[sizes, sizes + 1]
    for size in range(1, count):
        sets = np.flatnonzero(sizes == size)
        so_far = best[:, sets]
        for last in range(count):
            is_new = sets >> last & 1 == 0
            best[last, sets[is_new] | 1 << last] = (so_far + between[:, last, None]).min(axis=0)[is_new]
    left, order, onward = (1 << count) - 1, [], matrix[1:, 0] if closed else 0
    while left:
        if (totals := best[:, left] + onward).min() == np.inf:
            return []
        order.append(last := int(totals.argmin()))
        left, onward = left ^ 1 << last, between[:, last]
    return [0, *(last + 1 for last in reversed(order))]
