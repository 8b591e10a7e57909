"""`solve`, which asks once."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from ._check.options import Links, MapOptions, StepCost
from ._check.search import DEFAULT_ORDER, USUAL_SEARCH, SearchOptions
from ._grid.codes import Diagonal, PathAnswer
from ._grid.methods import Method
from ._map.view import MapView
from ._maze import Maze
from ._queries.arrays import map_of_kept_arrays, search_in_place
from ._queries.path import resolve_and_find_path
from ._queries.rules.automaton import Automaton
from ._results.solution import Solution, solution_of


def solve(
    grid: ArrayLike | Maze | None,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    *,
    method: Method = "auto",
    cost: ArrayLike | None = None,
    diagonal: Diagonal | None = None,
    spacing: ArrayLike | None = None,
    step_cost: StepCost | None = None,
    moves: str | ArrayLike | None = None,
    wrap: ArrayLike | None = None,
    links: Links | None = None,
    wall: ArrayLike | None = None,
    diagonal_length: float | None = None,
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
    start, goal : (row, col), list of them, or mask of bools, optional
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
    spacing, step_cost, moves, wrap, links, wall, diagonal_length
        As in `Maze`.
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
    Maze : For many queries on one map.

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

    In many exercises it is the zeros that are walls.

    >>> solve([[1, 0, 1], [1, 1, 1]], (0, 0), (0, 2), wall=0).steps
    4

    A goal that is walled in gives a false solution. With `closest`, it has a path, `steps` and `cost` all the same.

    >>> near = solve([[0, 0, 1, 0]], (0, 0), (0, 3), closest=True)
    >>> near.found, near.path.tolist()
    (False, [[0, 0], [0, 1]])
    """
    is_usual = method == "auto" and order is DEFAULT_ORDER and rules is None and not (trace or closest)
    search = USUAL_SEARCH if is_usual else SearchOptions(method, order, bool(trace), bool(closest), rules)
    is_plain = spacing is None and step_cost is None and moves is None and wrap is None and links is None
    is_plain = is_plain and wall is None and diagonal_length is None
    if is_plain and (searched := search_in_place(grid, cost, diagonal, start, goal, search)):
        return solution_of((_maze_of_arrays, searched), searched[0])  # Its maze is made only if it is asked for.
    options = MapOptions(cost, diagonal, spacing, step_cost, moves, wrap, links, wall, diagonal_length)
    if isinstance(grid, Maze) and not options.are_given():
        return grid.solve(start, goal, **search._asdict())
    view, answer = resolve_and_find_path(Maze._view_of(grid, options), start, goal, search)
    return solution_of(Maze._on(replace(view, default_ends=answer.ends)), answer)


def _maze_of_arrays(answer: PathAnswer, *kept: Any) -> Maze:
    """Make the maze of a search that needed none. This is put off until a solution is asked for it."""
    return Maze._on(MapView(map_of_kept_arrays(*kept), default_ends=answer.ends))
