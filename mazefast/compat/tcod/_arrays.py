"""The functions of `tcod.path` that work on whole arrays."""

import warnings
from collections.abc import Sequence
from functools import lru_cache
from operator import index
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ..._backend import kernels
from ..._grid.codes import Cell, Cells, Floats
from ..._grid.movement import Movement
from ..._grid.moves import FOUR, MAX_STEPS, SQUEEZE, fit_a_table
from ..._queries.arrays import cheapest_path, lowered_in_place
from .._shared import POSITIVE, distances_from
from ._custom import maze_priced_by

CARDINALS, DIAGONALS = ((-1, 0), (1, 0), (0, -1), (0, 1)), ((-1, -1), (1, -1), (-1, 1), (1, 1))  # in tcod's tie order
EDGES_TWICE = "`edge_map` can not be set at the same time as `cardinal` or `diagonal`."


def maxarray(shape: tuple[int, ...], dtype: DTypeLike = np.int32, order: Literal["C", "F"] = "C") -> NDArray[Any]:
    """Return an array filled with the dtype's greatest value, which stands for an unreached cell."""
    return np.full(shape, greatest_of(np.dtype(dtype)), dtype, order)


@lru_cache(16)
def greatest_of(dtype: Any) -> int:
    return int(np.iinfo(dtype).max)


@lru_cache(32)
def movement_for(cardinal: float, diagonal: float) -> Movement | None:
    """Return the Movement for these step costs, or None if no step is allowed."""
    if cardinal > 0:
        return Movement(
            SQUEEZE if diagonal > 0 else FOUR, diagonal_length=max(diagonal, 0), spacing=(float(cardinal),) * 2
        )
    return Movement(offsets=DIAGONALS, lengths=(float(diagonal),) * 4) if diagonal > 0 else None


def whole_numbers(value: ArrayLike) -> NDArray[Any]:
    array = np.asarray(value)
    if array.dtype.kind not in "biu":
        raise TypeError(f"dtype was {array.dtype}, but must be an integer type")
    return array


def sources_in(distance: NDArray[Any]) -> tuple[Cells, Floats]:
    flat = (distance != greatest_of(distance.dtype)).ravel().nonzero()[0]
    if distance.ndim != 2:
        return np.transpose(np.unravel_index(flat, distance.shape)).astype(np.int32), distance.flat[flat].astype(float)
    cells = np.empty((len(flat), 2), np.int32)
    cells[:, 0], cells[:, 1] = rows, cols = np.divmod(flat, distance.shape[1])
    return cells, distance[rows, cols].astype(np.float64)


def lower(distance: NDArray[Any], found: Floats) -> None:
    """Lower `distance` in place to `found`. A cell whose distance is too large for the dtype stays unreached."""
    if distance.itemsize == 8:  # a float cannot hold the greatest 64-bit integer exactly
        np.copyto(distance, found, "unsafe", found < 2.0**63)
    else:
        np.minimum(found, float(greatest_of(distance.dtype)), out=distance, casting="unsafe")


def dijkstra2d(
    distance: ArrayLike,
    cost: ArrayLike,
    cardinal: int | None = None,
    diagonal: int | None = None,
    *,
    edge_map: ArrayLike | None = None,
    out: Any = ...,
) -> NDArray[Any]:
    """Return distances from the cells of `distance` below the dtype's maximum. `out=None` makes a new array."""
    given, costs = whole_numbers(distance), whole_numbers(cost)
    if out is ...:
        warnings.warn(
            "No `out` parameter was given, so `distance` is changed in place", DeprecationWarning, stacklevel=2
        )
    result: NDArray[Any] = given if out is ... else np.array(given) if out is None else whole_numbers(out)
    if not given.shape == result.shape == costs.shape or given.ndim != 2:
        raise TypeError(f"distance, cost and out must have one 2-D shape, not {given.shape, costs.shape, result.shape}")
    if edge_map is not None and (cardinal is not None or diagonal is not None):
        raise TypeError(EDGES_TWICE)
    if out is not None and result is not given:
        result[...] = given
    edges = {} if edge_map is None else _checked_edges(edge_map)
    movement = (
        Movement(offsets=tuple(edges), lengths=tuple(edges.values()))
        if edges
        else movement_for(index(cardinal or 0), index(diagonal or 0))
    )
    is_even = not edges or all(edges.get((-down, -across), times) == times for (down, across), times in edges.items())
    if movement is None or (is_even and lowered_in_place(costs, POSITIVE, movement, result)):
        return result
    sources, initial = sources_in(result)
    if len(sources) and is_even:
        lower(result, distances_from(costs, POSITIVE, movement, sources, initial)[0])
    elif len(sources):
        lower(result, _with_uneven_edges(costs, edges, sources, initial))
    return result


def _checked_edges(edge_map: ArrayLike) -> dict[Cell, float]:
    edges = {step: float(int(times)) for step, times in _edges(edge_map) if times >= 1}
    if not fit_a_table(edges):
        raise NotImplementedError(f"an edge_map of over {MAX_STEPS} steps, with their opposites, is not supported")
    return edges


def _edges(edge_map: ArrayLike) -> list[tuple[Cell, Any]]:
    table = np.asarray(edge_map)
    if table.ndim != 2:
        raise ValueError(f"edge_map must be 2 dimensional, not {table.ndim}")
    middle_row, middle_col = len(table) // 2, table.shape[1] // 2
    steps = (
        ((row - middle_row, col - middle_col), times)
        for row, line in enumerate(table.tolist())
        for col, times in enumerate(line)
    )
    return [(step, times) for step, times in steps if times and any(step)]


def _with_uneven_edges(costs: NDArray[Any], edges: dict[Cell, float], sources: Cells, initial: Floats) -> Floats:
    """Return the distances when a step and its opposite differ in cost, by pricing each step from each cell."""
    prices = np.where(costs > 0, costs, np.inf)

    maze = maze_priced_by(lambda step, here, there: edges[step] * prices[there], costs.shape, tuple(edges))
    return maze.field(sources, outward=True, initial=initial).distance


def hillclimb2d(
    distance: ArrayLike,
    start: Cell,
    cardinal: bool | None = None,
    diagonal: bool | None = None,
    *,
    edge_map: ArrayLike | None = None,
) -> Cells:
    """Return the cells from `start` to a local minimum, always stepping to the lowest neighbor."""
    heights, (row, col) = whole_numbers(distance), start
    if not (0 <= row < heights.shape[0] and 0 <= col < heights.shape[1]):
        raise IndexError(f"Starting point {start!r} not in shape {heights.shape!r}")
    if edge_map is not None and (cardinal is not None or diagonal is not None):
        raise TypeError(EDGES_TWICE)
    steps = (
        CARDINALS * bool(cardinal) + DIAGONALS * bool(diagonal) if edge_map is None else tuple(dict(_edges(edge_map)))
    )
    return kernels.climb_down(heights if heights.dtype == np.int32 else heights.astype(np.float64), row, col, steps)


def path2d(
    cost: ArrayLike,
    *,
    start_points: Sequence[Cell],
    end_points: Sequence[Cell],
    cardinal: int,
    diagonal: int | None = None,
    check_bounds: bool = True,
) -> Cells:
    """Return the cheapest path from any start to any end, or no cells. A point may lie on a wall."""
    costs, movement = np.array(whole_numbers(cost)), movement_for(index(cardinal), index(diagonal or 0))
    if costs.ndim != 2:
        raise TypeError(f"cost must be 2 dimensional, not {costs.ndim}")
    starts, ends = (
        _points_on(costs.shape, points, name, check_bounds)
        for points, name in ((start_points, "Start"), (end_points, "End"))
    )
    if shared := sorted(set(starts) & set(ends))[:1]:
        return np.array(shared, np.int32)
    if not (starts and ends and movement):
        return np.empty((0, 2), np.int32)
    # tcod prices the way from the ends to the starts, unless there is only one end for several starts.
    is_forward = len(ends) == 1 < len(starts)
    roots, goals = (starts, ends) if is_forward else (ends, starts)
    costs[*np.transpose(roots)] = np.maximum(costs[*np.transpose(roots)], 1)
    costs[*np.transpose(goals)] = 1
    path = cheapest_path(costs, POSITIVE, movement, *(each[0] if len(each) == 1 else each for each in (roots, goals)))
    return path if is_forward else path[::-1].copy()


def _points_on(shape: Cell, points: Sequence[Cell], name: str, check_bounds: bool) -> list[Cell]:
    inside: list[Cell] = []
    for row, col in points:
        if 0 <= row < shape[0] and 0 <= col < shape[1]:
            inside.append((index(row), index(col)))
        elif check_bounds:
            raise IndexError(f"{name} point {(row, col)!r} is out-of-bounds of cost shape {shape!r}")
    return inside
