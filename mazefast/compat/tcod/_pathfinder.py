"""`SimpleGraph` and `Pathfinder`."""

from operator import index as as_index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..._grid.codes import Cell, Cells, Floats
from .._shared import POSITIVE, UNREACHED, WithMovement, distances_from, walk_back
from ._arrays import CARDINALS, DIAGONALS, greatest_of, lower, maxarray, movement_for, sources_in, whole_numbers
from ._custom import CustomGraph
from ._single_goal import cheapest_within

STEPS = CARDINALS + DIAGONALS
FARTHEST = greatest_of(np.int32)


class SimpleGraph(WithMovement):
    __module__ = "mazefast.compat.tcod.path"
    ndim, _steps = 2, STEPS

    def __init__(self, *, cost: ArrayLike, cardinal: int, diagonal: int, greed: int = 1) -> None:
        """Make a graph from an array of costs. `greed` is checked but ignored, so paths are always cheapest."""
        self._costs = np.asarray(cost)
        if self._costs.ndim != 2:
            raise TypeError(f"cost must be 2 dimensional, but its shape is {self._costs.shape}")
        if greed <= 0:
            raise ValueError(f"greed must be greater than zero, not {greed}")
        self.set_heuristic(cardinal=cardinal, diagonal=diagonal)
        self.shape, self._movement = self._costs.shape, movement_for(as_index(cardinal), as_index(diagonal))

    def set_heuristic(self, *, cardinal: int, diagonal: int) -> None:
        """Check the arguments as tcod does, and ignore them. Each search makes its own estimate."""
        if min(cardinal, diagonal) < 0 or 0 < diagonal < cardinal:
            raise ValueError("cardinal and diagonal cannot be negative, nor diagonal lower than cardinal")

    @property
    def _order(self) -> str:
        return "C" if self._costs.flags.c_contiguous else "F"

    def _spread(self, sources: Cells, initial: Floats) -> tuple[Floats, Any] | None:
        """Return each cell's distance and the index in `_steps` of the step into it, or None if no step is allowed."""
        if self._movement is None:
            return None
        return distances_from(whole_numbers(self._costs), POSITIVE, self._movement, sources, initial, offsets=STEPS)


class Pathfinder:
    """Finds paths on a graph. The first path from one root is a single search; more resolves the whole graph."""

    __module__ = "mazefast.compat.tcod.path"

    def __init__(self, graph: SimpleGraph | CustomGraph) -> None:
        if not isinstance(graph, SimpleGraph | CustomGraph):
            raise NotImplementedError(f"{type(graph).__name__} is not supported; use this module's graphs")
        self._graph = graph
        self._distance: NDArray[Any] | None = None  # made when it is first needed
        self.clear()

    def clear(self) -> None:
        self._frontier: dict[Cell, int] = {}
        self._places: Any = None  # for each cell, the index of the graph's step that reaches it
        self._is_owed = False  # whether a path has been given that `distance` does not show yet
        if self._distance is not None:
            self._distance[...] = FARTHEST

    @property
    def distance(self) -> NDArray[Any]:
        if self._distance is None:
            self._distance = maxarray(self._graph.shape, order="F" if self._graph._order == "F" else "C")
            for cell, value in self._frontier.items():
                self._distance[cell] = value
            if self._is_owed:
                self.resolve()
        return self._distance

    @property
    def traversal(self) -> NDArray[Any]:
        """An array of each cell's next cell toward a root, or of the cell itself if it has none."""
        cells = np.moveaxis(np.indices(self.distance.shape, np.int32), 0, -1)
        steps = np.array([*self._graph._steps, *[(0,) * self._graph.ndim] * 2], np.int32)
        return cells if self._places is None else cells - steps[self._places]

    def _cell(self, index: Cell) -> Cell:
        cell, shape = tuple(map(as_index, index)), self._graph.shape
        if len(cell) != len(shape):
            raise TypeError(f"an index must be {len(shape)} items, not {cell}")
        if not all(-side <= along < side for along, side in zip(cell, shape, strict=True)):
            raise IndexError(f"{cell} is out of bounds for shape {self._graph.shape}")
        if min(cell) < 0:
            raise NotImplementedError("a negative index is not supported")
        return cell

    def add_root(self, index: Cell, value: int = 0) -> None:
        cell = self._cell(index)
        if self._distance is None:
            self._frontier[cell] = min(value, self._frontier.get(cell, value))
        elif value < self._distance[cell]:
            self._frontier[cell] = self._distance[cell] = value

    def rebuild_frontier(self) -> None:
        """Make every cell that has a distance a root. Call this after writing to `distance`."""
        cells, values = sources_in(self.distance)
        self._frontier = dict(zip(map(tuple, cells.tolist()), values.tolist(), strict=True))

    def resolve(self, goal: Cell | None = None) -> None:
        if goal is not None:
            self._cell(goal)
        self._is_owed, distance = False, self.distance
        if not self._frontier:
            return
        sources, initial = np.array(list(self._frontier), np.int32), np.array(list(self._frontier.values()), np.float64)
        if (spread := self._graph._spread(sources, initial)) is None:
            return
        found, step_indices = spread
        if self._places is not None or np.count_nonzero(distance != FARTHEST) > len(sources):  # keep old results
            are_better = found < distance
            are_better[tuple(sources[step_indices[tuple(sources.T)] < 0].T)] = True
            found = np.where(are_better, found, distance)
            step_indices = np.where(
                are_better, step_indices, np.int16(UNREACHED) if self._places is None else self._places
            )
        lower(distance, found)
        self._frontier, self._places = {}, step_indices

    def path_from(self, index: Cell) -> Cells:
        """Return the cells from `index` to a root, or only `index` if there is no path."""
        cell, graph = self._cell(index), self._graph
        is_first = self._distance is None and not self._is_owed and len(self._frontier) == 1
        if is_first and isinstance(graph, SimpleGraph) and graph._movement is not None:
            path = cheapest_within(whole_numbers(graph._costs), graph._movement, next(iter(self._frontier)), cell)
            self._is_owed = True
            return path[::-1] if len(path) else np.array([cell], np.int32)
        self.resolve()
        return np.array([cell], np.int32) if self._places is None else walk_back(self._places, graph._steps, cell)

    def path_to(self, index: Cell) -> Cells:
        return self.path_from(index)[::-1]
