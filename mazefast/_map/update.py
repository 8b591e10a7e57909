"""Edits to a map. Each is checked and worked out whole first, and changes nothing until it is applied."""

import math
from collections.abc import Set
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._check.arrays import as_any_array, check_costs, greatest_safe_cost, refuse_bools
from .._check.cells import refuse_set
from .._errors import MazeError
from .._grid.codes import Bits, Floats, Mask
from .._grid.costs import PER_STEP, Costs
from .._grid.grid_map import GridMap
from .._grid.index import Landmarks
from .._grid.layout import bits_at
from .._grid.moves import FOUR
from .build import cell_costs, columns_of
from .costs import cost_plane
from .edit import MAX_OUTLIERS, Edit, plan_cell_edit
from .selection import Area, first_cell, select
from .slack import MAX_EDITED_CELLS, weakened

MAX_LISTED_CELLS = 1024


def plan_edit(grid_map: GridMap, where: Any, wall: Any, cost: Any) -> Edit | None:
    """Check an edit and work out its effects. Return None if it changes nothing."""
    if (edit := plan_cell_edit(grid_map, where, wall, cost)) is not None:
        return edit if edit.assignments else None
    if wall is None and cost is None:
        raise MazeError("update() needs wall=, cost= or both")
    if cost is not None and grid_map.movement.cost_model == PER_STEP:
        raise MazeError("this maze's costs came from a step_cost function, so update() takes wall= but not cost=")
    layout, old_costs = grid_map.layout, cell_costs(grid_map)
    if (selected := select(where, layout)) is None:
        return None
    area, within = selected
    if isinstance(where, Set) and any(as_any_array(each).shape == (len(where),) for each in (wall, cost)):
        refuse_set(where, "where")
    is_open = (old_open := area.read(grid_map.open_bits)).copy()
    if wall is not None:
        _assign(is_open, within, _numbers(wall, "wall", area, within) == 0, "wall")
    has_same_walls = np.array_equal(is_open, old_open)
    if cost is None and old_costs is None:
        return None if has_same_walls else _worked_out(grid_map, area, is_open, is_open, None)
    costs = np.ones(is_open.shape) if old_costs is None else old_costs[area.index].astype(np.float64)
    if cost is not None:
        _assign(costs, within, _numbers(cost, "cost", area, within), "cost")
        check_costs(costs, greatest_safe_cost(math.prod(layout.shape), grid_map.movement), partial(first_cell, area))
    passable = is_open & np.isfinite(costs)
    if cost is None and (passable != is_open)[within].any():
        stuck = np.zeros_like(is_open)
        stuck[within] = (passable != is_open)[within]
        raise MazeError(f"cell {first_cell(area, stuck)} costs inf; give a finite cost= to open it")
    if has_same_walls and old_costs is not None and np.array_equal(costs, old_costs[area.index]):
        return None
    if grid_map.costs is None:
        bits, ones = cost_plane(
            layout, grid_map.open_bits, np.broadcast_to(np.uint8(1), layout.shape), grid_map.movement
        )
        grid_map = replace(grid_map, passable_bits=bits, costs=ones, columns=None)
    return _worked_out(grid_map, area, is_open, passable, costs)


def _worked_out(grid_map: GridMap, area: Area, is_open: Mask, passable: Mask, values: Floats | None) -> Edit:
    layout, moves, columns, costs = grid_map.layout, grid_map.moves, grid_map.columns, grid_map.costs
    assignments, was_passable = [area.patch(grid_map.passable_bits, passable)], area.read(grid_map.passable_bits)
    landmarks = grid_map.landmarks and _landmarks_after(
        grid_map, grid_map.landmarks, area, was_passable, passable, values
    )
    changed = passable != was_passable
    if values is not None and costs is not None:
        changed |= values != layout.unpadded(costs.plane)[area.index]
        costs = _bounded(_wide_enough(costs, values), area, values, passable)
        assignments += [(layout.unpadded(costs.plane), area.index, values), area.patch(grid_map.open_bits, is_open)]
        if (copy := costs.lent_copy()) is not None:
            assignments.append((copy, area.index, values))
    if columns is not None:
        assignments.append(area.flipped().patch(columns, passable.T))
    if moves.rule == FOUR != grid_map.movement.diagonal_rule and _opens_a_square(
        grid_map, area, was_passable, passable
    ):
        moves, bits = grid_map.movement.table(2), grid_map.passable_bits.copy()
        _patch(area, passable, bits)
        columns = columns_of(layout, bits, moves, costs)
    cells = layout.flat(area.cells_where(changed)).tolist() if np.count_nonzero(changed) <= MAX_LISTED_CELLS else None
    edited = grid_map.edited(cells, moves, columns, costs, landmarks)
    return Edit(assignments, edited, (grid_map.history, partial(_patch, area, was_passable)))


def _landmarks_after(
    grid_map: GridMap, landmarks: Landmarks, area: Area, was_passable: Mask, passable: Mask, values: Floats | None
) -> Landmarks | None:
    costs = cell_costs(grid_map)
    old = np.where(was_passable, 1.0 if costs is None else costs[area.index].astype(np.float64), np.inf)
    new = np.where(passable, 1.0 if values is None else values, np.inf)
    changed = old != new
    if np.count_nonzero(changed) > MAX_EDITED_CELLS:  # too many to record; that is safe only if no cost has fallen
        return None if (new < old).any() else landmarks
    return weakened(grid_map, landmarks, area.layout.flat(area.cells_where(changed)), old[changed], new[changed])


def _patch(area: Area, is_open: Mask, bits: Bits) -> None:
    target, index, values = area.patch(bits, is_open)
    target[index] = values


def _wide_enough(costs: Costs, values: Floats) -> Costs:
    """Return the costs as they are, or as float64 if their type cannot hold the new values."""
    with np.errstate(all="ignore"):
        fits = (values.astype(costs.plane.dtype) == values).all()
    return costs if fits else replace(costs, plane=costs.plane.astype(np.float64))


def _bounded(costs: Costs, area: Area, values: Floats, passable: Mask) -> Costs:
    outside = passable & ((values < costs.bounds[0]) | (values > costs.bounds[1]))
    if not (costs.outliers or outside.any()):
        return costs
    if len(costs.outliers) + np.count_nonzero(outside) > MAX_OUTLIERS:
        bounds = values.min(initial=costs.least, where=outside), values.max(initial=costs.greatest, where=outside)
        return replace(costs, bounds=(float(bounds[0]), float(bounds[1])), outliers={})
    edited = area.holds(area.layout.cells_at(list(costs.outliers)))
    kept = {cell: cost for (cell, cost), gone in zip(costs.outliers.items(), edited, strict=True) if not gone}
    added = zip(area.layout.flat(area.cells_where(outside)).tolist(), values[outside].tolist(), strict=True)
    return replace(costs, outliers=kept | dict(added))


def _opens_a_square(grid_map: GridMap, area: Area, was_passable: Mask, passable: Mask) -> bool:
    """Return True if an edit opens a 2 x 2 block, and so makes a diagonal step possible."""
    layout = grid_map.layout
    opened, changed = (
        layout.flat(area.cells_where(each)) for each in (passable & ~was_passable, passable != was_passable)
    )
    around = opened[:, None, None] + np.add.outer(np.arange(-1, 2) * layout.strides[0], np.arange(-1, 2))
    near = bits_at(grid_map.passable_bits, around) != np.isin(around, changed)
    return bool((near[:, 1:, 1:] & near[:, 1:, :-1] & near[:, :-1, 1:] & near[:, :-1, :-1]).any())


def _numbers(value: Any, name: str, area: Area, within: Any) -> NDArray[Any]:
    """Return the values for a selection, given as one for all, one for each, or a whole map to pick from."""
    array = as_any_array(value, masked_truth=True)
    if name == "cost":
        refuse_bools(array)
    if array.dtype.kind not in "biuf" or (name == "wall" and np.isnan(array).any()):
        raise MazeError(f"{name} is {value!r:.60}; it must be a number or an array of numbers")
    return np.asarray(array[area.index][within]) if array.shape == area.layout.shape else array


def _assign(target: NDArray[Any], within: Any, values: NDArray[Any], name: str) -> None:
    shape = np.shape(target[within])
    try:
        target[within] = np.broadcast_to(values, shape)
    except ValueError:
        raise MazeError(f"{name} has shape {values.shape}, but the selection has shape {shape}") from None
