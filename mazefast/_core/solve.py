"""`solve`, which asks once."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from .._backend import kernels
from .._errors import MazeError
from .._grid.codes import MAX_KEPT_CELLS, Cell, Diagonal, Method
from .._grid.layout import Layout
from .._grid.movement import Movement
from .endpoints.source import NO_FILE
from .map.build import map_on
from .maze import Maze
from .rules.automaton import Automaton
from .solution import Solution
from .template import template_for
from .validate.arrays import as_bytes
from .validate.methods import DEFAULT_ORDER, check_method
from .validate.options import check_diagonal

_USUAL = template_for(kernels.GridTemplate, Movement(), 2)


def solve(
    grid: ArrayLike | Maze | None,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    *,
    method: Method = "auto",
    cost: ArrayLike | None = None,
    diagonal: Diagonal | None = None,
    order: str = DEFAULT_ORDER,
    trace: bool = False,
    closest: bool = False,
    rules: Automaton | None = None,
) -> Solution:
    """Find a path through a grid.

    Parameters
    ----------
    grid : array_like, Maze or None
        0 is open, and anything else is a wall. A Maze's own settings are overridden by any arguments. With None,
        `cost` gives the shape.
    start, goal : (row, col) or list of them, optional
        Of several, the best pair wins. Left out, they are the maze's marks, or the two openings in its outer wall.
    method : str
        Only the first three take costs.

        - "auto" finds a cheapest path, by whichever search suits the map.
        - "astar" and "dijkstra" find a cheapest path.
        - "jps" finds a cheapest path by jump point search, on a flat map of squares.
        - "bfs" and "bibfs" find the fewest steps, breadth first, from one end or both.
        - "dfs" and "bidfs" find some path, depth first, from one end or both.
        - "greedy" finds some path, by always going on from the cell nearest the goal.
    cost : array_like, optional
        The cost of entering each cell, per unit of a step's length. `inf` is a wall.
    diagonal : {False, True, "cut", "squeeze"}, optional
        Allow diagonal steps. True keeps them clear of every wall's corner, "cut" lets them pass one corner, and
        "squeeze" lets them pass between two walls.
    order : str
        For "dfs" and "bidfs": the letters N, E, S and W in the order to try them, or "goal" for the nearest first.
        N is row - 1, and E is col + 1. Diagonals follow, clockwise from NE.
    trace : bool
        Record the search, in `Solution.trace`.
    closest : bool
        If no goal is in reach, give the path to the cell in reach that is nearest to one in a straight line. That
        line goes by `spacing`, but not by wrapping or the shift of hexagons. The goal may then be on a wall.
    rules : Automaton, optional
        From `mazefast.rules`: turn costs, bounds on runs, keys, breakable walls or moving obstacles.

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
    The same call always gives the same path. Of equally cheap paths across open ground, it is one with few turns.
    Another release may give another.

    A large array of costs is not copied. If you change it, then or later, the solution and its `maze` are stale.

    References
    ----------
    Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", AAAI 2011. This is "jps".

    Examples
    --------
    The way leads round the end of the wall.

    >>> grid = [[0, 0, 0],
    ...         [1, 1, 0],
    ...         [0, 0, 0]]
    >>> print(to_text(solve(grid, (0, 0), (2, 0))))
    S..
    ##.
    E..

    A diagonal step has the length 1.414. With "cut" it may pass the wall's corner.

    >>> round(solve(grid, (0, 0), (2, 0), diagonal="cut").cost, 3)
    4.828

    A step pays for the cell that it enters, so the start's own cost does not count.

    >>> solve(None, (0, 0), (0, 2), cost=[[100, 2, 3]]).cost
    5.0

    Of several goals, the nearest wins.

    >>> solve(grid, (0, 0), [(2, 0), (1, 2)]).path[-1].tolist()
    [1, 2]

    A goal that is walled in gives a false solution. With `closest`, it has a path, `steps` and `cost` all the same.

    >>> near = solve([[0, 0, 1, 0]], (0, 0), (0, 3), closest=True)
    >>> near.found, near.path.tolist()
    (False, [[0, 0], [0, 1]])
    """
    if rules is not None:
        is_ready = isinstance(grid, Maze) and cost is None and diagonal is None
        maze = cast(Maze, grid) if is_ready else Maze(grid, cost=cost, diagonal=diagonal)
        return maze.solve(start, goal, method=method, order=order, trace=trace, closest=closest, rules=rules)
    if type(grid) is not np.ndarray:
        if isinstance(grid, Maze) and cost is None and diagonal is None:
            return grid.solve(start, goal, method=method, order=order, trace=trace, closest=closest)
        grid = as_bytes(grid)
    answer = None
    if cost is None and diagonal is None and method == "auto" and order is DEFAULT_ORDER and not (trace or closest):
        answer = _USUAL.search(grid, None, start, goal) if kernels.GridTemplate is not None else None
    if answer is None and not closest:
        ndim = getattr(grid if cost is None else cost, "ndim", None)
        try:
            template, options = _plan(kernels.GridTemplate, ndim, diagonal, method, order, trace, cost is None)
        except (MazeError, TypeError):  # `Maze` refuses these in their turn
            template = None
        answer = template and template.search(grid, cost, start, goal, options)
    if answer is not None:
        found, path, total, ran, events, tag, ends = answer
        if cost is None:
            return Solution(found, path, total, ran, events, (_unpacked, (tag, grid.shape, diagonal, ends)), 0, ends)
        return Solution(
            found, path, total, ran, events, (_with_costs, (*_kept(grid, cost, tag), diagonal, ends)), 0, ends
        )
    maze = Maze(grid, cost=cost, diagonal=diagonal)
    solution = maze._solve(
        kernels.Workspace(False), maze._shared.grid_map, start, goal, (method, order, trace), closest
    )
    maze._default_ends = solution._ends
    return solution


@lru_cache(256, typed=True)
def _plan(kind: Any, ndim: Any, diagonal: Any, method: Any, order: Any, trace: Any, is_plain: bool) -> tuple[Any, Any]:
    """The template that takes arrays straight to the kernels, if one can; and the options for it."""
    movement = Movement(check_diagonal(diagonal))
    options = check_method(method, order, trace, movement, ndim, not is_plain)
    return template_for(kind, movement, ndim) if ndim in (2, 3) else None, options


def _kept(grid: Any, cost: Any, checksum: int) -> tuple[Any, Any, int | None]:
    """Copying a large array of costs would take longer than many a search, so it is only watched for changes."""
    if cost.size <= MAX_KEPT_CELLS:
        return None if grid is None else grid.copy(), cost.copy(), None
    return None if grid is None else np.packbits(grid.view(np.uint8), axis=-1), cost.view(), checksum


def _unpacked(bits: bytes, shape: Cell, diagonal: Diagonal | None, ends: tuple[Cell, Cell]) -> Maze:
    grid_map = map_on(Layout(shape), np.frombuffer(bits, np.uint8).copy(), None, Movement(check_diagonal(diagonal)))
    return Maze._on(grid_map, ends, NO_FILE)


def _with_costs(grid: Any, cost: Any, checksum: int | None, diagonal: Diagonal | None, ends: tuple[Cell, Cell]) -> Maze:
    if checksum is not None:
        if template_for(kernels.GridTemplate, Movement(), cost.ndim).checksum(cost) != checksum:
            raise MazeError("this solution is stale: its array of costs has changed since; solve it again")
        grid = None if grid is None else np.unpackbits(grid, axis=-1, count=cost.shape[-1])
    return Maze(grid, cost=cost, diagonal=diagonal, start=ends[0], goal=ends[1])
