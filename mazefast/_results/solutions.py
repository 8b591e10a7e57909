"""`Solutions`, the answers to a batch of queries."""

from __future__ import annotations

import operator
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from .._check.arrays import new_stack
from .._errors import MazeError
from .._grid.codes import Cells, Floats, Mask, PathAnswer
from .._queries.many import BatchAnswer
from .._queries.stack import PackedGrids, cells_along, mark_paths, view_of_grid
from .base import Result
from .solution import Solution

if TYPE_CHECKING:
    from .base import Maze


class Solutions(Result[BatchAnswer], Sequence[Solution]):
    """The answers to a batch: a sequence with a `Solution` for each query, in order.

    Examples
    --------
    >>> batch = Maze([[0, 0, 1, 0]]).solve_many((0, 0), [(0, 1), (0, 3)])
    >>> batch.found.tolist(), batch.steps.tolist(), batch[0].path.tolist()
    ([True, False], [1, -1], [[0, 0], [0, 1]])
    """

    __module__ = "mazefast"
    _kind = "list"
    _answer_type = BatchAnswer

    @property
    def maze(self) -> Maze | None:  # type: ignore[override]
        """The maze that was asked; or None from `solve_batch`, where each solution has a maze of its own."""
        return None if self._answer.grids else super().maze

    @cached_property
    def found(self) -> Mask:
        """Whether each query has a path to its goal."""
        details = self._answer.details
        return self.cost < np.inf if details is None else np.array([found for found, _, _ in details], bool)

    @cached_property
    def cost(self) -> Floats:
        """Each path's float64 cost, or `inf`."""
        return np.concatenate([np.empty(0), *(chunk[0] for chunk in self._answer.chunks)])

    @cached_property
    def steps(self) -> NDArray[np.int64]:
        """Each path's number of steps, or -1 where there is no path."""
        return np.concatenate([np.empty(0), *(chunk[1] for chunk in self._answer.chunks)]).astype(np.int64) - 1

    @cached_property
    def _firsts(self) -> list[int]:
        """The index of each chunk's first query."""
        return [0, *accumulate(len(chunk[0]) for chunk in self._answer.chunks)]

    @cached_property
    def _path_ends(self) -> list[NDArray[Any]]:
        """For each chunk, where each path ends among its cells or its steps."""
        return [
            np.cumsum(np.maximum(lengths.astype(np.int64) - (paths.ndim == 1), 0))
            for _, lengths, paths, _ in self._answer.chunks
        ]

    def __len__(self) -> int:
        return self._firsts[-1]

    @overload
    def __getitem__(self, index: int) -> Solution: ...
    @overload
    def __getitem__(self, index: slice) -> list[Solution]: ...
    def __getitem__(self, index: int | slice) -> Solution | list[Solution]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no solution {index}; this batch has {len(self)}")
        batch, index = self._answer, operator.index(index) % len(self)
        chunk = bisect_right(self._firsts, index) - 1
        within, (costs, lengths, _, methods) = index - self._firsts[chunk], batch.chunks[chunk]
        path: Any = self._path_in(chunk, within) if batch.has_paths else int(lengths[within])
        found, trace, states = batch.details[index] if batch.details else (bool(lengths[within]), None, None)
        ends = batch.starts[index : index + 1], batch.goals[index : index + 1]
        answer = PathAnswer(
            found, path, float(costs[within]), methods[within].decode(), trace, batch.version, ends, states
        )
        return Solution._from((self._maze_of_grid, (index,)) if batch.grids else super().maze, answer)

    def _path_in(self, chunk: int, within: int) -> Cells:
        _, lengths, paths, _ = self._answer.chunks[chunk]
        stored = paths[self._path_ends[chunk][within - 1] if within else 0 : self._path_ends[chunk][within]]
        if paths.ndim == 1:
            return cells_along(self._answer.starts[self._firsts[chunk] + within], stored)[: lengths[within]]
        return stored

    def _maze_of_grid(self, index: int) -> Maze:
        """Make the maze of one grid of a stack. The batch's own maze holds only the options that they share."""
        return super().maze._on(super().maze._shared.read(view_of_grid, self._answer, index))

    def marked(self) -> NDArray[np.uint8]:
        """Mark each path on a copy of its grid.

        Returns
        -------
        ndarray of uint8
            A stack of what `Solution.marked` gives: 0 open, 1 wall and 2 path.

        Examples
        --------
        >>> Maze([[0, 0, 0]]).solve_many((0, 0), [(0, 1), (0, 2)]).marked().tolist()
        [[[2, 2, 0]], [[2, 2, 2]]]
        """
        batch = self._answer
        if not batch.has_paths:
            raise MazeError("these solutions have no paths, because they were asked for with paths=False")
        if batch.grids:
            return mark_paths(PackedGrids(*batch.grids).walls(slice(None)), batch)
        cell_states = new_stack((len(self), *super().maze.shape), np.uint8)
        cell_states[:] = self._walls()
        return mark_paths(cell_states, batch)

    def __repr__(self) -> str:
        return f"<Solutions: {self.found.sum()} of {len(self)} found>"

    def _repr_png_(self) -> None:
        """A batch may hold millions of routes, so a notebook shows only its text."""
