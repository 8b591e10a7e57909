"""Helpers for paths, which are lists of [x, y]."""

import heapq
import math
from itertools import accumulate, pairwise, repeat, takewhile
from typing import Any

SQRT2 = math.sqrt(2)
Path = list[Any]


def backtrace(node: Any) -> Path:
    """Return the nodes from the start of the last search to `node`, by following their parents."""
    nodes = [node]
    while nodes[-1].parent:
        nodes.append(nodes[-1].parent)
    return nodes[::-1]


def bi_backtrace(node_a: Any, node_b: Any) -> Path:
    return backtrace(node_a) + backtrace(node_b)[::-1]


def raytrace(coords_a: Any, coords_b: Any) -> Path:
    """Return every cell that the line between two cells' centers enters."""
    cells = [list(coords_a)]
    gaps = [last - first for first, last in zip(coords_a, coords_b, strict=True)]
    # The share of the way at which the line crosses each border, on either axis.
    crossings = [
        zip(accumulate(repeat(abs(1 / gap)), initial=abs(0.5 / gap)), repeat(axis))
        for axis, gap in enumerate(gaps)
        if gap
    ]
    for _, axis in takewhile(lambda crossing: crossing[0] <= 1, heapq.merge(*crossings)):
        cells.append(cells[-1].copy())
        cells[-1][axis] += 1 if gaps[axis] > 0 else -1
    return cells


def bresenham(coords_a: Any, coords_b: Any) -> Path:
    """Return a line with one cell for each step along its longer axis. Ties round toward the first cell."""
    spans = [(first, last - first) for first, last in zip(coords_a, coords_b, strict=True)]
    steps = max(abs(gap) for _, gap in spans)
    return [
        [
            first + (1 if gap > 0 else -1) * (gap and (2 * step * abs(gap) + steps - 1) // (2 * steps))
            for first, gap in spans
        ]
        for step in range(int(steps) + 1)
    ]


def expand_path(path: Path) -> Path:
    """Return the path with the cells between its points filled in."""
    return (
        [cell for pair in pairwise(path) for cell in bresenham(*pair)[:-1]] + [list(path[-1])] if len(path) > 1 else []
    )


def smoothen_path(grid: Any, path: Path, use_raytrace: bool = False) -> Path:
    """Return a thinned path. As in the original, a point is kept if the next is visible from the last one kept."""
    line, kept = raytrace if use_raytrace else bresenham, [list(path[0])]
    for point, following in pairwise(path[1:-1]):
        if all(grid.walkable(x, y) for x, y in line(kept[-1], following)[1:]):
            kept.append(point)
    return [*kept, path[-1]]
