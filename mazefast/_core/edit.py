"""Edits to a terrain. Each is checked and worked out whole first, and changes nothing until it is applied."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import MazeError
from .._grid.codes import Floats, Mask
from .._grid.layout import bits_at
from .._grid.terrain import Terrain
from .build import columns_of, moves_of, priced
from .checks import check_costs
from .selection import Area, Assignment, first_cell, select


@dataclass
class Edit:
    assignments: list[Assignment]
    terrain: Terrain

    def apply(self) -> Terrain:
        """It cannot fail, and may be done twice."""
        for target, index, values in self.assignments:
            target[index] = values
        return self.terrain


def plan_edit(terrain: Terrain, where: Any, wall: Any, cost: Any) -> Edit | None:
    """None if it selects nothing."""
    if wall is None and cost is None:
        raise MazeError("update() needs wall=, cost= or both")
    layout = terrain.layout
    if (selected := select(where, layout)) is None:
        return None
    area, within = selected
    ground = area.read(terrain.ground)
    if wall is not None:
        _assign(ground, within, _numbers(wall, "wall", area, within) == 0, "wall")
    if cost is None and terrain.costs is None:
        return _worked_out(terrain, area, ground, ground, None)
    costs = np.ones(ground.shape) if terrain.costs is None else layout.plain(terrain.costs.plane)[area.index].copy()
    if cost is not None:
        _assign(costs, within, _numbers(cost, "cost", area, within), "cost")
        check_costs(costs, math.prod(layout.shape), partial(first_cell, area))
    passable = ground & np.isfinite(costs)
    if cost is None and (passable != ground)[within].any():
        stuck = np.zeros_like(ground)
        stuck[within] = (passable != ground)[within]
        raise MazeError(f"cell {first_cell(area, stuck)} costs inf; give a finite cost= to open it")
    if terrain.costs is None:
        bits, ones = priced(layout, terrain.ground, np.broadcast_to(1.0, layout.shape), terrain.rules)
        terrain = replace(terrain, bits=bits, costs=ones, columns=None)
    return _worked_out(terrain, area, ground, passable, costs)


def _worked_out(terrain: Terrain, area: Area, ground: Mask, passable: Mask, values: Floats | None) -> Edit:
    layout, moves, columns, costs = terrain.layout, terrain.moves, terrain.columns, terrain.costs
    assignments = [area.patch(terrain.bits, passable)]
    if values is not None and costs is not None:
        assignments += [(layout.plain(costs.plane), area.index, values), area.patch(terrain.ground, ground)]
        least = float(values.min(initial=costs.least, where=passable))
        costs = replace(costs, least=least, greatest=float(values.max(initial=costs.greatest, where=passable)))
    if columns is not None:
        assignments.append(area.flipped().patch(columns, passable.T))
    if moves is not moves_of(terrain.rules) and _may_open_a_square(terrain, area, passable):
        moves, bits = moves_of(terrain.rules), terrain.bits.copy()
        Edit([area.patch(bits, passable)], terrain).apply()
        columns = columns_of(layout, bits, moves, costs)
    changes = replace(terrain, moves=moves, columns=columns, costs=costs, regions=None, index=None)
    return Edit(assignments, replace(changes, version=terrain.version + 1))


def _may_open_a_square(terrain: Terrain, area: Area, passable: Mask) -> bool:
    """Whether an edit opens a 2 x 2 block, and so makes a diagonal step possible."""
    layout, was_open = terrain.layout, area.read(terrain.bits)
    opened, changed = (layout.flat(area.cells_where(each)) for each in (passable & ~was_open, passable != was_open))
    around = opened[:, None, None] + np.add.outer(np.arange(-1, 2) * layout.strides[0], np.arange(-1, 2))
    near = bits_at(terrain.bits, around) != np.isin(around, changed)
    return bool((near[:, 1:, 1:] & near[:, 1:, :-1] & near[:, :-1, 1:] & near[:, :-1, :-1]).any())


def _numbers(value: Any, name: str, area: Area, within: Any) -> NDArray[Any]:
    """The values for a selection: one for all, one for each, or a whole map's to pick from."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "biuf" or (name == "wall" and np.isnan(array).any()):
        raise MazeError(f"{name} is {value!r:.60}; it must be a number or an array of numbers")
    return np.asarray(array[area.index][within]) if array.shape == area.layout.shape else array


def _assign(target: NDArray[Any], within: Any, values: NDArray[Any], name: str) -> None:
    shape = np.shape(target[within])
    try:
        target[within] = np.broadcast_to(values, shape)
    except ValueError:
        raise MazeError(f"{name} has shape {values.shape}, but the selection has shape {shape}") from None
