"""Building a terrain from a user's arrays."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._backend import kernels
from .._errors import MazeError
from .._grid.codes import Bits
from .._grid.costs import Costs
from .._grid.layout import Layout
from .._grid.moves import FOUR, STRICT, Moves, square_moves
from .._grid.terrain import Rules, Terrain
from .checks import as_matrix, check_costs, first_where

BAND_CELLS = 1 << 22  # a grid is converted in bands, so that no temporary is as large as it is
MOST_CORNERS = 8_000_000  # past this, about 2 GB while building, `prepare` makes no index
INDEX_WORK = 300_000_000  # past this, a few seconds, it leaves the rest of the hierarchy uncontracted


def build_terrain(grid: Any, cost: Any, rules: Rules) -> Terrain:
    """`grid` may be another Terrain, whose walls are then copied."""
    values = None if cost is None else as_matrix(cost, "cost")
    if isinstance(grid, Terrain):
        layout, ground = grid.layout, grid.ground.copy()
    else:
        if grid is None and values is None:
            raise MazeError("grid is None; give a grid, a cost array, or both")
        cells = np.zeros(np.shape(values), bool) if grid is None else as_matrix(grid, "grid")
        layout = Layout(cells.shape)
        ground = pack_grid(cells, layout)
    return terrain_on(layout, ground, values, rules)


def terrain_on(layout: Layout, ground: Bits, cost: NDArray[Any] | None, rules: Rules) -> Terrain:
    bits, costs = (ground, None) if cost is None else priced(layout, ground, cost, rules)
    no_room = rules.corners == STRICT and not _has_open_square(layout.rows_of(bits))
    moves = moves_of(replace(rules, corners=FOUR) if no_room else rules)
    return Terrain(layout, ground, bits, rules, moves, columns_of(layout, bits, moves, costs), costs)


def moves_of(rules: Rules) -> Moves:
    return square_moves(rules.corners, diagonal_length=rules.diagonal_length)


def columns_of(layout: Layout, bits: Bits, moves: Moves, costs: Costs | None) -> Bits | None:
    """The transposed bitmap, if jump point search could use it."""
    if moves.rule <= FOUR or costs is not None or not moves.isotropic:
        return None
    flipped = layout.flipped()
    columns = flipped.new_bits()
    kernels.transpose(layout.rows_of(bits), flipped.rows_of(columns))
    return columns


def _has_open_square(rows: Bits) -> bool:
    """Whether some 2 x 2 block is open, as a diagonal step past no corner needs."""
    band = max(BAND_CELLS // 64 // rows.shape[1], 1)
    for top in range(0, len(rows) - 1, band):
        some = rows[top : top + band + 1]
        tall = some[:-1] & some[1:]
        if (tall & tall >> 1).any() or (tall[:, :-1] >> 7 & tall[:, 1:]).any():
            return True
    return False


def pack_grid(grid: NDArray[Any], layout: Layout) -> Bits:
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
    return bits


def priced(layout: Layout, ground: Bits, cost: NDArray[Any], rules: Rules) -> tuple[Bits, Costs]:
    """The cells that are open at a finite cost, and the costs."""
    if cost.shape != layout.shape:
        raise MazeError(f"cost has shape {cost.shape}, but the grid has shape {layout.shape}")
    least, greatest = check_costs(cost, cost.size)
    plane = np.zeros(layout.size)
    layout.plain(plane)[:] = cost
    bits = ground.copy()
    if greatest == math.inf:
        bits &= pack_grid(np.isinf(cost), layout)
    if not 0 < greatest <= 256 * least < math.inf:  # walls often hold a 0 or a huge number that no path pays
        paid = cost[layout.read(bits, layout.whole)]
        least, greatest = (float(paid.min()), float(paid.max())) if paid.size else (1.0, 1.0)
    return bits, Costs(plane, rules.pricing, least, greatest)


def regions_of(terrain: Terrain) -> NDArray[np.int32]:
    if terrain.regions is not None:
        return terrain.regions
    labels = np.zeros(terrain.layout.size, np.int32)
    kernels.label_regions(terrain, labels)
    return labels


def prepared(terrain: Terrain) -> Terrain:
    if terrain.regions is not None and (terrain.index is not None or terrain.costs is not None):
        return terrain
    return replace(terrain, index=kernels.build_index(terrain, MOST_CORNERS, INDEX_WORK), regions=regions_of(terrain))
