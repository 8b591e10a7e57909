"""Queries: picks a search and shapes its answer as the kernels do."""

import math
from itertools import pairwise

import numpy as np

from .._grid.codes import ENTERED, Cells, Chunk, Ends
from .._grid.terrain import Terrain
from .dijkstra import estimator, settle, straightest_parent
from .grid import NOWHERE, Grid, Workspace, squared_gap
from .unweighted import Trace, bfs, bibfs, dfs, flood_order


def search(
    space: Workspace,
    terrain: Terrain,
    method: str,
    starts: Ends,
    goals: Ends,
    order: bytes,
    toward_goal: bool,
    trace: bool,
) -> tuple[Cells, float, str, Cells | None]:
    grid, regions = space.bind(terrain), terrain.regions
    first, last = grid.cells(starts), grid.cells(goals)
    if method in ("auto", "jps"):
        method = "bibfs" if method == "auto" and grid.costs is None and _steps_are_alike(grid) else "astar"
    events: Trace = [] if trace else None
    if method == "nearest":
        cells = [_nearest(grid, first, last)]
    elif regions is not None and not trace and set(regions[first]).isdisjoint(regions[last]):
        cells = []
    elif method in ("bfs", "bibfs"):
        cells = (bfs if method == "bfs" else bibfs)(grid, first, last, events)
    elif method in ("dfs", "bidfs"):
        cells = dfs(grid, first, last, events, order, toward_goal, method == "bidfs")
    else:
        cells = _cheapest(grid, first, last, events, method == "astar")
    recorded = None
    if events is not None:
        states = np.array([state for _, state in events], np.int32)
        recorded = np.column_stack([grid.layout.cells_at([cell for cell, _ in events]), states])
    return grid.layout.cells_at(cells), _cost_of(grid, cells), method, recorded


def _steps_are_alike(grid: Grid) -> bool:
    return len(set(grid.moves.length_range)) == 1


def _nearest(grid: Grid, starts: list[int], goals: list[int]) -> int:
    targets, reached = [grid.place(goal) for goal in goals], flood_order(grid, starts, set())
    return min(reached, key=lambda cell: min(squared_gap(grid.place(cell), each) for each in targets))


def _cheapest(grid: Grid, starts: list[int], goals: list[int], trace: Trace, guided: bool) -> list[int]:
    settled = settle(grid, starts, set(goals), estimate=estimator(grid, goals) if guided else None)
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
    steps = [grid.offsets.index(entered - left) for left, entered in pairwise(cells)]
    if grid.costs is None and (_steps_are_alike(grid) or grid.moves.isotropic):  # counted, so that equal routes tie
        shortest, longest = grid.moves.length_range
        longer = sum(grid.lengths[step] > shortest for step in steps)
        return (len(steps) - longer) * shortest + longer * longest
    total = 0.0  # not sum(), which rounds differently from the kernels
    for (left, entered), step in zip(pairwise(cells), steps, strict=True):
        total += grid.step_price(left, entered, step)
    return total


def search_many(
    space: Workspace, terrain: Terrain, starts: Cells, goals: Cells, paths: bool, cancelled: bytearray
) -> Chunk:
    costs, lengths, methods = np.empty(len(starts)), np.empty(len(starts), np.int64), np.empty(len(starts), "S8")
    kept = [starts[:0]]
    for place, (start, goal) in enumerate(zip(starts, goals, strict=True)):
        if cancelled[0]:
            raise InterruptedError("the batch was cancelled")
        path, costs[place], methods[place], _ = search(space, terrain, "auto", start, goal, b"", False, False)
        lengths[place] = len(path)
        if paths:
            kept.append(path)
    return costs, lengths, np.concatenate(kept), methods
