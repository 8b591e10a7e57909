"""Straight lines between the centers of cells. _kernels/general/line_of_sight.pxd explains them."""

import math
from collections import defaultdict
from fractions import Fraction
from itertools import pairwise, permutations
from typing import Any

import numpy as np

from .._grid.codes import Bits, Cell, Cells, Mask
from .._grid.grid_map import GridMap
from .._grid.moves import CUT, SQUEEZE, STRICT
from .grid import Grid, Workspace


def line_cost(grid: Grid, start: int, end: int, rule: int) -> float:
    """Return the cost of the line between two cells, or `inf` if it is blocked. Crossings are timed in whole ticks."""
    spans = [there - here for here, there in zip(grid.place(start), grid.place(end), strict=True)]
    ticks, crossings = 2 * math.prod(abs(span) or 1 for span in spans), defaultdict(list)
    for span, stride in zip(spans, grid.layout.strides, strict=True):
        for half in range(1, 2 * abs(span), 2):
            crossings[half * ticks // (2 * abs(span))].append(stride if span > 0 else -stride)
    cell, time, total = start, 0, 0.0
    for leaving, offsets in [*sorted(crossings.items()), (ticks, [])]:
        stretch = (
            math.sqrt(max(float(spans @ grid.uneven.metric_at(grid.place(cell)) @ spans), 0)) if grid.uneven else 1
        )
        total += (leaving - time) * (1 if grid.plane is None else grid.plane[cell]) * stretch
        if not grid.is_open[cell + sum(offsets)] or (len(offsets) > 1 and not _may_cross(grid, cell, offsets, rule)):
            return math.inf
        cell, time = cell + sum(offsets), leaving
    return total / ticks * (1 if grid.uneven else math.hypot(*np.multiply(spans, grid.moves.spacing)))


def _may_cross(grid: Grid, cell: int, offsets: list[int], rule: int) -> bool:
    ways = (all(grid.is_open[cell + sum(way[:count])] for count in (1, 2)) for way in permutations(offsets))
    return rule == SQUEEZE or (all if rule == STRICT else any)(ways)


def sees(space: Workspace, grid_map: GridMap, cells: Cells, others: Cells, out: Bits) -> None:
    grid = space.bind(grid_map)
    pairs = zip(grid.cells(cells), grid.cells(others), strict=True)
    out[:] = [grid.is_open[one] and line_cost(grid, one, other, CUT) < math.inf for one, other in pairs]


def mark_visible(
    space: Workspace, grid_map: GridMap, cell: Cell, window: tuple[slice, ...], walls: bool, seen: Bits
) -> None:
    """Mark the cells of the window that `cell` sees, by testing a line to each."""
    cells = np.mgrid[window].reshape(2, -1).T.astype(np.int32)
    eyes, are_seen = np.broadcast_to(np.array(cell, np.int32), cells.shape), np.empty(len(cells), np.uint8)
    sees(space, grid_map, cells, eyes, are_seen)
    seen[tuple(cells.T)] = are_seen
    if walls:
        is_wall = np.pad(grid_map.walls(), 1, constant_values=True)
        seen[window] |= (is_wall & _touched(is_wall, cell[0] + 1, cell[1] + 1))[1:-1, 1:-1][window]


def _touched(walls: Mask, row: int, col: int) -> Mask:
    """Mark each cell that a ray from a cell's center touches, by the beams of beams.pxd. Walls ring the map."""
    touched, middle = np.zeros_like(walls), Fraction(2 * col + 1, 2)

    def run_round(line: int, at: int) -> tuple[int, int]:
        return at - int(walls[line, at::-1].argmax()) + 1, at + int(walls[line, at:].argmax())

    left, right = run_round(row, col)
    touched[row, left - 1 : right + 1] = True
    beams = [(row + down, down, 2 * (left - middle), 2 * (right - middle), left, right) for down in (-1, 1)]
    while beams:
        line, down, low, high, left, right = beams.pop()
        near = abs(line - row) - Fraction(1, 2)
        first, last = math.ceil(middle + low * near) - 1, math.floor(middle + high * near)
        touched[line, first : last + 1] = True
        entered = (at for at in range(max(first, left), min(last, right - 1) + 1) if not walls[line, at])
        for start, end in {run_round(line, at) for at in entered}:
            least, most = (start - middle) / (near + (start < middle)), (end - middle) / (near + (end > middle))
            touched[line, start - 1] |= start < middle and low <= least
            touched[line, end] |= end > middle and high >= most
            if max(low, least) <= min(high, most):
                beams.append((line + down, down, max(low, least), min(high, most), start, end))
    return touched


def turning_points(path: Cells) -> Cells:
    return path[np.r_[True, np.diff(path, 2, axis=0).any(axis=1), True]]


def pull_taut(space: Workspace, grid_map: GridMap, points: Cells, rule: int) -> int:
    grid, kept = space.bind(grid_map), [0]
    cells = grid.cells(points)
    legs = [line_cost(grid, *pair, SQUEEZE) for pair in pairwise(cells)]

    def is_shortcut(first: int, last: int) -> bool:
        cost = line_cost(grid, cells[first], cells[last], rule)
        return cost < math.inf and cost <= sum(legs[first:last]) * (1 + 1e-12)

    while (anchor := kept[-1]) < len(cells) - 1:
        reach, stride = anchor + 1, 1
        while stride:
            if reach + stride < len(cells) and is_shortcut(anchor, reach + stride):
                reach, stride = reach + stride, 2 * stride
            else:
                stride //= 2
        kept.append(reach)
    points[: len(kept)] = points[kept]
    return len(kept)


def cost_along(space: Workspace, grid_map: GridMap, points: Any) -> float:
    grid = space.bind(grid_map)
    return sum((line_cost(grid, *pair, CUT) for pair in pairwise(grid.cells(points))), 0.0)
