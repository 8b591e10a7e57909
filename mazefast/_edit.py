"""Edits to a terrain. Each is checked whole first, and then costs only the box round what it touches."""

import math
import numbers
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._codes import STRICT
from ._ends import as_cell
from ._errors import MazeError
from ._layout import Layout, Window
from ._terrain import Terrain, with_cost
from ._validate import check_costs, first_where


def plan_edit(terrain: Terrain, rule: int, where: Any, wall: Any, cost: Any) -> Callable[[], Terrain] | None:
    """Check an edit, and return the function that makes it; None if it selects nothing."""
    if wall is None and cost is None:
        raise MazeError("update() needs wall=, cost= or both")
    layout = terrain.layout
    window, selection = _select(where, layout)
    if any(span.start >= span.stop for span in window):
        return None
    corner = window[0].start, window[1].start
    ground = layout.read(terrain.ground, window)
    if wall is not None:
        _assign(ground, selection, _numbers(wall, "wall", window, selection, layout) == 0, "wall")
    passable, costs = ground, None
    if cost is not None or terrain.cost is not None:
        costs = np.ones(ground.shape) if terrain.cost is None else layout.plain(terrain.cost)[window].copy()
        if cost is not None:
            _assign(costs, selection, _numbers(cost, "cost", window, selection, layout), "cost")
            check_costs(costs, math.prod(layout.shape), corner)
        passable = ground & np.isfinite(costs)
        if cost is None and (passable != ground)[selection].any():
            stuck = np.zeros_like(ground)
            stuck[selection] = (passable != ground)[selection]
            row, col = first_where(stuck)
            raise MazeError(f"cell {row + corner[0], col + corner[1]} costs inf; give a finite cost= to open it")
        if terrain.cost is None:
            terrain = replace(with_cost(terrain, np.broadcast_to(1.0, layout.shape)), rule=terrain.rule)

    def apply() -> Terrain:
        least, greatest = terrain.cost_range
        if costs is not None and terrain.cost is not None:
            layout.plain(terrain.cost)[window] = costs
            layout.write(terrain.ground, window, ground)
            least, greatest = costs.min(initial=least, where=passable), costs.max(initial=greatest, where=passable)
        layout.write(terrain.bits, window, passable)
        if terrain.columns is not None:
            layout.flipped().write(terrain.columns, (window[1], window[0]), passable.T)
        edited = replace(terrain, cost_range=(float(least), float(greatest)), regions=None, index=None)
        if rule == STRICT != terrain.rule:
            near = layout.read(terrain.bits, layout.grown(window, 1))
            if (near[1:, 1:] & near[1:, :-1] & near[:-1, 1:] & near[:-1, :-1]).any():
                return edited.with_rule(rule)
        return edited

    return apply


def _select(where: Any, layout: Layout) -> tuple[Window, Any]:
    """The box round a selection, and the selection's index within that box."""
    if isinstance(where, tuple) and len(where) == 2 and any(isinstance(part, slice) for part in where):
        (rows, down), (cols, across) = (_span(part, size) for part, size in zip(where, layout.shape, strict=True))
        return (rows, cols), (down, across)
    try:
        mask = np.asarray(where)
    except ValueError:
        mask = np.empty(0)
    if mask.shape == (2,):
        row, col = as_cell(where, "cell", layout.shape)
        return (slice(row, row + 1), slice(col, col + 1)), (0, 0)
    if mask.dtype != bool or mask.shape != layout.shape:
        raise MazeError(
            f"where must be a (row, col), a pair of slices, or a mask of bools with shape {layout.shape}, "
            f"not {mask.dtype} values with shape {mask.shape}"
        )
    used_rows, used_cols = np.flatnonzero(mask.any(axis=1)).tolist(), np.flatnonzero(mask.any(axis=0)).tolist()
    if not used_rows:
        return (slice(0, 0), slice(0, 0)), ()
    window = slice(used_rows[0], used_rows[-1] + 1), slice(used_cols[0], used_cols[-1] + 1)
    return window, mask[window]


def _span(part: Any, size: int) -> tuple[slice, Any]:
    if isinstance(part, numbers.Integral) and 0 <= int(part) < size:
        return slice(int(part), int(part) + 1), 0
    if isinstance(part, slice):
        given = [value for value in (part.start, part.stop, part.step) if value is not None]
        if part.step != 0 and all(isinstance(value, numbers.Integral) and int(value) >= 0 for value in given):
            start, stop, step = part.indices(size)
            return slice(start, stop), slice(None, None, step)
    raise MazeError(f"{part!r} does not select from 0 to {size - 1}; indices are whole, and negative ones do not wrap")


def _numbers(value: Any, name: str, window: Window, selection: Any, layout: Layout) -> NDArray[Any]:
    """The values for a selection: one for all, one for each, or a whole map's to pick from."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "biuf" or (name == "wall" and np.isnan(array).any()):
        raise MazeError(f"{name} is {value!r:.60}; it must be a number or an array of numbers")
    return np.asarray(array[window][selection]) if array.shape == layout.shape else array


def _assign(target: NDArray[Any], selection: Any, values: NDArray[Any], name: str) -> None:
    shape = np.shape(target[selection])
    try:
        target[selection] = np.broadcast_to(values, shape)
    except ValueError:
        raise MazeError(f"{name} has shape {values.shape}, but the selection has shape {shape}") from None
