"""The fallback's path queries, which pick a search and shape its answer as the kernels do."""

import math
from functools import reduce
from heapq import heappop, heappush
from itertools import pairwise
from operator import add
from typing import Any

import numpy as np

from .._grid.codes import CHECKED, ENTERED, TOWARD_GOAL, TRACE, Cells, Chunk, Ends, PathAnswer, SearchCodes
from .._grid.grid_map import GridMap
from .dijkstra import heuristic_for, settle, straightest_step
from .grid import NOWHERE, Grid, Workspace
from .unweighted import Trace, bfs, bibfs, dfs, flood_order, trail


def search(view: Any, starts: Any, goals: Any, options: SearchCodes | None = None) -> PathAnswer | None:
    """Find a path. Return None unless the CHECKED flag is set, as the fallback has no shortcut for unchecked ends."""
    if options is None or not options.flags & CHECKED:
        return None
    path, cost, method, events = _search(view.space, view.grid_map, starts, goals, options)
    return PathAnswer(len(path) > 0, path, cost, method, events, view.grid_map.version, (starts, goals))


def _search(
    space: Workspace, grid_map: GridMap, starts: Ends, goals: Ends, options: SearchCodes
) -> tuple[Cells, float, str, Cells | None]:
    (method, order, flags), trace = options, options.flags & TRACE
    grid, regions = space.bind(grid_map), grid_map.regions
    first, last = grid.cells(starts), grid.cells(goals)
    if method in ("auto", "jps"):
        method = "bibfs" if method == "auto" and grid.costs is None and _steps_are_alike(grid) else "astar"
    events: Trace = [] if trace else None
    if regions is not None and not trace and set(regions[first]).isdisjoint(regions[last]):
        cells, method = [], "index"
    elif method in ("bfs", "bibfs"):
        cells = (bfs if method == "bfs" else bibfs)(grid, first, last, events)
    elif method in ("dfs", "bidfs"):
        cells = dfs(grid, first, last, events, order, bool(flags & TOWARD_GOAL), method == "bidfs")
    elif method in ("astar", "dijkstra"):
        cells = _cheapest(grid, first, last, events, method == "astar")
    elif method == "greedy":
        cells = _greedy(grid, first, last, events)
    else:
        raise KeyError(method)
    recorded = None
    if events is not None:
        states = np.array([state for _, state in events], np.int32)
        recorded = np.column_stack([grid.layout.cells_at([cell for cell, _ in events]), states])
    return grid.layout.cells_at(cells), _cost_of(grid, cells), method, recorded


def _steps_are_alike(grid: Grid) -> bool:
    return len(set(grid.moves.length_range)) == 1 and not grid.links


def nearest_cells(space: Workspace, grid_map: GridMap, starts: Ends, goals: Ends, budget: int) -> Cells:
    """Return the reachable cells closest to a goal. This floods all that is in reach, and ignores `budget`."""
    grid = space.bind(grid_map)
    reached, squares = grid.layout.cells_at(list(flood_order(grid, grid.cells(starts), set()))), np.inf
    for goal in np.reshape(goals, (-1, reached.shape[1])):
        squares = np.minimum(squares, np.square((reached - goal) * grid.moves.spacing).sum(axis=1))
    return np.asarray(reached[squares == np.min(squares)])


def _cheapest(grid: Grid, starts: list[int], goals: list[int], trace: Trace, use_heuristic: bool) -> list[int]:
    settled = settle(
        grid, dict.fromkeys(starts, 0.0), set(goals), heuristic=heuristic_for(grid, goals) if use_heuristic else None
    )
    if trace is not None:
        trace += ((cell, ENTERED) for cell in settled)
    cell = next(reversed(settled))
    cells: list[int] = []
    while cell != NOWHERE and (cells or cell in goals):
        cells.append(cell)
        step = straightest_step(grid, lambda each: settled.get(each, (math.inf,))[0], cell, False)
        cell = settled[cell][1] if step is None else grid.follow(cell, step)
    return cells[::-1]


def _greedy(grid: Grid, starts: list[int], goals: list[int], trace: Trace) -> list[int]:
    heuristic, parents, ends = heuristic_for(grid, goals), dict.fromkeys(starts, NOWHERE), set(goals)
    heap = sorted((heuristic(cell), 0, cell) for cell in parents)
    while heap:
        cell = heappop(heap)[2]
        if trace is not None:
            trace.append((cell, ENTERED))
        if cell in ends:
            return trail(parents, cell)[::-1]
        for _, neighbor in grid.neighbors(cell):
            if neighbor not in parents:
                parents[neighbor] = cell
                heappush(heap, (heuristic(neighbor), len(parents), neighbor))
    return []


def _cost_of(grid: Grid, cells: list[int]) -> float:
    if not cells:
        return math.inf
    weights = [
        min(grid.edge_cost(left, entered, step) for step, neighbor in grid.neighbors(left) if neighbor == entered)
        for left, entered in pairwise(cells)
    ]
    if grid.costs is None and (_steps_are_alike(grid) or (grid.moves.isotropic and not grid.irregular)):
        shortest, longest = grid.moves.length_range  # counted, so that equal routes tie exactly
        return weights.count(shortest) * shortest + (len(weights) - weights.count(shortest)) * longest
    return reduce(add, weights, 0.0)  # not sum(), which rounds differently from the kernels


def search_many(
    space: Workspace, grid_map: GridMap, starts: Cells, goals: Cells, paths: bool, cancelled: bytearray
) -> Chunk:
    costs, lengths, methods = np.empty(len(starts)), np.empty(len(starts), np.int64), np.empty(len(starts), "S8")
    kept = [starts[:0]]
    for index, (start, goal) in enumerate(zip(starts, goals, strict=True)):
        if cancelled[0]:
            raise InterruptedError("the batch was cancelled")
        path, costs[index], methods[index], _ = _search(space, grid_map, start, goal, SearchCodes("auto", b"", 0))
        lengths[index] = len(path)
        if paths:
            kept.append(path)
    return costs, lengths, np.concatenate(kept), methods
