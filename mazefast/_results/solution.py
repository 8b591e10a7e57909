"""`Solution`, the answer to one query."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from .._check.arrays import as_any_array
from .._check.values import counted
from .._errors import MazeError
from .._grid.codes import EXPLORED, ON_PATH, Bits, Cell, Cells, PathAnswer
from .._queries.lines.waypoints import waypoints_of
from .base import DeferredMaze, Result, as_numpy

if TYPE_CHECKING:
    from .base import Maze


class Solution(Result[PathAnswer], Sequence[Cell]):
    """The answer to one query. It is true when a path was found, and is a sequence of that path's cells.

    Notes
    -----
    After its maze is updated, a solution is stale. It keeps its path and its cost, but `marked`, `waypoints` and
    drawing it raise an error. An update that changes nothing does not count.

    Examples
    --------
    >>> solution = solve([[0, 1], [0, 0]], (0, 0), (1, 1))
    >>> solution.found, solution.steps, solution.path.tolist()
    (True, 2, [[0, 0], [1, 0], [1, 1]])
    >>> list(solution), (0, 1) in solution
    ([(0, 0), (1, 0), (1, 1)], False)

    The path is an array, so it can pick values from any grid.

    >>> import numpy as np
    >>> heights = np.array([[10, 99], [20, 30]])
    >>> heights[tuple(solution.path.T)].tolist()
    [10, 20, 30]

    Test a solution before you use it.

    >>> blocked = solve([[0, 1, 0]], (0, 0), (0, 2))
    >>> bool(blocked), blocked.steps, blocked.cost, blocked.path.shape
    (False, None, inf, (0, 2))
    """

    __module__ = "mazefast"
    __slots__ = ()
    _kind = "solution"
    _answer_type = PathAnswer

    @property
    def found(self) -> bool:
        """Whether a path reaches a goal."""
        return self._answer.found

    @property
    def cost(self) -> float:
        """The path's cost, or `inf` if there is none."""
        return self._answer.cost

    @property
    def path(self) -> Cells:
        """An int32 array with a row for each cell, both ends included. It is empty if there is no path."""
        if isinstance(path := self._answer.path, int):  # only its number of cells was kept
            raise MazeError("this solution has no path, because it was asked for with paths=False")
        return path

    @property
    def steps(self) -> int | None:
        """The number of steps, or None if there is no path."""
        return len(self) - 1 if len(self) else None

    @property
    def method(self) -> str:
        """The search that answered, or the one that a faster kernel stood in for.

        It is "index" if the index or the regions of `Maze.prepare` answered, and "held-karp" for a tour.
        """
        return self._answer.method

    @property
    def trace(self) -> Cells | None:
        """If asked for, the search's (row, col, state) events: 2 entered, 3 left as a dead end. Else None."""
        return self._answer.trace

    @property
    def states(self) -> list[Any] | None:
        """With rules, the state at each cell of the path; of several rules, a tuple of their states. Else None."""
        return self._answer.states

    @property
    def order(self) -> list[int] | None:
        """Of a tour, each stop's index in their list, in the order of the visits. Else None."""
        return self._answer.order

    def __bool__(self) -> bool:
        return self._answer.found

    def __len__(self) -> int:
        return path if isinstance(path := self._answer.path, int) else len(path)

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> list[Cell]: ...
    def __getitem__(self, index: int | slice) -> Cell | list[Cell]:
        if isinstance(index, slice):
            return list(map(tuple, self.path[index].tolist()))
        return tuple(self.path[operator.index(index)].tolist())

    def __iter__(self) -> Iterator[Cell]:
        return iter(self[:])

    def __contains__(self, cell: object) -> bool:
        given = as_any_array(cell)
        return given.shape == self.path.shape[1:] and bool((self.path == given).all(axis=1).any())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return as_numpy(self.path, dtype, copy)

    def __repr__(self) -> str:
        if self.steps is None:
            return f"<Solution: no path, by {self.method}>"
        outcome = "" if self.found else "no path; closest in "
        return f"<Solution: {outcome}{counted(self.steps, 'step')}, cost {self.cost:.10g}, by {self.method}>"

    def __str__(self) -> str:
        return f"{self._as_text()}\n{self!r}".lstrip("\n")

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, tuple):  # version 2 kept the states or the order apart, as a slot of their own
            self._answer = self._answer._replace(**state[1]["_notes"])
        else:
            super().__setstate__(state)

    def _cell_states(self) -> Bits:
        return self.marked()

    def _route(self) -> Cells:
        return self.path

    def marked(self) -> NDArray[np.uint8]:
        """Mark the path on a copy of the grid.

        Returns
        -------
        ndarray of uint8
            0 open, 1 wall, 2 path and, if there is a trace, 3 explored but off the path.

        Examples
        --------
        This depth-first search tries the east first, and backs out of that dead end.

        >>> solve([[0, 0, 0], [0, 1, 1]], (0, 0), (1, 0), method="dfs", trace=True).marked().tolist()
        [[2, 3, 3], [2, 1, 1]]
        """
        cell_states = self._walls().view(np.uint8)
        if self.trace is not None:
            cell_states[tuple(self.trace.T[:-1])] = EXPLORED
        cell_states[tuple(self.path.T)] = ON_PATH
        return cell_states

    def directions(self, letters: str = "NESW") -> str:
        """Spell the path, with a letter for each step.

        Parameters
        ----------
        letters : str
            Those for up, right, down and left.

        Returns
        -------
        str
            It is empty if there are no steps.

        Raises
        ------
        MazeError
            If a step is of any other kind, such as a diagonal.

        Examples
        --------
        >>> solution = solve([[0, 1], [0, 0]], (0, 0), (1, 1))
        >>> solution.directions(), solution.directions("URDL")
        ('SE', 'DR')
        """
        if not isinstance(letters, str) or len(letters) != 4:
            raise MazeError(f"letters is {letters!r:.60}; give four, for up, right, down and left, such as 'URDL'")
        for usual in "URDL", "NESW":
            if sorted(letters.upper()) == sorted(usual) and letters.upper() != usual:
                raise MazeError(f"letters stand for up, right, down and left, so give {usual!r}, not {letters!r}")
        maze = self.maze
        if len(maze.shape) != 2 or isinstance(maze.moves, str):
            raise MazeError("directions needs a flat map of squares; use np.diff(solution.path, axis=0)")
        names = dict(zip(((-1, 0), (0, 1), (1, 0), (0, -1)), letters, strict=True))
        for (down, across), letter in list(names.items()) if maze.wrap else ():
            if np.broadcast_to(maze.wrap, 2)[abs(across)]:  # a step over the edge looks like a leap the other way
                names.setdefault((down * (1 - maze.shape[0]), across * (1 - maze.shape[1])), letter)
        for (row, col), (next_row, next_col) in pairwise(cells := self[:]):
            if (next_row - row, next_col - col) not in names:
                raise MazeError(f"the step from {(row, col)} to {(next_row, next_col)} is not up, right, down or left")
        return "".join(names[there[0] - here[0], there[1] - here[1]] for here, there in pairwise(cells))

    def waypoints(self) -> Cells:
        """Reduce the path to its ends and the corners that a traveler in straight lines cannot skip.

        A leg that skips a corner touches no wall, not even at a point, and costs no more than the stretch it replaces.

        Returns
        -------
        ndarray of int32
            A row for each waypoint.

        See Also
        --------
        Maze.solve_any_angle : The shortest line, which may bend at any corner of a wall.

        Notes
        -----
        No corner is skipped with `moves`, `wrap`, `links`, a `step_cost` function or rules, or on a tour.

        Examples
        --------
        On open ground only the ends are left. Round a wall, the corners stay.

        >>> solve([[0] * 4] * 3, (0, 0), (2, 3)).waypoints().tolist()
        [[0, 0], [2, 3]]
        >>> solve([[0, 0, 0], [1, 1, 0], [0, 0, 0]], (0, 0), (2, 0)).waypoints().tolist()
        [[0, 0], [0, 2], [2, 2], [2, 0]]
        """
        may_skip = self.states is None and self.order is None  # a shortcut could miss a key or a stop
        return self.maze._shared.read(lambda view: waypoints_of(self._require_current(view), self.path, may_skip))


def solution_of(maze: Maze | DeferredMaze, answer: PathAnswer, new: Any = object.__new__) -> Solution:
    """Do as `Solution._from` does. A plain function is quicker, which shows in the time of a tiny query."""
    solution: Solution = new(Solution)
    solution._maze, solution._answer = maze, answer
    return solution
