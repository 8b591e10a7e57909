"""Queries: picks a search and shapes its answer as the kernels do."""

import math
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import ASTAR, AUTO, BFS, BIBFS, BIDFS, DFS, ENTERED, FOUR, JPS, NEAREST, Ends, Path
from .dijkstra import estimator, settle, straightest_parent
from .grid import Grid, bind, points_of
from .unweighted import NOWHERE, Trace, bfs, bibfs, dfs, flood_order, squared_distance

if TYPE_CHECKING:
    from .._core.build import Terrain


def search(
    space: Any, terrain: "Terrain", method: int, starts: Ends, goals: Ends, order: bytes, trace: bool
) -> tuple[Path, float, int, Path | None]:
    grid = bind(space, terrain)
    if method in (AUTO, JPS):
        method = BIBFS if method == AUTO and grid.cost is None and grid.rule == FOUR else ASTAR
    events: Trace = [] if trace else None
    regions = terrain.regions
    if regions is None or trace or method == NEAREST or _regions_of(regions, starts) & _regions_of(regions, goals):
        cells = _find(grid, method, grid.cells(starts), grid.cells(goals), order, events)
    else:
        cells = []
    recorded = None
    if events is not None:
        states = np.array([state for _, state in events], np.int32)
        recorded = np.column_stack([points_of(grid.layout, (cell for cell, _ in events)), states])
    return points_of(grid.layout, cells), _cost_of(grid, cells), method, recorded


def _regions_of(regions: NDArray[np.int32], ends: Ends) -> set[int]:
    return set(regions[tuple(np.reshape(ends, (-1, 2)).T)].tolist())


def _find(grid: Grid, method: int, starts: list[int], goals: list[int], order: bytes, trace: Trace) -> list[int]:
    if method in (BFS, BIBFS):
        return (bfs if method == BFS else bibfs)(grid, starts, goals, trace)
    if method in (DFS, BIDFS):
        return dfs(grid, starts, goals, trace, order, method == BIDFS)
    if method == NEAREST:
        targets = [grid.point(goal) for goal in goals]
        reached = flood_order(grid, starts, set())
        return [min(reached, key=lambda cell: min(squared_distance(grid.point(cell), each) for each in targets))]
    settled = settle(grid, starts, set(goals), math.inf, estimator(grid, goals) if method == ASTAR else None)
    if trace is not None:
        trace += ((cell, ENTERED) for cell in settled)
    cell = next(reversed(settled))
    cells: list[int] = []
    while cell != NOWHERE and (cells or cell in goals):
        cells.append(cell)
        cell = straightest_parent(grid, settled, cell)
    return cells[::-1]


def _cost_of(grid: Grid, cells: list[int]) -> float:
    if not cells:
        return math.inf
    if grid.cost is None:
        diagonals = sum(b - a in grid.offsets[4:] for a, b in pairwise(cells)) if grid.rule != FOUR else 0
        return len(cells) - 1 - diagonals + diagonals * grid.diagonal_length
    total = 0.0  # not sum(), which rounds differently from the kernels
    for left, entered in pairwise(cells):
        total += grid.step_cost(left, entered, grid.offsets.index(entered - left))
    return total


def search_many(
    space: Any, terrain: "Terrain", starts: Path, goals: Path, paths: bool, cancelled: bytearray
) -> tuple[NDArray[np.float64], NDArray[np.int64], Path, int]:
    costs, lengths = np.empty(len(starts)), np.empty(len(starts), np.int64)
    kept, method = [np.empty((0, 2), np.int32)], AUTO
    for place, (start, goal) in enumerate(zip(starts, goals, strict=True)):
        if cancelled[0]:
            raise InterruptedError("the batch was cancelled")
        path, costs[place], method, _ = search(space, terrain, AUTO, start, goal, b"", False)
        lengths[place] = len(path)
        if paths:
            kept.append(path)
    return costs, lengths, np.concatenate(kept), method
