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
        for some in [orders] if len(set(spacing)) == 1 and not grid.uneven else [[order] for order in orders]:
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


def _through_far_side(side: float, face: float, cost: float, to_side: float, to_face: float, between: float) -> float:
    """Return the distance at a cell by a line across a triangle of any shape. _kernels/simd/uneven.pxd explains it."""
    slope, foot = (side - face) / between, (to_face**2 - to_side**2 - between**2) / (2 * between)
    if not (abs(slope) < cost and abs(foot) < to_side):
        return math.inf
    altitude, rise = math.sqrt(to_side**2 - foot**2), math.sqrt(cost**2 - slope**2)
    is_inside = foot * rise < slope * altitude < (foot + between) * rise
    return side + slope * foot + altitude * rise if is_inside else math.inf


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
        return found[neighbor] + grid.length(cell, neighbor, step) * (_cost(grid, neighbor) - _cost(grid, cell)) / 2

    def arrival(cell: int, steps: list[list[int]], sizes: list[float]) -> float:
        levels, cost = [min([level(cell, step) for step in kind]) for kind in steps], _cost(grid, cell)
        if not grid.uneven:
            return _arrival(levels, sizes, cost)
        corners = [(level, cell + grid.offsets[step], step) for level, [step] in zip(levels, steps, strict=True)]
        lengths = {other: grid.length(cell, other, step) for level, other, step in corners if level < math.inf}
        least = min(
            (level + cost * lengths[other] for level, other, _ in corners if other in lengths), default=math.inf
        )
        if len(lengths) < 2:
            return least
        (side, face), (to_side, to_face) = lengths, lengths.values()
        between = grid.length(side, face, grid.offsets.index(face - side))
        return min(least, _through_far_side(levels[0], levels[1], cost, to_side, to_face, between))

    while heap:
        key, cell = heapq.heappop(heap)
        for step, neighbor in grid.neighbors(cell) if key == found[cell] else ():
            if level(neighbor, step ^ 2) < found[neighbor]:
                distance = min(arrival(neighbor, *simplex) for simplex in with_step[step ^ 2])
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
