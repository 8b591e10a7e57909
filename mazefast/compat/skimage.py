"""Stands in for the minimum-cost paths of skimage.graph. Negative, infinite and NaN cells are walls."""

import math
import warnings
from collections.abc import Iterable
from itertools import product
from operator import add
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from .._errors import MazeError
from .._grid.codes import Cell, Cells, Floats
from .._grid.costs import ENTERED_CELL, MEAN_OF_CELLS
from .._grid.movement import Movement
from .._grid.moves import FOUR, LONGEST_REACH, MAX_STEPS, SQUEEZE, fit_a_table
from .._queries.arrays import cheapest_path
from ._shared import UNREACHED, WithMovement, as_tuples, distances_from, walk_back

__all__ = ["MCP", "MCP_Geometric", "route_through_array", "shortest_path"]

HUGE = 1e280  # costs above this are scaled down by a power of two, which is exact, so that no sum overflows
SHRINK = 2.0**-100
NEAR = 1 / 4  # of the array's side; for an end nearer than this, finding its cost first saves most of the field
NO_PATH = "no minimum-cost path was found to the specified end point"


class MCP(WithMovement):
    """Finds minimum-cost paths, where a path costs the sum of its cells."""

    _cost_model = ENTERED_CELL
    _copies = True  # whether to copy the costs, which the caller may change before the search

    def __init__(
        self, costs: ArrayLike, offsets: Any = None, fully_connected: bool = True, sampling: Any = None
    ) -> None:
        given = np.asarray(costs)
        if not np.can_cast(given.dtype, np.float64):
            raise TypeError(f"costs holds {given.dtype} values, which cannot be cast to float64")
        if given.ndim not in (2, 3) or not given.size:
            raise NotImplementedError(f"only 2-D and 3-D arrays with some cells are supported, not shape {given.shape}")
        if type(self).goal_reached is not MCP.goal_reached:
            raise NotImplementedError("overriding goal_reached is not supported")
        self._costs, self._scale = given, 1.0
        if given.dtype == np.float64 and not given.max() <= HUGE and ((given > HUGE) & (given < np.inf)).any():
            self._costs, self._scale = given * SHRINK, SHRINK
        elif self._copies:
            self._costs = given.copy()
        self._offsets, self._movement = _moves(given.ndim, offsets, bool(fully_connected), sampling, self._cost_model)
        self._found: tuple[Floats, NDArray[np.int16]] | None = None

    @property
    def offsets(self) -> NDArray[np.int8]:
        """The steps that the array of tracebacks refers to."""
        return np.array(self._offsets, np.int8)

    def goal_reached(self, index: int, cumcost: float) -> int:
        """Return 0. This hook of scikit-image is never called here."""
        return 0

    def find_costs(
        self,
        starts: Iterable[Iterable[int]],
        ends: Iterable[Iterable[int]] | None = None,
        find_all_ends: bool = True,
        max_coverage: float = 1.0,
        max_cumulative_cost: float | None = None,
        max_cost: float | None = None,
        *,
        max_step_cost: float | None = None,
    ) -> tuple[Floats, NDArray[np.int16]]:
        """Return each cell's cost from the nearest start, and the index in `offsets` of the step that reaches it.

        That index is -1 at a start. A cell that is out of reach, or costs more than the ends, has `inf` and -2.
        """
        if max_cumulative_cost is not None:
            warnings.warn("`max_cumulative_cost` has no effect, as in the original", FutureWarning, stacklevel=2)
        costs, step_limit = self._costs, max_cost if max_step_cost is None else max_step_cost
        sources = self._cells(starts, "start")
        if not len(sources):
            raise MazeError("there are no start points")
        targets = self._cells(() if ends is None else ends, "end")
        own = costs[tuple(sources.T)].astype(np.float64)
        if (own < 0).any():  # the original would count that as a gain
            raise MazeError(f"start {as_tuples(sources)[(own < 0).argmax()]} has a negative cost, so it is a wall")
        initial = own if self._cost_model == ENTERED_CELL else np.zeros(len(sources))
        if not (is_finite := np.isfinite(initial)).all():  # nothing is reached from such a start
            sources, initial = sources[is_finite], initial[is_finite]
        if step_limit is not None:
            costs = np.where(
                costs > step_limit * self._scale,
                -1 if self._cost_model == ENTERED_CELL else np.inf,
                costs.astype(np.float64),
            )
            costs[tuple(sources.T)] = self._costs[tuple(sources.T)]
            if (costs[tuple(sources.T)] > step_limit * self._scale).any() and len(sources) > 1:
                raise NotImplementedError("of several starts, one that costs over max_step_cost is not supported")
        limit = self._bound(costs, sources, targets) if len(sources) == len(targets) == 1 else math.inf
        distances, step_indices = distances_from(costs, 0, self._movement, sources, initial, limit, self._offsets)
        self._found = distances, step_indices
        if ends is not None or max_coverage < 1:
            self._stop_early(sources, targets if ends is not None else None, bool(find_all_ends), max_coverage)
        if self._scale != 1:
            with np.errstate(over="ignore"):
                distances /= self._scale
        return distances, step_indices

    def _bound(self, costs: NDArray[Any], sources: Cells, targets: Cells) -> float:
        """Return a search limit just over the cost of reaching the single end, if that end is near; otherwise inf."""
        start, end = as_tuples(sources)[0], as_tuples(targets)[0]
        if costs.size < 1 << 12 or math.dist(start, end) > NEAR * max(costs.shape) or not _are_open(costs, start, end):
            return math.inf
        path = cheapest_path(costs, 0, self._movement, start, end)
        return self._cost_of(path) * (1 + 1e-9) if len(path) else math.inf

    def _stop_early(self, sources: Cells, targets: Cells | None, find_all: bool, coverage: float) -> None:
        """Mark as unreached the cells that Dijkstra's algorithm would not have visited before stopping."""
        assert self._found is not None
        distances, step_indices = self._found
        at_ends = distances[tuple((sources if targets is None or not len(targets) else targets).T)]
        last = (
            math.inf
            if targets is None
            else at_ends.max()
            if find_all and len(targets)
            else at_ends.min(initial=math.inf)
        )
        if (count := int(coverage * distances.size)) < distances.size:
            last = min(last, np.partition(distances, count - 1, axis=None)[count - 1] if count > 0 else -math.inf)
        beyond = distances > last
        if (excess := np.count_nonzero(~beyond & (distances < np.inf)) - max(count, 0)) > 0:  # a tie at the limit
            if (self._costs == 0).any():
                raise NotImplementedError("max_coverage is not supported where it ends among cells that cost nothing")
            beyond[tuple(np.argwhere(distances == last)[-excess:].T)] = True
        if targets is not None and not find_all and len(targets) > 1 and last < math.inf:  # one end, even in a tie
            trail = set(as_tuples(walk_back(step_indices, self._offsets, as_tuples(targets)[at_ends.argmin()])))
            beyond[tuple(targets.T)] |= [cell not in trail for cell in as_tuples(targets)]
        np.copyto(distances, np.inf, where=beyond)
        np.copyto(step_indices, UNREACHED, where=beyond)

    def traceback(self, end: Iterable[int]) -> list[Cell]:
        """Return the cells of a cheapest path from a start to `end`."""
        if self._found is None:
            raise MazeError("find_costs() must be run before traceback()")
        (cell,) = as_tuples(self._cells([end], "end"))
        if self._found[0][cell] == np.inf:
            raise MazeError(NO_PATH)
        return as_tuples(walk_back(self._found[1], self._offsets, cell)[::-1])

    def _cells(self, points: Iterable[Iterable[int]], name: str) -> Cells:
        """Return the points as an array of cells. Negative indices wrap, as they do in scikit-image."""
        shape = self._costs.shape
        rows = points if isinstance(points, np.ndarray) else [tuple(point) for point in points]
        cells = np.array(rows, np.int64) if len(rows) else np.empty((0, len(shape)), np.int64)
        if cells.shape[1:] != (len(shape),) or ((cells >= shape) | (cells + shape < 0)).any():
            raise MazeError(f"{name} points must all be within the {' x '.join(map(str, shape))} array")
        return np.ascontiguousarray(cells % shape, np.int32)

    def _cost_of(self, path: Cells) -> float:
        along = self._costs[tuple(path.T)].astype(np.float64)
        if self._cost_model == ENTERED_CELL:
            return float(along.sum())
        moves = (path[1:] - path[:-1]) * (self._movement.spacing or 1.0)
        return float((along[:-1] + along[1:]) @ np.sqrt(np.einsum("ij,ij->i", moves, moves)) / 2)

    def _route(self, start: Iterable[int], end: Iterable[int]) -> tuple[list[Cell], np.float64]:
        first, last = as_tuples(self._cells([start, end], "start and end"))
        if not _are_open(self._costs, first, last):
            cost = self.find_costs([first], [last])[0][last]
            return self.traceback(last), cost
        path = cheapest_path(self._costs, 0, self._movement, first, last)
        if not len(path) or (cost := self._cost_of(path) / self._scale) == math.inf:
            raise MazeError(NO_PATH)
        return as_tuples(path), np.float64(cost)


class MCP_Geometric(MCP):
    """Finds minimum-cost paths, where a step costs its length times the mean of its two cells."""

    _cost_model = MEAN_OF_CELLS


def _are_open(costs: NDArray[Any], *cells: Cell) -> bool:
    return all(0 <= costs.item(cell) < math.inf for cell in cells)


def _moves(
    ndim: int, offsets: Any, fully_connected: bool, sampling: Any, cost_model: int
) -> tuple[tuple[Cell, ...], Movement]:
    if sampling is not None and (not isinstance(sampling, (list, tuple)) or len(sampling) != ndim):
        raise MazeError(f"sampling must be a list or tuple of {ndim} sizes")
    is_geometric = cost_model == MEAN_OF_CELLS
    spacing = tuple(abs(float(size)) for size in sampling) if sampling is not None and is_geometric else None
    if spacing and not all(0 < size < math.inf for size in spacing):
        raise NotImplementedError(f"sampling={sampling!r} is not supported; sizes must be positive")
    if offsets is None:
        around = tuple(each for each in product((-1, 0, 1), repeat=ndim) if any(each))
        steps = around if fully_connected else tuple(each for each in around if each.count(0) == ndim - 1)
        return steps, Movement(SQUEEZE if fully_connected else FOUR, cost_model, None if is_geometric else 1, spacing)
    steps = tuple(tuple(map(int, each)) for each in offsets)
    moves = tuple(dict.fromkeys(each for each in steps if any(each)))
    if not moves or any(len(each) != ndim for each in steps):
        raise MazeError(f"offsets must be a list of steps, each {ndim} whole numbers")
    if is_geometric and max(abs(delta) for each in moves for delta in each) > 1:
        raise MazeError("all offset components must be 0, 1, or -1")
    if not fit_a_table(moves):
        raise NotImplementedError(f"over {MAX_STEPS} offsets with their opposites, or one over {LONGEST_REACH} cells")
    return steps, Movement(FOUR, cost_model, None, spacing, moves, lengths=() if is_geometric else (1.0,) * len(moves))


def route_through_array(
    array: ArrayLike, start: Iterable[int], end: Iterable[int], fully_connected: bool = True, geometric: bool = True
) -> tuple[list[Cell], np.float64]:
    """Return a cheapest path as a list of cells, and its cost. Uses `MCP_Geometric` if `geometric`, else `MCP`."""
    finder = MCP.__new__(MCP_Geometric if geometric else MCP)
    finder._copies = False
    MCP.__init__(finder, array, None, fully_connected)
    return finder._route(start, end)


def shortest_path(
    arr: NDArray[Any], reach: int = 1, axis: int = -1, output_indexlist: bool = False
) -> tuple[Any, np.float64]:
    """Return the path across the array along `axis` with the least sum of differences between cells, and that sum.

    Every step goes forward, so one sweep along the axis finds it and no search is needed.
    """
    layers = np.moveaxis(np.asarray(arr, np.float64), axis, 0)
    window, across = (2 * reach + 1,) * (layers.ndim - 1), tuple(range(1, layers.ndim))
    values, totals = (
        np.full((len(layers), *(side + 2 * reach for side in layers.shape[1:])), each) for each in (0.0, np.inf)
    )
    inner: Any = tuple(slice(reach, reach + side) for side in layers.shape[1:])
    values[:, *inner], totals[0, *inner] = np.where(np.isfinite(layers), layers, np.inf), 0
    entered = np.where((layers >= 0) & (layers < np.inf), layers, -np.inf)  # so a step onto a wall costs inf
    # The windows' own axes come first, so that each minimum is taken between whole rows.
    order = (0, *range(layers.ndim, 2 * layers.ndim - 1), *across)
    left: Any
    so_far: Any
    left, so_far = (sliding_window_view(each, window, across).transpose(order) for each in (values, totals))
    steps, reached = tuple(range(len(window))), totals[:, *inner]
    for layer in range(1, len(layers)):
        (np.abs(left[layer - 1] - entered[layer]) + so_far[layer - 1]).min(axis=steps, out=reached[layer, ...])
    cell: Any = tuple(map(int, np.unravel_index(reached[-1].argmin(), layers.shape[1:])))
    cost, path, moves = reached[-1][cell], [cell], list(product(range(-reach, reach + 1), repeat=len(window)))
    if cost == np.inf:
        raise MazeError(NO_PATH)
    for layer in range(len(layers) - 1, 0, -1):
        ways = np.abs(left[layer - 1, ..., *cell] - entered[layer, *cell]) + so_far[layer - 1, ..., *cell]
        path.append(cell := tuple(map(add, cell, moves[ways.argmin()])))
    if not output_indexlist:
        return np.squeeze(np.array(path[::-1])), cost
    axis %= layers.ndim
    return [(*cell[:axis], layer, *cell[axis:]) for layer, cell in enumerate(path[::-1])], cost
