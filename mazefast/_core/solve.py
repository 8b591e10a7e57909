"""`solve`, which asks once."""

import numpy as np
from numpy.typing import ArrayLike

from .._backend import kernels
from .._grid.codes import Cell, Diagonal
from .._grid.layout import Layout
from .._grid.rules import Rules
from .build import terrain_on
from .checks import DEFAULT_ORDER
from .maze import Maze
from .origin import NO_FILE
from .query import Question
from .solution import Solution, blank

BYTE_TYPES = frozenset(map(np.dtype, (np.uint8, np.int8, np.bool_)))


def solve(
    grid: ArrayLike | Maze | None,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    *,
    method: str = "auto",
    cost: ArrayLike | None = None,
    diagonal: Diagonal | None = None,
    order: str = DEFAULT_ORDER,
    trace: bool = False,
    closest: bool = False,
) -> Solution:
    """Find a path through a grid.

    Parameters
    ----------
    grid : array_like, Maze or None
        0 is open, and anything else is a wall. With None, `cost` gives the shape.
    start, goal : (row, col) or list of them, optional
        Of several, the best pair wins. Left out, they are the maze's marks, or the two openings in its outer wall.
    method : {"auto", "astar", "dijkstra", "jps", "bfs", "bibfs", "dfs", "bidfs"}
        "bfs" and "bibfs" find the fewest steps, "dfs" and "bidfs" some path, and the others a cheapest path.
        Only "auto", "astar" and "dijkstra" take costs.
    cost : array_like, optional
        The cost of entering each cell, per unit of a step's length. `inf` is a wall.
    diagonal : {False, True, "cut", "squeeze"}, optional
        Whether a diagonal step is allowed: past no wall's corner, past one, or between two.
    order : str
        For "dfs" and "bidfs": the letters N, E, S and W in the order to try them, or "goal" for the nearest first.
    trace : bool
        Record the search, in `Solution.trace`.
    closest : bool
        If no goal is in reach, give the path to the cell in reach that is nearest to one in a straight line.

    Returns
    -------
    Solution
        True if there is a path. "No path" is an answer, not an error.

    Raises
    ------
    MazeError
        For bad input, or an option that the method cannot honor.

    See Also
    --------
    Maze : For many queries on one map, and for other kinds of move.

    Notes
    -----
    The same call always gives the same path. Of equally cheap paths, another release may give another.

    Examples
    --------
    >>> solve([[0, 0, 0],
    ...        [1, 1, 0],
    ...        [0, 0, 0]], (0, 0), (2, 0)).steps
    6
    """
    if cost is None and diagonal is None:
        if type(grid) is np.ndarray:
            if grid.dtype in BYTE_TYPES and method == "auto" and order is DEFAULT_ORDER and not (trace or closest):
                plain = kernels.solve_plain(grid, start, goal)
                if plain is not None:
                    made = blank(Solution)
                    (made.found, made._path, made.cost, made.method, made._edits, made._ends), packed = plain
                    made.trace, made._maze = None, (_unpacked, (packed, grid.shape, made._ends))
                    return made
        elif isinstance(grid, Maze):
            return grid.solve(start, goal, method=method, order=order, trace=trace, closest=closest)
    maze = Maze(grid, cost=cost, diagonal=diagonal)
    question = Question(start, goal, method, order, trace, closest)
    solution = maze._solve(kernels.Workspace(False), maze._shared.terrain, question)
    maze._marks = solution._ends
    return solution


def _unpacked(packed: bytes, shape: Cell, ends: tuple[Cell, Cell]) -> Maze:
    return Maze._on(terrain_on(Layout(shape), np.frombuffer(packed, np.uint8).copy(), None, Rules()), ends, NO_FILE)
