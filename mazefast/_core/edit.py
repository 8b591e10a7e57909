"""Edits to a terrain. Each is checked whole first, and then costs only the box round what it touches."""

import math
import numbers
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import MazeError
from .._grid.codes import STRICT, Mask
from .._grid.layout import Layout, Window
from .build import Terrain, with_cost
from .checks import check_costs, first_where
from .ends import as_cell, inside


@dataclass
class Edit:
    """All that is left to do is to make these copies, which cannot fail."""

    copies: list[tuple[NDArray[Any], NDArray[Any]]]  # target, values
    terrain: Terrain


def plan_edit(terrain: Terrain, rule: int, where: Any, wall: Any, cost: Any) -> Edit | None:
    """Check an edit and work it out, changing nothing; None if it selects nothing."""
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
    return _worked_out(terrain, rule, window, ground, passable, costs)


def _worked_out(
    terrain: Terrain, rule: int, window: Window, ground: Mask, passable: Mask, costs: NDArray[Any] | None
) -> Edit:
    layout, (least, greatest) = terrain.layout, terrain.cost_range
    copies: list[tuple[NDArray[Any], NDArray[Any]]] = [layout.patch(terrain.bits, window, passable)]
    if costs is not None and terrain.cost is not None:
        copies += [(layout.plain(terrain.cost)[window], costs), layout.patch(terrain.ground, window, ground)]
        least, greatest = costs.min(initial=least, where=passable), costs.max(initial=greatest, where=passable)
    if terrain.columns is not None:
        copies.append(layout.flipped().patch(terrain.columns, (window[1], window[0]), passable.T))
    edited = replace(terrain, cost_range=(float(least), float(greatest)), regions=None, index=None)
    if rule == STRICT != terrain.rule:  # no diagonal step was possible; is one now?
        rows, cols = around = layout.grown(window, 1)
        near = layout.read(terrain.bits, around)
        near[window[0].start - rows.start :, window[1].start - cols.start :][tuple(map(slice, passable.shape))] = (
            passable
        )
        if (near[1:, 1:] & near[1:, :-1] & near[:-1, 1:] & near[:-1, :-1]).any():
            bits = terrain.bits.copy()
            np.copyto(*layout.patch(bits, window, passable))
            edited = replace(edited, rule=rule, columns=terrain.transposed(bits) if costs is None else None)
    return Edit(copies, edited)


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
    if mask.dtype.kind in "iu" and mask.shape[1:] == (2,) and mask.size and mask.shape != layout.shape:
        cells = inside(mask, "where", layout.shape)
        (top, left), (bottom, right) = cells.min(axis=0).tolist(), cells.max(axis=0).tolist()
        return (slice(top, bottom + 1), slice(left, right + 1)), (cells[:, 0] - top, cells[:, 1] - left)
    if mask.dtype != bool or mask.shape != layout.shape:
        raise MazeError(
            f"where must be a (row, col), a list of them, a pair of slices, or a mask of bools with shape "
            f"{layout.shape}, not {mask.dtype} values with shape {mask.shape}"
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
