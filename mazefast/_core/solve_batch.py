"""`solve_batch` and `distance_batch`: one query on each of many grids."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._backend import kernels
from .._errors import EndpointError, MazeError
from .._grid.codes import Bits, Cell, Cells, Chunk, Diagonal, Floats
from .._grid.layout import Layout
from .._grid.movement import Movement
from .._grid.moves import SQUARE_STEPS
from .maze import Maze
from .solution import Solutions
from .template import readable, template_for
from .threads import check_workers, in_parts
from .validate.arrays import (
    as_matrix,
    check_costs,
    check_size,
    filled,
    first_where,
    greatest_safe_cost,
    new_stack,
    with_mask,
)
from .validate.cells import inside, refuse_set
from .validate.options import check_diagonal


def solve_batch(
    grids: ArrayLike,
    starts: ArrayLike,
    goals: ArrayLike,
    *,
    cost: ArrayLike | None = None,
    diagonal: Diagonal | None = None,
    paths: bool = True,
    workers: int | None = None,
) -> Solutions:
    """Find a cheapest path in each of a stack of grids: the path that `solve` would.

    Parameters
    ----------
    grids : array_like
        Of shape (count, rows, cols), in which 0 is open. A CPU tensor will do.
    starts, goals : list of (row, col)
        One cell for each grid, or one for all.
    cost : array_like, optional
        As in `solve`: one array for each grid, or one for all.
    diagonal : {False, True, "cut", "squeeze"}, optional
        As in `solve`.
    paths : bool
        If false, only costs and numbers of steps are kept.
    workers : int, optional
        The number of threads, by default the cores that the process may use.

    Returns
    -------
    Solutions
        The same for any number of workers.

    Raises
    ------
    MazeError
        For bad input, with the grid's place in the stack.

    Examples
    --------
    Solve a hundred mazes from corner to corner, and mark the paths as labels for a model.

    >>> answers = solve_batch(generate_batch(100, 3, 5, seed=1), (1, 1), (5, 9))
    >>> answers.cost[:4].tolist(), (answers.marked() == 2).shape
    ([16.0, 12.0, 12.0, 12.0], (100, 7, 11))
    """
    stack, workers = Stack.of(grids, cost, diagonal), check_workers(workers)
    first, last = stack.checked(starts, "starts"), stack.checked(goals, "goals")
    bits = new_stack((len(first), Layout(stack.shape).size // 8), np.uint8)

    def work(part: slice, cancelled: bytearray) -> Chunk:
        if stack.template is None:
            return _one_by_one(stack, part, first, last, bool(paths), bits, cancelled)
        chunk: Chunk = stack.template.search_stack(
            *stack.arrays(part), first[part], last[part], paths, bits[part], cancelled
        )
        return chunk

    chunks = in_parts(work, stack.grids.shape, workers)
    kept = None if stack.cost is None else stack.cost.copy()
    return Solutions(Maze([[0]], diagonal=diagonal), 0, first, last, bool(paths), chunks, (stack.shape, bits, kept))


def distance_batch(
    grids: ArrayLike,
    cells: ArrayLike,
    *,
    cost: ArrayLike | None = None,
    diagonal: Diagonal | None = None,
    workers: int | None = None,
) -> Floats:
    """Measure, in each of a stack of grids, the cost from every cell to one: the `distance` of `Maze.field`.

    Parameters
    ----------
    grids, cost, diagonal, workers
        As in `solve_batch`.
    cells : list of (row, col)
        One cell for each grid, or one for all.

    Returns
    -------
    ndarray of float64
        In the shape of `grids`; `inf` on walls and out of reach. One larger than the memory is refused at once.

    Examples
    --------
    >>> distance_batch([[[0, 0, 0]], [[0, 1, 0]]], (0, 0)).tolist()
    [[[0.0, 1.0, 2.0]], [[0.0, inf, inf]]]
    """
    stack, workers = Stack.of(grids, cost, diagonal), check_workers(workers)
    distances, sources = new_stack(stack.grids.shape, np.float64), stack.checked(cells, "cells")

    def work(part: slice, cancelled: bytearray) -> None:
        if stack.template is None:
            for number in range(part.start, part.stop):
                distances[number] = stack.maze(number, cancelled).field(sources[number]).distance
        else:
            stack.template.flood_stack(*stack.arrays(part), sources[part], distances[part], cancelled)

    in_parts(work, stack.grids.shape, workers)
    return distances


@dataclass
class Stack:
    grids: NDArray[Any]
    cost: NDArray[Any] | None  # a stack too, which may hold just one for all
    diagonal: Diagonal | None

    @classmethod
    def of(cls, grids: Any, cost: Any, diagonal: Any) -> Stack:
        stack, movement = cls(_as_stack(grids, "grids"), None, diagonal), Movement(check_diagonal(diagonal))
        if stack.grids.ndim != 3:
            raise MazeError(
                f"grids must have shape (count, rows, cols), not {stack.grids.shape}; solve() takes one grid"
            )
        check_size(stack.shape, "each grid")
        if cost is not None:
            weights = _as_stack(cost, "cost")
            if weights.shape not in (stack.shape, stack.grids.shape):
                raise MazeError(f"cost has shape {weights.shape}, but grids has shape {stack.grids.shape}")
            if weights.size:
                check_costs(weights, greatest_safe_cost(stack.shape[0] * stack.shape[1], movement))
            stack.cost = weights.reshape(-1, *stack.shape)
        return stack

    @property
    def shape(self) -> Cell:
        return self.grids.shape[1:]

    @property
    def template(self) -> Any:
        return template_for(kernels.GridTemplate, Movement(check_diagonal(self.diagonal)), 2)

    def costs(self, part: Any) -> NDArray[Any] | None:
        return None if self.cost is None else np.broadcast_to(self.cost, self.grids.shape)[part]

    def arrays(self, part: slice) -> tuple[Bits, NDArray[Any] | None]:
        """Some of the walls and costs, as the kernels read them."""
        grids, costs = self.grids[part], self.costs(part)
        if grids.dtype.kind in "fc" and np.isnan(grids).any():
            number, *cell = first_where(np.isnan(self.grids))
            raise MazeError(f"grids[{number}] has NaN at {tuple(cell)}; a cell must be 0 for open or another number")
        walls = np.ascontiguousarray(grids if grids.itemsize == 1 else grids != 0).view(np.uint8)
        return walls, None if costs is None else readable(costs)

    def maze(self, number: int, cancelled: bytearray) -> Maze:
        if cancelled[0]:
            raise InterruptedError("the batch was cancelled")
        return Maze(self.arrays(slice(number, number + 1))[0][0], cost=self.costs(number), diagonal=self.diagonal)

    def checked(self, value: Any, name: str) -> Cells:
        """An open cell in each grid."""
        refuse_set(value, name)
        count, cells = len(self.grids), inside(value, name, self.shape)
        if cells.ndim == 2 and len(cells) != count:
            raise EndpointError(f"there are {count} grids but {len(cells)} {name}; give one for each, or one cell")
        index = (np.arange(count), *cells.T) if cells.ndim == 2 else (slice(None), *cells)
        is_wall = self.grids[index] != 0
        if (costs := self.costs(index)) is not None:
            is_wall |= np.isinf(costs)
        cells = np.ascontiguousarray(np.broadcast_to(cells, (count, 2)))
        if is_wall.any():
            number = int(is_wall.argmax())
            raise EndpointError(f"in grids[{number}], {tuple(cells[number].tolist())} of {name} is on a wall")
        return cells


def _as_stack(value: Any, name: str) -> NDArray[Any]:
    if isinstance(value, (list, tuple)) and any(isinstance(each, Maze) for each in value):
        raise MazeError(f"{name} must hold grids of numbers; a Maze would lose its options, so give each one's walls")
    try:
        array = filled(with_mask(value))
    except (ValueError, TypeError, RuntimeError) as error:
        for number, grid in enumerate(value if isinstance(value, (list, tuple)) else ()):
            if (shape := as_matrix(grid, f"{name}[{number}]").shape) != np.shape(value[0]):
                raise MazeError(f"{name}[{number}] has shape {shape}, but {name}[0] has {np.shape(value[0])}") from None
        raise MazeError(f"{name} cannot be read as an array: {error}") from None
    if array.dtype.kind not in "biufc" or 0 in array.shape[-2:]:
        raise MazeError(f"{name} must hold grids of numbers, but it has {array.dtype} values with shape {array.shape}")
    return array


def _one_by_one(
    stack: Stack, part: slice, starts: Cells, goals: Cells, paths: bool, bits: Bits, cancelled: bytearray
) -> Chunk:
    found = []
    for number in range(part.start, part.stop):
        maze = stack.maze(number, cancelled)
        bits[number] = maze._shared.grid_map.bits
        found.append(maze.solve(starts[number], goals[number]))
    steps: Any = [
        SQUARE_STEPS.index(tuple(step)) for each in found if paths for step in np.diff(each.path, axis=0).tolist()
    ]
    costs, lengths, methods = zip(*((each.cost, len(each.path), each.method) for each in found), strict=True)
    return np.array(costs), np.array(lengths, np.int64), np.array(steps, np.uint8), np.array(methods, "S8")
