"""A map as the kernels read it, and how one is built from a user's arrays."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._backend import kernels
from .._errors import MazeError
from .._grid.codes import FOUR, STRICT, Bits, Index, Mask
from .._grid.layout import Layout, Window
from .checks import as_matrix, check_costs, first_where

BAND_CELLS = 1 << 22  # a grid is converted in bands, so that no temporary is as large as it is


@dataclass(slots=True, eq=False)
class Terrain:
    """Its fields never change. An edit writes into the arrays and makes a new Terrain, which tells a work space so."""

    layout: Layout
    ground: Bits  # set where the grid is open
    bits: Bits  # set where the grid is open and the cost is finite; without costs, the same array
    rule: int = FOUR  # FOUR also where diagonals are allowed but none is possible
    columns: Bits | None = None  # `bits` transposed, for jump point search
    cost: NDArray[np.float64] | None = None
    cost_range: tuple[float, float] = (1.0, 1.0)  # bounds on the open cells' costs
    pricing: tuple[float, float] = (math.sqrt(2), 0.0)  # a diagonal's length; the share paid for the cell left
    regions: NDArray[np.int32] | None = None
    index: Index | None = None

    def is_open(self, row: int, col: int) -> bool:
        layout = self.layout
        cell = layout.origin + row * layout.stride + col
        return self.bits.item(cell >> 3) >> (cell & 7) & 1 == 1

    def walls(self, window: Window | None = None) -> Mask:
        return ~self.layout.read(self.bits, window or self.layout.whole)

    def transposed(self, bits: Bits) -> Bits:
        flipped = self.layout.flipped()
        columns = flipped.new_bits()
        kernels.transpose(self.layout.rows_of(bits), flipped.rows_of(columns))
        return columns

    def with_rule(self, rule: int) -> "Terrain":
        if rule == FOUR or (rule == STRICT and not _has_open_square(self.layout.rows_of(self.bits))):
            return self
        return replace(self, rule=rule, columns=self.transposed(self.bits) if self.cost is None else None)


def _has_open_square(rows: Bits) -> bool:
    """Whether some 2 x 2 block is open, as a diagonal step past no corner needs."""
    band = max(BAND_CELLS // 64 // rows.shape[1], 1)
    for top in range(0, len(rows) - 1, band):
        some = rows[top : top + band + 1]
        tall = some[:-1] & some[1:]
        if (tall & tall >> 1).any() or (tall[:, :-1] >> 7 & tall[:, 1:]).any():
            return True
    return False


def pack_grid(grid: NDArray[Any]) -> Terrain:
    layout = Layout(*grid.shape)
    bits = layout.new_bits()
    rows = layout.rows_of(bits)
    band = max(BAND_CELLS // grid.shape[1], 1)
    for top in range(0, len(grid), band):
        cells = grid[top : top + band]
        if cells.dtype.kind in "fc" and np.isnan(cells).any():
            row, col = first_where(np.isnan(cells))
            raise MazeError(f"grid has NaN at {top + row, col}; a cell must be 0 for open or another number for a wall")
        if cells.itemsize != 1:
            cells = cells != 0
        kernels.pack(np.ascontiguousarray(cells).view(np.uint8), rows[top : top + band])
    return Terrain(layout, bits, bits)


def with_cost(terrain: Terrain, cost: NDArray[Any]) -> Terrain:
    layout = terrain.layout
    if cost.shape != layout.shape:
        raise MazeError(f"cost has shape {cost.shape}, but the grid has shape {layout.shape}")
    least, greatest = check_costs(cost, cost.size)
    padded = np.zeros(layout.size)
    plain = layout.plain(padded)
    plain[:] = cost
    bits = terrain.ground.copy()
    if greatest == math.inf:
        bits &= pack_grid(np.isinf(cost)).bits
    if not 0 < greatest <= 256 * least < math.inf:  # walls often hold a 0 or a huge number that no path pays
        paid = cost[layout.read(bits, layout.whole)]
        least, greatest = (float(paid.min()), float(paid.max())) if paid.size else (1.0, 1.0)
    return Terrain(layout, terrain.ground, bits, cost=padded, cost_range=(least, greatest))


def build_terrain(grid: Any, cost: Any, rule: int) -> Terrain:
    """`grid` may be another Terrain, whose walls are then copied."""
    costs = None if cost is None else as_matrix(cost, "cost")
    if isinstance(grid, Terrain):
        ground = grid.ground.copy()
        terrain = Terrain(grid.layout, ground, ground)
    elif grid is not None:
        terrain = pack_grid(as_matrix(grid, "grid"))
    elif costs is not None:
        terrain = pack_grid(np.zeros(costs.shape, bool))
    else:
        raise MazeError("grid is None; give a grid, a cost array, or both")
    return (terrain if costs is None else with_cost(terrain, costs)).with_rule(rule)
