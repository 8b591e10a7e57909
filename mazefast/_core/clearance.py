"""Straight-line distances to walls and to open cells."""

import numpy as np

from .._errors import MazeError
from .._grid.codes import Cell, Mask
from .._grid.terrain import Terrain


def nearest_open(terrain: Terrain, cell: Cell) -> Cell:
    """Look in ever larger boxes, until the best find is no farther than the box's edge."""
    row, col = cell
    reach = 0
    while True:
        window = terrain.layout.grown((slice(row, row + 1), slice(col, col + 1)), reach)
        rows, cols = np.nonzero(~terrain.walls(window))
        rows, cols = rows + window[0].start, cols + window[1].start
        everywhere = window == terrain.layout.whole
        if len(rows):
            squares = (rows - row) ** 2 + (cols - col) ** 2
            best = squares.argmin()
            if everywhere or squares[best] <= reach**2:
                return int(rows[best]), int(cols[best])
        elif everywhere:
            raise MazeError("the maze has no open cell")
        reach = 2 * reach + 1


def inflate(walls: Mask, radius: float) -> Mask:
    """Block each cell whose center is nearer than `radius` to a wall cell's square, or to the grid's edge."""
    if radius > min(walls.shape) / 2:
        return np.ones_like(walls)
    gaps = np.maximum(np.arange(int(radius + 1.5)) - 0.5, 0)  # from a center to the square this many cells along
    limit = radius**2 * (1 - 1e-12)  # a disc that just touches a wall fits
    blocked = np.pad(walls, 1, constant_values=True)
    source, widened, width = blocked.copy(), blocked.copy(), 0
    for rows in reversed(range(len(gaps))):  # the disc's rows from its tip inward, each at least as wide as the last
        if gaps[rows] ** 2 >= limit:
            continue
        while width + 1 < len(gaps) and gaps[rows] ** 2 + gaps[width + 1] ** 2 < limit:
            width += 1
            widened[:, width:] |= source[:, :-width]
            widened[:, :-width] |= source[:, width:]
        blocked[rows:] |= widened[: len(blocked) - rows]
        blocked[: len(blocked) - rows] |= widened[rows:]
    return blocked[1:-1, 1:-1]
