"""`Polyline`, a route of straight legs."""

from __future__ import annotations

import math
from typing import Any

from numpy.typing import NDArray

from .._check.values import counted
from .._grid.codes import Floats
from .._queries.lines.any_angle import LineAnswer
from .base import Result, as_numpy


class Polyline(Result[LineAnswer]):
    """A route of straight legs. It is true when one was found.

    Examples
    --------
    >>> line = Maze([[0, 0, 0], [0, 1, 0]]).solve_any_angle((1, 0), (0, 2))
    >>> line.points.tolist(), round(line.cost, 3)
    ([[1.0, 0.0], [0.5, 0.5], [0.0, 2.0]], 2.288)
    """

    __module__ = "mazefast"
    __slots__ = ()
    _kind = "polyline"
    _answer_type = LineAnswer

    @property
    def found(self) -> bool:
        """Whether it reaches a goal."""
        return self.cost < math.inf

    @property
    def points(self) -> Floats:
        """The ends and bends, or none if there is no route. Cells' centers are whole numbers, and corners halves."""
        return self._answer.points

    @property
    def cost(self) -> float:
        """Its length; on a map with costs, the cost of the ground under it. `inf` if there is no route."""
        return self._answer.cost

    def __bool__(self) -> bool:
        return self.found

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return as_numpy(self.points, dtype, copy)

    def __repr__(self) -> str:
        if not self.found:
            return "<Polyline: no path>"
        return f"<Polyline: {counted(len(self.points) - 1, 'leg')}, cost {self.cost:.10g}>"

    def _route(self) -> Floats:
        return self.points
