"""Distance fields and regions."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import END_POINT, FIRST_STEP, Bits, Cells, Floats
from .._grid.terrain import Terrain
from .dijkstra import settle, straightest_parent
from .grid import NOWHERE, Grid


def flood(terrain: Terrain, sources: Cells, limit: float, outward: bool, distances: Floats, marks: Bits) -> None:
    grid = Grid(terrain)
    settled = settle(grid, grid.cells(sources), set(), backward=not outward, limit=limit)
    for cell, (here, _) in settled.items():
        parent = straightest_parent(grid, settled, cell, not outward)
        distances[cell] = here
        marks[cell] = END_POINT if parent == NOWHERE else FIRST_STEP + 2 * grid.offsets.index(cell - parent)


def _way_back(grid: Grid, marks: Bits, cell: int) -> Iterator[int]:
    yield cell
    while (mark := marks.item(cell)) >= FIRST_STEP:
        cell -= grid.offsets[(mark - FIRST_STEP) // 2]
        yield cell


def follow(terrain: Terrain, marks: Bits, cell: Cells) -> Cells:
    grid = Grid(terrain)
    return grid.layout.cells_at(list(_way_back(grid, marks, *grid.cells(cell))))


def spread_labels(terrain: Terrain, marks: Bits, labels: NDArray[np.int32]) -> None:
    grid = Grid(terrain)
    for first in np.flatnonzero(marks).tolist():
        walked = []
        for cell in _way_back(grid, marks, first):
            walked.append(cell)
            if labels[cell] >= 0:
                break
        labels[walked] = labels[walked[-1]]


def label_regions(terrain: Terrain, labels: NDArray[np.int32]) -> None:
    grid, count, numbers = Grid(terrain), 0, labels.data
    for first, is_open in enumerate(grid.is_open):
        if is_open and not numbers[first]:
            count, stack = count + 1, [first]
            numbers[first] = count
            while stack:
                cell = stack.pop()
                for _, neighbor in grid.neighbors(cell) + grid.neighbors(cell, True):
                    if not numbers[neighbor]:
                        numbers[neighbor] = count
                        stack.append(neighbor)
