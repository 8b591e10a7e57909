"""`BestPaths`: all the cheapest paths between two ends."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import ON_PATH, Bits, Mask
from .._queries.rules.search import BestAnswer, each_best_path
from .._stored import State
from .base import Result, as_numpy
from .solution import Solution, solution_of


class BestPaths(Result[BestAnswer]):
    """All the cheapest paths between two ends. It is true when there is one. `Maze.best_paths` makes it.

    Examples
    --------
    >>> Maze([[0] * 3] * 3).best_paths((0, 0), (2, 2))
    <BestPaths: 6 of cost 4, over 9 cells>

    Iterating over it gives each of them as a `Solution`.

    >>> sorted(path.directions() for path in Maze([[0] * 2] * 2).best_paths((0, 0), (1, 1)))
    ['ES', 'SE']
    """

    __module__ = "mazefast"
    __slots__ = ()
    _answer_type = BestAnswer

    @property
    def found(self) -> bool:
        """Whether a path reaches a goal."""
        return self.count > 0

    @property
    def cost(self) -> float:
        """What each path costs, or `inf`."""
        return self._answer.cost

    @property
    def count(self) -> int:
        """How many there are, exactly."""
        return self._answer.paths

    @property
    def cells(self) -> Mask:
        """A mask that is true on each cell that lies on one of them."""
        return self._answer.cells

    def __bool__(self) -> bool:
        return self.found

    def __iter__(self) -> Iterator[Solution]:
        answers = self.maze._shared.read(lambda view: each_best_path(self._require_current(view), self._answer))
        return (solution_of(self.maze, answer) for answer in answers)

    def _fields(self) -> State:
        return {name: value for name, value in super()._fields().items() if name != "rules"}

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return as_numpy(self.cells, dtype, copy)

    def __repr__(self) -> str:
        count = self.count if self.count < 10**30 else f"about 10**{math.log10(self.count):.0f}"
        over = f"{count} of cost {self.cost:.10g}, over {np.count_nonzero(self.cells)} cells"
        return f"<BestPaths: {over if self else 'no path'}>"

    def _cell_states(self) -> Bits:
        return np.where(self.cells, np.uint8(ON_PATH), self._walls())
