"""`AStar` and `Dijkstra`, whose arrays are indexed [x, y] and whose paths leave out their first cell."""

import math
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._backend import kernels
from ..._grid.codes import Cell, Cells, Floats
from ..._grid.movement import Movement
from ..._queries.arrays import MAX_LOWERED_CELLS, lowered_in_place
from ..._results.field import Field
from .._shared import POSITIVE, as_tuples, distances_from, path_between
from ._arrays import movement_for
from ._custom import EdgeCostCallback

COST_TYPES = frozenset(map(np.dtype, "?bBhHiIf"))
TIES = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (1, -1), (1, 1), (-1, 1))
FIRST_MARGIN = 8  # cells round the ends


class _Finder:
    def __init__(self, cost: Any, diagonal: float = 1.41) -> None:
        self.cost, self.diagonal = cost, diagonal
        if hasattr(cost, "callback"):  # which may be tcod's own class
            self.cost = EdgeCostCallback(cost.callback, cost.shape)
        elif not hasattr(cost, "walkable"):  # a tcod.map.Map has `walkable`
            if callable(cost):
                raise NotImplementedError("a bare callback has no shape; wrap it in EdgeCostCallback")
            self.cost = np.asarray(cost)
            if self.cost.ndim != 2 or self.cost.dtype not in COST_TYPES:
                raise ValueError(f"cost must be 2-D, of float32 or integers up to 32 bits; not {self.cost.dtype}")
        if diagonal < 0:
            raise NotImplementedError("a negative diagonal is not supported")
        self.shape: Cell = cost.shape if type(self.cost) is EdgeCostCallback else self._costs().shape

    def _costs(self) -> NDArray[Any]:
        """Return the current costs, since the array may change between searches."""
        if type(self.cost) is np.ndarray:
            return self.cost
        return np.asarray(self.cost.walkable.T if self.cost._order == "C" else self.cost.walkable)

    def _holds(self, x: int, y: int) -> bool:
        return 0 <= x < self.shape[0] and 0 <= y < self.shape[1]

    def __repr__(self) -> str:
        return f"{type(self).__name__}(cost={self.cost!r}, diagonal={self.diagonal!r})"


class AStar(_Finder):
    __module__ = "mazefast.compat.tcod.path"

    def get_path(self, start_x: int, start_y: int, goal_x: int, goal_y: int) -> list[Cell]:
        """Return the path's cells after the start, or an empty list if there is no path."""
        if not (self._holds(start_x, start_y) and self._holds(goal_x, goal_y)):
            return []
        if type(self.cost) is EdgeCostCallback:
            return as_tuples(self.cost._maze(TIES, self.diagonal).solve((start_x, start_y), (goal_x, goal_y)).path[1:])
        ends, movement = (
            ((index(start_x), index(start_y)), (index(goal_x), index(goal_y))),
            movement_for(1, self.diagonal),
        )
        assert movement is not None
        return as_tuples(cheapest_within(self._costs(), movement, *ends)[1:])


def cheapest_within(costs: NDArray[Any], movement: Movement, start: Cell, goal: Cell) -> Cells:
    """Return a cheapest path, searching first in a window around the ends.

    Integer costs are at least 1, so the cost of any path limits how far a cheaper one could stray. That lets a short
    query leave most of a large array unread.
    """
    margin = FIRST_MARGIN + int(math.dist(start, goal)) if costs.size > 4096 else costs.size
    while (6 * margin) ** 2 < costs.size and costs.dtype.kind != "f":
        shortest, longest = movement.table(2).length_range
        top, left = (max(min(pair) - margin, 0) for pair in zip(start, goal, strict=True))
        part = costs[top : max(start[0], goal[0]) + margin + 1, left : max(start[1], goal[1]) + margin + 1]
        path = path_between(
            part, POSITIVE, movement, (start[0] - top, start[1] - left), (goal[0] - top, goal[1] - left)
        )
        stray = int(part[tuple(path[1:].T)].sum() * longest / shortest / 2) if len(path) else 4 * margin
        if stray <= margin:
            return path + np.array([top, left], np.int32)
        margin = stray
    return path_between(costs, POSITIVE, movement, start, goal)


class Dijkstra(_Finder):
    __module__ = "mazefast.compat.tcod.path"
    _distances: Floats | None = None
    _field: Field | None = None  # replaces `_distances` when the costs come from a callback

    def set_goal(self, x: int, y: int) -> None:
        if self._holds(x, y) and type(self.cost) is EdgeCostCallback:
            self._field = self.cost._maze(TIES, self.diagonal).field((x, y), outward=True)
        elif self._holds(x, y):
            self._diagonal = int(self.diagonal * 100 + 0.1)  # the original counts in hundredths
            movement = movement_for(100, self._diagonal)
            assert movement is not None
            costs, found = self._costs(), np.empty(self.shape)
            if is_small := found.size <= MAX_LOWERED_CELLS:
                found.fill(math.inf)
                found[x, y] = 0
            if not (is_small and lowered_in_place(costs, POSITIVE, movement, found)):
                found, _ = distances_from(costs, POSITIVE, movement, np.array([(x, y)], np.int32), np.zeros(1))
            self._distances = found

    def get_path(self, x: int, y: int) -> list[Cell]:
        """Return the path from the goal to (x, y), without the goal, or an empty list if there is no path."""
        if self._field is not None and self._holds(x, y):
            return as_tuples(self._field.path_from((x, y)).path[1:])
        if self._distances is None or not self._holds(x, y) or self._distances[x, y] == math.inf:
            return []
        steps = TIES[4:] + TIES[:4] if self._diagonal > 100 else TIES if self._diagonal else TIES[:4]  # longest first
        return as_tuples(kernels.climb_down(self._distances, x, y, steps, self._diagonal)[-2::-1])
