"""A terrain unpacked into things that Python indexes quickly."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from .._grid.codes import CUT, FOUR, SQUEEZE, STEPS, Bits, Cell, Ends, Path
from .._grid.layout import Layout

if TYPE_CHECKING:
    from .._core.build import Terrain


class Grid:
    """`moves[cell]` has a bit for each legal direction, and `choices[bits]` lists their (direction, offset)."""

    def __init__(self, layout: Layout, bits: Bits, rule: int) -> None:
        self.layout, self.rule = layout, rule
        self.offsets = offsets_for(layout)
        is_open = np.unpackbits(bits, bitorder="little")
        beside = [np.roll(is_open, -offset) for offset in self.offsets[: 4 if rule == FOUR else 8]]
        for k in range(len(beside) - 4):
            if rule != SQUEEZE:
                beside[4 + k] &= beside[k] | beside[(k + 1) % 4] if rule == CUT else beside[k] & beside[(k + 1) % 4]
        self.open = is_open.tobytes()
        self.moves = np.bitwise_or.reduce([legal << direction for direction, legal in enumerate(beside)]).tobytes()
        self.choices = [
            [(direction, self.offsets[direction]) for direction in TIE_ORDER if moves >> direction & 1]
            for moves in range(1 << len(beside))
        ]
        self.cost: Any = None
        self.least_cost, self.diagonal_length, self.leaving_share = 1.0, math.sqrt(2), 0.0

    @classmethod
    def of(cls, terrain: "Terrain") -> "Grid":
        grid = cls(terrain.layout, terrain.bits, terrain.rule)
        grid.cost = None if terrain.cost is None else terrain.cost.data
        grid.least_cost = terrain.cost_range[0]
        grid.diagonal_length, grid.leaving_share = terrain.pricing
        return grid

    def cells(self, ends: Ends) -> list[int]:
        return [self.layout.flat(row, col) for row, col in np.reshape(ends, (-1, 2)).tolist()]

    def point(self, cell: int) -> Cell:
        return divmod(cell - self.layout.origin, self.layout.stride)

    def step_cost(self, left: int, entered: int, direction: int) -> float:
        length = self.diagonal_length if direction >= 4 else 1.0
        if self.cost is None:
            return length
        return float(length * (self.leaving_share * self.cost[left] + (1 - self.leaving_share) * self.cost[entered]))


TIE_ORDER = (2, 3, 0, 1, 5, 6, 7, 4)  # E, S, W, N, then clockwise from NE


def offsets_for(layout: Layout) -> list[int]:
    return [down * layout.stride + across for down, across in STEPS]


def points_of(layout: Layout, cells: Iterable[int]) -> Path:
    flat = np.fromiter(cells, np.int64) - layout.origin
    return np.stack(np.divmod(flat, layout.stride), axis=1).astype(np.int32)


def workspace(reused: bool) -> dict["Terrain", Grid]:
    return {}


def bind(space: dict["Terrain", Grid], terrain: "Terrain") -> Grid:
    if terrain not in space:
        space.clear()
        space[terrain] = Grid.of(terrain)
    return space[terrain]


def line_cost(space: Any, terrain: "Terrain", row: int, col: int, end_row: int, end_col: int) -> float:
    grid = bind(space, terrain)
    rows, cols = abs(end_row - row), abs(end_col - col)
    down, across = grid.layout.stride * (1 if end_row > row else -1), 1 if end_col > col else -1
    row_time, col_time = max(cols, 1), max(rows, 1)
    whole = 2 * row_time * col_time
    next_row, next_col = row_time if rows else whole, col_time if cols else whole
    cell, time, total = grid.layout.flat(row, col), 0, 0.0
    while grid.open[cell]:
        leaving = min(next_row, next_col, whole)
        total += (leaving - time) * (1 if grid.cost is None else grid.cost[cell])
        time = leaving
        if time == whole:
            return total / whole * math.hypot(rows, cols)
        if next_row == next_col and not (grid.open[cell + down] and grid.open[cell + across]):
            break
        if next_row == time:
            cell, next_row = cell + down, next_row + 2 * row_time
        if next_col == time:
            cell, next_col = cell + across, next_col + 2 * col_time
    return math.inf
