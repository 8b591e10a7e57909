"""The results of queries."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from math import inf
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from .._backend import kernels
from .._errors import MazeError
from .._grid.codes import EXPLORED, METHODS, ON_PATH, Ends, Path
from .build import Terrain

if TYPE_CHECKING:
    from .maze import Maze

Chunk = tuple[NDArray[np.float64], NDArray[np.int64], Path, int]  # as `search_many` returns it


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


class Solution:
    """The answer to one query. It is true when a path was found.

    `path` is an (n, 2) array of (row, col) with both ends, `cost` its cost, `method` the search that ran, and
    `trace` the (row, col, state) events of that search, if they were asked for.
    """

    __module__ = "mazefast"
    __slots__ = ("_edits", "_ends", "_maze", "_path", "cost", "found", "method", "trace")

    def __init__(
        self,
        found: bool,
        path: Path | int,  # or just its number of cells
        cost: float,
        method: str,
        trace: Path | None,
        maze: "Maze | tuple[Callable[..., Maze], tuple[Any, ...]]",  # or how to make it, which a tiny query puts off
        edits: int,
        ends: tuple[Ends, Ends],
    ) -> None:
        self.found = found
        self._path = path
        self.cost = cost
        self.method = method
        self.trace = trace
        self._maze = maze
        self._edits = edits
        self._ends = ends

    @property
    def path(self) -> Path:
        if isinstance(self._path, int):
            raise MazeError("this solution has no path, because solve_many() was called with paths=False")
        return self._path

    @property
    def steps(self) -> int | None:
        cells = self._path if isinstance(self._path, int) else len(self._path)
        return cells - 1 if cells else None

    @property
    def maze(self) -> "Maze":
        if isinstance(self._maze, tuple):
            make, parts = self._maze
            self._maze = make(*parts)
        return self._maze

    def __bool__(self) -> bool:
        return self.found

    def __repr__(self) -> str:
        if self.steps is None:
            return f"<Solution: no path, by {self.method}>"
        outcome = "" if self.found else "no path; closest in "
        return f"<Solution: {outcome}{self.steps} steps, cost {self.cost:.10g}, by {self.method}>"

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Solution, (
            self.found,
            self._path,
            self.cost,
            self.method,
            self.trace,
            self.maze,
            self._edits,
            self._ends,
        )

    def _check_fresh(self) -> None:
        if self.maze._edits != self._edits:
            raise MazeError("this solution is stale: its maze has been updated since; solve it again")

    def marked(self) -> NDArray[np.uint8]:
        """The grid as 0 open, 1 wall, 2 path and, if there is a trace, 3 explored but off the path."""
        marks = self.maze._terrain.walls().view(np.uint8)
        self._check_fresh()
        if self.trace is not None:
            marks[self.trace[:, 0], self.trace[:, 1]] = EXPLORED
        marks[self.path[:, 0], self.path[:, 1]] = ON_PATH
        return marks

    def waypoints(self) -> Path:
        """The path's ends and those of its corners that a traveller in straight lines cannot skip.

        A leg that skips a corner touches no wall, not even at a point, and costs no more than the stretch it replaces.
        """
        path = self.path
        turns = np.flatnonzero(np.diff(path, 2, axis=0).any(axis=1)) + 1
        corners = path[np.r_[0, turns, len(path) - 1]] if len(path) > 1 else path
        kept = self.maze._with_space(_pull_taut, self.maze._terrain, path, corners, turns)
        self._check_fresh()
        return corners[kept]


def _pull_taut(space: Any, terrain: Terrain, path: Path, corners: Path, turns: NDArray[np.intp]) -> list[int]:
    if len(corners) < 3:
        return list(range(len(corners)))
    paid = np.hypot(*np.diff(path, axis=0).T)
    if terrain.cost is not None:  # priced as a line is, by the ground that it covers
        costs = terrain.layout.plain(terrain.cost)[path[:, 0], path[:, 1]]
        paid *= (costs[:-1] + costs[1:]) / 2
    stretches, points, kept = np.add.reduceat(paid, np.r_[0, turns]), corners.tolist(), [0]
    while (anchor := kept[-1]) < len(points) - 1:
        reach, stride = anchor + 1, 1  # strides double, so that a long leg is not retraced from each corner on it
        while stride:
            further = reach + stride
            line = (
                kernels.line_cost(space, terrain, *points[anchor], *points[further]) if further < len(points) else inf
            )
            if line < inf and line <= stretches[anchor:further].sum() * (1 + 1e-12):
                reach, stride = further, 2 * stride
            else:
                stride //= 2
        kept.append(reach)
    return kept


class Solutions(Sequence[Solution]):
    """The answers to a batch, in order. `found` and `cost` are arrays with an item for each."""

    __module__ = "mazefast"

    def __init__(self, maze: "Maze", edits: int, starts: Path, goals: Path, paths: bool, chunks: list[Chunk]) -> None:
        self._parts = maze, edits, starts, goals, paths, chunks
        self._firsts = [0, *accumulate(len(chunk[0]) for chunk in chunks)]
        self._bounds = [np.r_[0, np.cumsum(chunk[1])] for chunk in chunks]
        self.cost: NDArray[np.float64] = np.concatenate([np.empty(0), *(chunk[0] for chunk in chunks)])
        self.found: NDArray[np.bool_] = self.cost < np.inf

    def __len__(self) -> int:
        return self._firsts[-1]

    @overload
    def __getitem__(self, place: int) -> Solution: ...
    @overload
    def __getitem__(self, place: slice) -> list[Solution]: ...
    def __getitem__(self, place: int | slice) -> Solution | list[Solution]:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        place = range(len(self))[place]
        maze, edits, starts, goals, paths, chunks = self._parts
        number = bisect_right(self._firsts, place) - 1
        costs, _, cells, method = chunks[number]
        inner = place - self._firsts[number]
        begin, end = self._bounds[number][inner : inner + 2].tolist()
        path = cells[begin:end] if paths else end - begin
        ends = starts[place : place + 1], goals[place : place + 1]
        return Solution(end > begin, path, float(costs[inner]), METHODS[method], None, maze, edits, ends)

    def __repr__(self) -> str:
        return f"<Solutions: {self.found.sum()} of {len(self)} found>"

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Solutions, self._parts
