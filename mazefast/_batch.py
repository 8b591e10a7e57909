"""`solve_batch` and `distance_batch`: one query on each of many grids."""

from __future__ import annotations

from numpy.typing import ArrayLike

from ._check.options import Links, MapOptions, StepCost
from ._grid.codes import Diagonal, Floats
from ._map.source import SourceInfo
from ._map.view import MapView
from ._maze import Maze
from ._queries.stack import check_stack, flood_stack, solve_stack
from ._results.solutions import Solutions
from ._threads import check_workers


def solve_batch(
    grids: ArrayLike | None,
    starts: ArrayLike,
    goals: ArrayLike,
    *,
    cost: ArrayLike | None = None,
    diagonal: Diagonal | None = None,
    spacing: ArrayLike | None = None,
    step_cost: StepCost | None = None,
    moves: str | ArrayLike | None = None,
    wrap: ArrayLike | None = None,
    links: Links | None = None,
    wall: ArrayLike | None = None,
    diagonal_length: float | None = None,
    paths: bool = True,
    workers: int | None = None,
) -> Solutions:
    """Find a cheapest path in each of a stack of grids: the path that `solve` would.

    Parameters
    ----------
    grids : array_like or None
        Of shape (count, rows, cols), in which 0 is open. A CPU tensor will do. With None, `cost` gives the shape.
    starts, goals : list of (row, col)
        One cell for each grid, or one for all. A grid in which either is a wall has no path.
    cost : array_like, optional
        As in `solve`: one array for each grid, or one for all.
    diagonal, spacing, step_cost, moves, wrap, links, wall, diagonal_length
        As in `Maze`, for every grid.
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
        For bad input, with the grid's index in the stack.

    Examples
    --------
    Solve a hundred mazes from corner to corner, and mark the paths as labels for a model.

    >>> answers = solve_batch(generate_batch(100, 3, 5, seed=1), (1, 1), (5, 9))
    >>> answers.cost[:4].tolist(), (answers.marked() == 2).shape
    ([16.0, 12.0, 12.0, 12.0], (100, 7, 11))
    """
    stack = check_stack(
        grids, MapOptions(cost, diagonal, spacing, step_cost, moves, wrap, links, wall, diagonal_length)
    )
    answer = solve_stack(stack, starts, goals, bool(paths), check_workers(workers))
    return Solutions._from(Maze._on(MapView(stack.empty_map, SourceInfo(frame=stack.frame))), answer)


def distance_batch(
    grids: ArrayLike | None,
    cells: ArrayLike,
    *,
    cost: ArrayLike | None = None,
    diagonal: Diagonal | None = None,
    spacing: ArrayLike | None = None,
    step_cost: StepCost | None = None,
    moves: str | ArrayLike | None = None,
    wrap: ArrayLike | None = None,
    links: Links | None = None,
    wall: ArrayLike | None = None,
    diagonal_length: float | None = None,
    workers: int | None = None,
) -> Floats:
    """Measure, in each of a stack of grids, the cost from every cell to one: the `distance` of `Maze.field`.

    Parameters
    ----------
    grids, cost, diagonal, spacing, step_cost, moves, wrap, links, wall, diagonal_length, workers
        As in `solve_batch`.
    cells : list of (row, col)
        One cell for each grid, or one for all. A grid in which it is a wall is all `inf`.

    Returns
    -------
    ndarray of float64
        In the shape of `grids`; `inf` on walls and out of reach. One larger than the memory is refused at once.

    Examples
    --------
    >>> distance_batch([[[0, 0, 0]], [[0, 1, 0]]], (0, 0)).tolist()
    [[[0.0, 1.0, 2.0]], [[0.0, inf, inf]]]
    """
    stack = check_stack(
        grids, MapOptions(cost, diagonal, spacing, step_cost, moves, wrap, links, wall, diagonal_length)
    )
    return flood_stack(stack, cells, check_workers(workers))
