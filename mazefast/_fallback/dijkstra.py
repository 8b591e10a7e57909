"""Dijkstra's algorithm and A*."""

import math
from collections.abc import Callable
from heapq import heappop, heappush
from operator import mul

import numpy as np

from .grid import NOWHERE, Grid

STRETCH = 1 + 2.0**-38  # breaks ties toward the goal, as in _kernels/general/estimate.pxd
Settled = dict[int, tuple[float, int]]  # each cell's distance and parent, in the order reached


def estimator(grid: Grid, goals: list[int]) -> Callable[[int], float]:
    """A lower bound on the cost to the goals' bounding box."""
    places = grid.layout.cells_at(goals)
    box = np.transpose([places.min(axis=0), places.max(axis=0)]).tolist()
    facets = (grid.moves.facets[:, -len(box) :] * STRETCH * (1 if grid.costs is None else grid.costs.least)).tolist()

    def estimate(cell: int) -> float:
        gaps = [max(low - along, along - high, 0) for along, (low, high) in zip(grid.place(cell), box, strict=True)]
        return float(max(sum(map(mul, weights, gaps)) for weights in facets))

    return estimate


def settle(
    grid: Grid,
    starts: list[int],
    goals: set[int],
    *,
    backward: bool = False,
    limit: float = math.inf,
    estimate: Callable[[int], float] | None = None,
) -> Settled:
    """Reach cells, cheapest first, up to the first goal."""
    settled: Settled = {}
    best = dict.fromkeys(starts, 0.0)
    heap = sorted((0.0, cell, 0.0, NOWHERE) for cell in best)
    while heap:
        _, cell, here, parent = heappop(heap)
        if cell in settled:
            continue
        settled[cell] = here, parent
        if cell in goals:
            break
        for step, neighbor in grid.neighbors(cell, backward):
            distance = here + grid.step_price(cell, neighbor, step, backward)
            if distance < best.get(neighbor, math.inf) and distance <= limit:
                best[neighbor] = distance
                heappush(heap, (distance + estimate(neighbor) if estimate else distance, neighbor, distance, cell))
    return settled


def straightest_parent(grid: Grid, settled: Settled, cell: int, backward: bool = False) -> int:
    """Of the equally cheap ways into a cell, the first in the table, which turns a zigzag into two lines."""
    here, parent = settled[cell]
    for step, neighbor in sorted(grid.neighbors(cell, not backward)):
        if neighbor in settled:
            before, price = settled[neighbor][0], grid.step_price(cell, neighbor, step, not backward)
            if before < here and before + price <= here + min(1e-12 * here, 1e-9 * price):
                return neighbor
    return parent
