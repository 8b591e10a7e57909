"""A continuous field by fast marching, and the way down it. _kernels/simd/eikonal.pxd explains the stencil."""

import heapq
import math
from collections.abc import Iterator
from itertools import permutations, product
from typing import Any

import numpy as np

from .._grid.codes import Cells, Floats
from .._grid.grid_map import GridMap
from .._grid.moves import CUT
from .grid import Grid, Workspace
from .lines import line_cost

HUGE = 1e300
REACH = {2: 6, 3: 3}  # the longest hop of `descend_lines`, in cells, by the number of axes
Simplex = tuple[list[list[int]], list[float]]  # the steps to its corners, of which the lowest count; and its spacings


def _simplices(grid: Grid) -> Iterator[Simplex]:
    spacing, numbers = grid.moves.spacing, {step.deltas: number for number, step in enumerate(grid.moves.steps)}
    orders = list(permutations(range(len(spacing))))
    for signs in product((-1, 1), repeat=len(spacing)):
        for some in [orders] if len(set(spacing)) == 1 else [[order] for order in orders]:
            kinds = [{frozenset(order[: count + 1]) for order in some} for count in range(len(spacing))]
            steps = [
                [numbers[tuple(sign * (k in axes) for k, sign in enumerate(signs))] for axes in kind] for kind in kinds
            ]
            yield steps, [spacing[axis] for axis in some[0]]


def _arrival(levels: list[float], sizes: list[float], cost: float) -> float:
    """Return the distance at a cell by way of one simplex. A triangle is a tetrahedron with one corner out of reach."""
    (side, face, cube), (a, b, d) = [*levels, math.inf][:3], [*sizes, 1][:3]
    s, f, c = (min(level, HUGE) for level in (side, face, cube))
    mean = (s - c) / (b * b + d * d) if len(sizes) == 3 else 0
    y = min(max(min((f - c) / (d * d), mean), 0), cost / math.hypot(a, b, d))
    rest = max(cost * cost - (y * d) ** 2, 0)
    x = min(max((s - f) / (b * b), mean, y), math.sqrt(rest) / math.hypot(a, b))
    return min(side, min(face, cube + y * d * d) + x * b * b) + a * math.sqrt(max(rest - (x * b) ** 2, 0))


def _cost(grid: Grid, cell: int) -> float:
    return 1.0 if grid.plane is None else float(grid.plane[cell])


def flood_continuous(grid_map: GridMap, sources: Cells, limit: float, distances: Floats) -> None:
    grid, found = Grid(grid_map), [math.inf] * len(distances)
    simplices, heap = list(_simplices(grid)), sorted((0.0, cell) for cell in grid.cells(sources))
    with_step = [
        [each for each in simplices if any(step in kind for kind in each[0])] for step in range(len(grid.offsets))
    ]
    for _, cell in heap:
        found[cell] = 0

    def level(cell: int, step: int) -> float:
        neighbor = cell + grid.offsets[step]
        if not grid.legal[False][cell] >> step & 1:
            return math.inf
        return found[neighbor] + grid.lengths[step] * (_cost(grid, neighbor) - _cost(grid, cell)) / 2

    while heap:
        key, cell = heapq.heappop(heap)
        for step, neighbor in grid.neighbors(cell) if key == found[cell] else ():
            if level(neighbor, step ^ 2) < found[neighbor]:
                distance = min(
                    _arrival([min([level(neighbor, k) for k in kind]) for kind in steps], sizes, _cost(grid, neighbor))
                    for steps, sizes in with_step[step ^ 2]
                )
                if distance * (1 + 2**-44) < found[neighbor] and distance <= limit:
                    found[neighbor] = distance
                    heapq.heappush(heap, (distance, neighbor))
    distances[:] = found


def descend_lines(space: Workspace, grid_map: GridMap, distances: Floats, sources: Any, cell: int) -> Cells:
    """Return the cells of a way down the field to a source, as _kernels/general/line_descent.pxd does."""
    grid, layout, ends, way = space.bind(grid_map), grid_map.layout, set(sources.tolist()), [cell]
    hops = np.array(
        [*product(range(-REACH[len(layout.shape)], REACH[len(layout.shape)] + 1), repeat=len(layout.shape))]
    )

    def allowance(cell: int) -> float:
        return float(distances[cell] * (1 + 1e-9) + grid.moves.length_range[1] * _cost(grid, cell) / 2)

    def across_level_ground(first: int) -> list[int]:
        queue, parents = [first], {first: first}
        for cell in queue:  # the list grows during the loop
            if cell in ends or distances[cell] < distances[first]:
                break
            for step, other in grid.neighbors(cell):
                is_cheap = distances[other] + grid.edge_cost(cell, other, step) <= allowance(cell)
                if other not in parents and distances[other] <= distances[first] and is_cheap:
                    parents[other] = cell
                    queue.append(other)
        else:
            return []
        back = [cell]
        while parents[back[-1]] != first:
            back.append(parents[back[-1]])
        return back[::-1]

    while (cell := way[-1]) not in ends:
        positions = hops + grid.place(cell)
        others = layout.flat(positions[((positions >= 0) & (positions < layout.shape)).all(axis=1)])
        lower = others[distances[others] < distances[cell]].tolist()
        total, best = min(
            ((distances[each] + line_cost(grid, cell, each, CUT), each) for each in lower), default=(math.inf, cell)
        )
        if not (onward := [best] if total <= allowance(cell) else across_level_ground(cell)):
            break
        way += onward
    return np.ascontiguousarray(layout.cells_at(way))
