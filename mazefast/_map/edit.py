"""An edit that is ready to apply, and the short way to one for a single cell, which games make in every frame."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from .._grid.codes import Bits
from .._grid.costs import PER_STEP, Costs
from .._grid.grid_map import GridMap, History
from .._grid.layout import MARGIN
from .selection import Assignment

MAX_OUTLIERS = 64
MAX_PLAIN_COST = 255  # A whole cost up to this fits every type of plane.
INFINITY = float("inf")


@dataclass(slots=True)
class Edit:
    assignments: list[Assignment]
    grid_map: GridMap
    past: tuple[History, Callable[[Bits], None]] | None = None  # the history that it continues, and how to undo it

    def apply(self) -> GridMap:
        """Write the edit into the arrays, and return the new map. This cannot fail, and may safely be done twice."""
        for target, index, values in self.assignments:
            target[index] = values
        if self.past is not None:
            self.past[0].undo, self.past[0].next = self.past[1], self.grid_map.history
        return self.grid_map


def plan_cell_edit(grid_map: GridMap, where: Any, wall: Any, cost: Any) -> Edit | None:
    """Work out a plain edit of one cell of a flat map, with no arrays. Return None for any other edit, or a bad one."""
    layout, costs = grid_map.layout, grid_map.costs
    if type(where) is not tuple or not len(where) == len(layout.shape) == 2 or grid_map.landmarks is not None:
        return None
    row, col = where
    if not (type(row) is type(col) is int and 0 <= row < layout.shape[0] and 0 <= col < layout.shape[1]):
        return None
    if not (type(wall) is bool or (wall is None and cost is not None)):
        return None
    cell, bits = layout.origin + row * layout.strides[0] + col, grid_map.passable_bits
    was_passable = bits.item(cell >> 3) >> (cell & 7) & 1
    was_open = was_passable if costs is None else grid_map.open_bits.item(cell >> 3) >> (cell & 7) & 1
    is_open, assignments = was_open if wall is None else not wall, list[Assignment]()
    if is_open > was_passable and grid_map.moves.diagonal_rule != grid_map.movement.diagonal_rule:
        return None  # The opening may make room for the first diagonal step.
    if costs is not None and costs.cost_model != PER_STEP:
        old = costs.plane.item(cell)
        if old == INFINITY or not (cost is None or _is_plain(cost, costs)):
            return None
        if cost is not None and cost != old:
            assignments.append((costs.plane, cell, cost))
            if (copy := costs.lent_copy()) is not None:
                assignments.append((copy, where, cost))
        if len((costs := _bounded(costs, cell, old if cost is None else cost, is_open)).outliers) > MAX_OUTLIERS:
            return None
    elif cost is not None:
        return None
    if is_open != was_open:
        assignments.append(_set_bit(bits, cell, is_open))
        if grid_map.open_bits is not bits:
            assignments.append(_set_bit(grid_map.open_bits, cell, is_open))
        if grid_map.columns is not None:
            assignments.append(
                _set_bit(grid_map.columns, MARGIN + (col + 1) * ((layout.shape[0] | 7) + 1) + row, is_open)
            )
    edited = grid_map.edited((cell,), grid_map.moves, grid_map.columns, costs, None)
    return Edit(assignments, edited, (grid_map.history, partial(_restore_bit, cell, was_passable)))


def _is_plain(cost: Any, costs: Costs) -> bool:
    """Return True if a cost is surely valid, and the plane holds it exactly."""
    if type(cost) not in (int, float) or not 0 <= cost <= MAX_PLAIN_COST:
        return False
    return bool(cost % 1 == 0 or costs.plane.dtype.type(cost).item() == cost)


def _bounded(costs: Costs, cell: int, cost: float, is_open: int) -> Costs:
    if is_open and not costs.bounds[0] <= cost <= costs.bounds[1]:
        return replace(costs, outliers=costs.outliers | {cell: float(cost)})
    if cell in costs.outliers:
        return replace(costs, outliers={other: value for other, value in costs.outliers.items() if other != cell})
    return costs


def _set_bit(bits: Bits, cell: int, value: int) -> Assignment:
    return bits, cell >> 3, bits.item(cell >> 3) & ~(1 << (cell & 7)) | value << (cell & 7)


def _restore_bit(cell: int, value: int, bits: Bits) -> None:
    bits[cell >> 3] = _set_bit(bits, cell, value)[2]
