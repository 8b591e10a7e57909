"""Distance fields and regions."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import FIRST_STEP, Bits, Cells, Floats
from .._grid.grid_map import GridMap
from .dijkstra import settle, straightest_step
from .grid import Grid


def flood(
    grid_map: GridMap, sources: Cells, initial: Floats | None, limit: float, outward: bool, distances: Floats
) -> None:
    grid, starts = Grid(grid_map), dict[int, float]()
    for cell, here in zip(
        grid.cells(sources), [0.0] * len(sources) if initial is None else initial.tolist(), strict=True
    ):
        starts[cell] = min(here, starts.get(cell, here))
    distances[:] = np.inf
    for cell, (here, _) in settle(grid, starts, set(), backward=not outward, limit=limit).items():
        distances[cell] = here


def find_parents(grid_map: GridMap, outward: bool, distances: Floats, parents: Bits) -> None:
    grid = Grid(grid_map)
    for cell in np.flatnonzero(np.frombuffer(grid.is_open, bool) & (distances < np.inf)).tolist():
        if (step := straightest_step(grid, distances.item, cell, not outward)) is not None:
            parents[cell] = FIRST_STEP + 2 * (step ^ 2)
    queue = np.flatnonzero(parents).tolist()
    for cell in queue:  # the queue grows: a breadth-first search over free steps, to the cells with no mark yet
        for step, neighbor in grid.neighbors(cell, not outward):
            weight = grid.edge_cost(cell, neighbor, step, not outward)
            if not parents[neighbor] and distances[cell] + weight <= distances[neighbor] < np.inf:
                parents[neighbor] = FIRST_STEP + 2 * (grid.way_back(cell, step) ^ 2)
                queue.append(neighbor)


def _way_back(grid: Grid, parents: Bits, cell: int) -> Iterator[int]:
    yield cell
    while (mark := parents.item(cell)) >= FIRST_STEP:
        yield (cell := grid.follow(cell, (mark - FIRST_STEP) // 2 ^ 2))


def descend(grid_map: GridMap, outward: bool, distances: Floats, parents: Bits | None, first: Cells) -> Cells:
    grid = Grid(grid_map)
    cells = grid.cells(first)
    if parents is not None:
        return grid.layout.cells_at(list(_way_back(grid, parents, *cells)))
    while (step := straightest_step(grid, distances.item, cells[-1], not outward)) is not None:
        cells.append(grid.follow(cells[-1], step))
    return grid.layout.cells_at(cells)


def step_down(grid_map: GridMap, outward: bool, distances: Floats, corner: Cells, cells: Cells) -> list[int]:
    grid, within, stuck = Grid(grid_map), cells - corner, []
    for index in np.flatnonzero(((within >= 0) & (within < grid.layout.shape)).all(axis=1)).tolist():
        if distances[cell := int(grid.layout.flat(within[index]))] == np.inf:
            continue
        if (step := straightest_step(grid, distances.item, cell, not outward)) is None:
            stuck.append(index)
        else:
            cells[index] = grid.layout.cells_at(grid.follow(cell, step)) + corner
    return stuck


def spread_labels(grid_map: GridMap, parents: Bits, labels: NDArray[np.int32]) -> None:
    grid = Grid(grid_map)
    for first in np.flatnonzero(parents).tolist():
        walked = []
        for cell in _way_back(grid, parents, first):
            walked.append(cell)
            if labels[cell] >= 0:
                break
        labels[walked] = labels[walked[-1]]


def label_regions(grid_map: GridMap, labels: NDArray[np.int32]) -> None:
    grid, count, numbers = Grid(grid_map), 0, labels.data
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
