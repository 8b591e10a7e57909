"""Distance fields and regions."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import FIRST_STEP, Bits, Cells, Floats
from .._grid.terrain import Terrain
from .dijkstra import settle, straightest_step
from .grid import Grid


def flood(
    terrain: Terrain, sources: Cells, initial: Floats | None, limit: float, outward: bool, distances: Floats
) -> None:
    grid, starts = Grid(terrain), dict[int, float]()
    for cell, here in zip(
        grid.cells(sources), [0.0] * len(sources) if initial is None else initial.tolist(), strict=True
    ):
        starts[cell] = min(here, starts.get(cell, here))
    distances[:] = np.inf
    for cell, (here, _) in settle(grid, starts, set(), backward=not outward, limit=limit).items():
        distances[cell] = here


def mark_field(terrain: Terrain, outward: bool, distances: Floats, marks: Bits) -> None:
    grid = Grid(terrain)
    for cell in np.flatnonzero(np.frombuffer(grid.is_open, bool) & (distances < np.inf)).tolist():
        if (step := straightest_step(grid, distances.item, cell, not outward)) is not None:
            marks[cell] = FIRST_STEP + 2 * (step ^ 2)
    queue = np.flatnonzero(marks).tolist()
    for cell in queue:  # it grows: breadth-first search over free steps, to the cells that have no mark yet
        for step, neighbor in grid.neighbors(cell, not outward):
            price = grid.step_price(cell, neighbor, step, not outward)
            if not marks[neighbor] and distances[cell] + price <= distances[neighbor] < np.inf:
                marks[neighbor] = FIRST_STEP + 2 * (grid.way_back(cell, step) ^ 2)
                queue.append(neighbor)


def _way_back(grid: Grid, marks: Bits, cell: int) -> Iterator[int]:
    yield cell
    while (mark := marks.item(cell)) >= FIRST_STEP:
        yield (cell := grid.follow(cell, (mark - FIRST_STEP) // 2 ^ 2))


def descend(terrain: Terrain, outward: bool, distances: Floats, marks: Bits | None, first: Cells) -> Cells:
    grid = Grid(terrain)
    cells = grid.cells(first)
    if marks is not None:
        return grid.layout.cells_at(list(_way_back(grid, marks, *cells)))
    while (step := straightest_step(grid, distances.item, cells[-1], not outward)) is not None:
        cells.append(grid.follow(cells[-1], step))
    return grid.layout.cells_at(cells)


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
