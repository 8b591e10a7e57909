"""Dijkstra's algorithm and A*."""

import math
from collections.abc import Callable
from heapq import heappop, heappush
from operator import mul

import numpy as np

from .grid import NOWHERE, Grid

STRETCH = 1 + 2.0**-38  # breaks ties toward the goal, as in _kernels/general/heuristic.pxd
Settled = dict[int, tuple[float, int]]  # each cell's distance and parent, in the order reached


def heuristic_for(grid: Grid, goals: list[int]) -> Callable[[int], float]:
    """Return a function that bounds the cost to the goals' bounding box from below. With seams or hexagons it is 0."""
    if grid.irregular or grid.moves.hexagons:
        return lambda cell: 0
    positions = grid.layout.cells_at(goals)
    box = np.transpose([positions.min(axis=0), positions.max(axis=0)]).tolist()
    facets = (grid.moves.facets[:, -len(box) :] * STRETCH * (1 if grid.costs is None else grid.costs.least)).tolist()

    def heuristic(cell: int) -> float:
        gaps = [max(low - along, along - high, 0) for along, (low, high) in zip(grid.place(cell), box, strict=True)]
        return float(max(sum(map(mul, weights, gaps)) for weights in facets))

    return heuristic


def settle(
    grid: Grid,
    starts: dict[int, float],
    goals: set[int],
    *,
    backward: bool = False,
    limit: float = math.inf,
    heuristic: Callable[[int], float] | None = None,
) -> Settled:
    """Settle cells, cheapest first, up to the first goal. Of paths that end in free steps, the shortest wins."""
    settled: Settled = {}
    best = dict(starts)
    heap = sorted((here, 0.0, cell, here, NOWHERE) for cell, here in best.items())
    while heap:
        _, free_length, cell, here, parent = heappop(heap)
        if cell in settled:
            continue
        settled[cell] = here, parent
        if cell in goals:
            break
        for step, neighbor in grid.neighbors(cell, backward):
            distance = here + grid.edge_cost(cell, neighbor, step, backward)
            known, is_free = best.get(neighbor, math.inf), distance == here
            if (distance < known or (is_free and neighbor not in settled)) and distance <= limit:
                best[neighbor] = distance
                length = free_length + (grid.lengths[step] if step < len(grid.lengths) else 1) if is_free else 0
                heappush(
                    heap, (distance + heuristic(neighbor) if heuristic else distance, length, neighbor, distance, cell)
                )
    return settled


def straightest_step(grid: Grid, distance_of: Callable[[int], float], cell: int, backward: bool) -> int | None:
    """Return a cheapest step back to a nearer cell, or None. Ties go to the first in the table, to avoid zigzags."""
    here = distance_of(cell)
    for step, neighbor in sorted(grid.neighbors(cell, not backward)):
        before, weight = distance_of(neighbor), grid.edge_cost(cell, neighbor, step, not backward)
        if before < here and before + weight <= here + min(1e-12 * abs(here), 1e-9 * weight) + 1e-15 * abs(before):
            return step
    return None
