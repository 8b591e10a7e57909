"""Graphs in which each step from each cell has a price of its own: `CustomGraph`, and costs from a callback."""

from collections.abc import Callable
from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..._grid.codes import Cell, Cells, Floats
from ..._grid.moves import LONGEST_REACH, MAX_STEPS, fit_a_table
from ..._maze import Maze
from .._shared import FROM_A_SOURCE, UNREACHED

Slices = tuple[slice, ...]
Prices = Callable[[Cell, Slices, Slices], Floats]  # (step, from, to) -> the step's costs; inf where forbidden


def maze_priced_by(prices: Prices, shape: Cell, steps: tuple[Cell, ...]) -> Maze:
    if not fit_a_table(steps):
        raise NotImplementedError(
            f"over {MAX_STEPS} steps with their opposites, or a step over {LONGEST_REACH}, is not supported"
        )

    def step_cost(here: Slices, there: Slices, length: float) -> Floats:
        return prices(tuple(to.start - at.start for at, to in zip(here, there, strict=True)), here, there)

    return Maze(np.zeros(shape, bool), step_cost=step_cost, moves=list(steps))


class CustomGraph:
    __module__ = "mazefast.compat.tcod.path"

    def __init__(self, shape: tuple[int, ...], *, order: str = "C") -> None:
        self.shape, self.ndim, self._order = tuple(shape), len(shape), order
        if not 0 < self.ndim <= 4:
            raise TypeError(f"a graph must have 1 to 4 dimensions, not {self.ndim}")
        if self.ndim not in (2, 3):
            raise NotImplementedError(f"a graph of {self.ndim} dimensions is not supported")
        self._edges: dict[Cell, list[tuple[int, NDArray[Any], NDArray[Any] | None]]] = {}

    def add_edge(
        self, edge_dir: tuple[int, ...], edge_cost: int = 1, *, cost: ArrayLike, condition: ArrayLike | None = None
    ) -> None:
        """Add a step in one direction. The arrays are not copied, so later changes to them take effect."""
        step, costs, allowed = (
            tuple(map(index, edge_dir)),
            np.asarray(cost),
            None if condition is None else np.asarray(condition),
        )
        if len(step) != self.ndim:
            raise TypeError(f"edge_dir must have {self.ndim} items, not {step}")
        if edge_cost <= 0:
            raise ValueError(f"edge_cost must be greater than zero, not {edge_cost}")
        for name, array in ("cost", costs), ("condition", allowed):
            if array is not None and array.shape != self.shape:
                raise TypeError(f"{name} must have the shape {self.shape}, not {array.shape}")
        if any(step):
            self._edges.setdefault(step, []).append((index(edge_cost), costs, allowed))

    def add_edges(self, *, edge_map: ArrayLike, cost: ArrayLike, condition: ArrayLike | None = None) -> None:
        table = np.array(edge_map, ndmin=self.ndim)
        if table.ndim != self.ndim:
            raise TypeError(f"edge_map must have {self.ndim} dimensions, not {table.ndim}")
        table = table.T if self._order == "F" else table
        for position in np.argwhere(table > 0):
            self.add_edge(
                tuple(position - np.array(table.shape) // 2),
                int(table[tuple(position)]),
                cost=cost,
                condition=condition,
            )

    def set_heuristic(self, *, cardinal: int = 0, diagonal: int = 0, z: int = 0, w: int = 0) -> None:
        """Check the arguments as tcod does, and ignore them. Paths are always cheapest."""
        if min(cardinal, diagonal, z, w) < 0 or 0 < diagonal < cardinal:
            raise ValueError("no estimate can be negative, nor diagonal lower than cardinal")

    @property
    def _steps(self) -> tuple[Cell, ...]:
        return tuple(self._edges)

    def _prices(self, step: Cell, here: Slices, there: Slices) -> Floats:
        prices = [
            np.where((costs[there] > 0) & (allowed is None or allowed[here] != 0), float(times) * costs[there], np.inf)
            for times, costs, allowed in self._edges[step]
        ]
        return np.asarray(np.min(prices, axis=0), np.float64)

    def _spread(self, sources: Cells, initial: Floats) -> tuple[Floats, Any] | None:
        if not self._edges:
            return None
        field = maze_priced_by(self._prices, self.shape, self._steps).field(sources, outward=True, initial=initial)
        step_indices = np.where(np.isinf(field.distance), np.int16(UNREACHED), np.int16(FROM_A_SOURCE))
        for number, step in enumerate(self._steps):
            step_indices[(field.direction == np.negative(step)).all(axis=-1)] = number
        return field.distance, step_indices


class EdgeCostCallback:
    """Step costs from `callback(x, y, next_x, next_y)`, which each search calls for every step on the map."""

    __module__ = "mazefast.compat.tcod.path"

    def __init__(self, callback: Callable[[int, int, int, int], float], shape: tuple[int, int]) -> None:
        self.callback, self.shape = callback, shape

    def _maze(self, steps: tuple[Cell, ...], diagonal: float) -> Maze:
        def prices(step: Cell, here: Slices, there: Slices) -> Floats:
            xs, ys = (range(side)[span] for side, span in zip(self.shape, here, strict=True))
            costs = np.reshape(
                [self.callback(x, y, x + step[0], y + step[1]) for x in xs for y in ys], (len(xs), len(ys))
            )
            return np.where(costs > 0, costs * float(diagonal if all(step) else 1), np.inf)

        return maze_priced_by(prices, self.shape, steps if diagonal else tuple(each for each in steps if not all(each)))
