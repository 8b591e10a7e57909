"""Dijkstra's algorithm and A*."""

import math
from collections.abc import Callable
from heapq import heappop, heappush

from .._grid.codes import FOUR
from .grid import Grid
from .unweighted import NOWHERE

STRETCH = 1 + 2.0**-38  # breaks ties toward the goal, as in _kernels/search.pxi
Settled = dict[int, tuple[float, int]]  # each cell's distance and parent, in the order reached


def estimator(grid: Grid, goals: list[int]) -> Callable[[int], float]:
    """A lower bound on the cost to the box round the goals."""
    rows, cols = zip(*map(grid.point, goals), strict=True)
    top, bottom, left, right = min(rows), max(rows), min(cols), max(cols)
    extra = 1.0 if grid.rule == FOUR else grid.diagonal_length - 1

    def estimate(cell: int) -> float:
        row, col = grid.point(cell)
        down, across = max(top - row, row - bottom, 0), max(left - col, col - right, 0)
        return STRETCH * grid.least_cost * (max(down, across) + extra * min(down, across))

    return estimate


def settle(
    grid: Grid, starts: list[int], goals: set[int], limit: float, estimate: Callable[[int], float] | None = None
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
        for direction, offset in grid.choices[grid.moves[cell]]:
            neighbour = cell + offset
            distance = here + grid.step_cost(cell, neighbour, direction)
            if distance < best.get(neighbour, math.inf) and distance <= limit:
                best[neighbour] = distance
                heappush(heap, (distance + estimate(neighbour) if estimate else distance, neighbour, distance, cell))
    return settled


def straightest_parent(grid: Grid, settled: Settled, cell: int) -> int:
    """Of the equally cheap ways into a cell, the first in a fixed order, which turns a zigzag into two lines."""
    here, parent = settled[cell]
    for direction, offset in sorted(grid.choices[grid.moves[cell]]):
        if cell + offset in settled:
            before, step = settled[cell + offset][0], grid.step_cost(cell + offset, cell, direction)
            if before < here and before + step <= here + min(1e-12 * here, 1e-9 * step):
                return int(cell + offset)
    return parent
