"""Cells whose size changes from one part of a map to another, as a raster's do on the Earth."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .codes import Cell, Floats
from .moves import Moves

MEASURED_STEPS = (0, 1), (1, 0), (1, 1), (1, -1)
WHOLE_AXIS = 28  # With this shift, one block holds the longest side that a map may have.


@dataclass(frozen=True, eq=False)
class UnevenCells:
    """The length of each step, which is kept for blocks of cells. In degrees, each row is one block.

    A step is as long as its opposite. Its length is kept at its upper cell, or at its left one if it is level.
    """

    sides: Floats  # for each row and column of blocks, the lengths of MEASURED_STEPS
    shifts: Cell  # a block has 2**shift cells along each axis
    corner: Cell = (0, 0)  # where the map begins, if it is a window of the one that was measured
    tables: dict[Moves, Moves] = field(default_factory=dict)  # shared with those windows

    @property
    def spacing(self) -> tuple[float, float]:
        """A cell's height and width at the middle of the map."""
        width, height = self.sides[len(self.sides) // 2, self.sides.shape[1] // 2, :2].tolist()
        return height, width

    def from_corner(self, corner: Cell) -> "UnevenCells":
        return replace(self, corner=(self.corner[0] + corner[0], self.corner[1] + corner[1]))

    def cut_to(self, rows: range, cols: range) -> "UnevenCells":
        """Return the lengths for a window, with only the blocks that it touches."""
        firsts, lasts = self.block_of(rows[0], max(cols[0], 0)), self.block_of(rows[-1], cols[-1])
        starts = zip((rows[0], max(cols[0], 0)), self.corner, firsts, self.shifts, strict=True)
        corner = tuple(start + corner - (first << shift) for start, corner, first, shift in starts)
        return UnevenCells(self.sides[firsts[0] : lasts[0] + 1, firsts[1] : lasts[1] + 1].copy(), self.shifts, corner)

    def block_of(self, rows: Any, cols: Any) -> tuple[Any, Any]:
        return (rows + self.corner[0]) >> self.shifts[0], (cols + self.corner[1]) >> self.shifts[1]

    def measured(self, moves: Moves) -> Moves:
        """Return the same moves with their lengths in every block. Each step's own `length` is the least of its."""
        if moves not in self.tables:
            lengths = np.stack([self._lengths_of(step.deltas) for step in moves.steps], axis=-1)
            least = lengths.min(axis=(0, 1)).tolist()
            steps = tuple(step._replace(length=length) for step, length in zip(moves.steps, least, strict=True))
            self.tables[moves] = replace(moves, steps=steps, lengths_by_block=lengths)
        return self.tables[moves]

    def _lengths_of(self, deltas: Cell) -> Floats:
        """Return a step's length in each block. A long step is the sum of its parts from each row to the next."""
        down, across = deltas if deltas > (0, 0) else (-deltas[0], -deltas[1])
        if (down, across) in MEASURED_STEPS:
            return self.sides[..., MEASURED_STEPS.index((down, across))]
        if not down:
            return across * self.sides[..., 0]
        _, south, southeast, southwest = np.moveaxis(self.sides**2, -1, 0)
        slope, east = across / down, np.maximum((southeast + southwest) / 2 - south, 0)
        part = np.sqrt(np.maximum(south + slope**2 * east + slope * (southeast - southwest) / 2, 1e-12 * south))
        blocks = np.arange(len(part))
        crossed = np.minimum(blocks + (np.arange(down)[:, None] >> self.shifts[0]), blocks[-1])
        return np.asarray(part[crossed].sum(axis=0))

    def metric_at(self, cell: Cell) -> Floats:
        """Return the matrix M for which a short line `v` near a cell has the squared length `v @ M @ v`."""
        east, south, southeast, southwest = self.sides[self.block_of(*cell)] ** 2
        return np.array([[south, (southeast - southwest) / 4], [(southeast - southwest) / 4, east]])


def is_forward(deltas: Cell) -> bool:
    """Return True if a step's length is kept at the cell that it leaves, and False if at the cell that it enters."""
    return deltas > (0, 0)
