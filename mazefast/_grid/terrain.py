"""The map as the kernels read it."""

from dataclasses import dataclass
from operator import mul

import numpy as np
from numpy.typing import NDArray

from .codes import Bits, Cell, Mask
from .costs import ENTERED_CELL, Costs
from .index import Index
from .layout import Layout, Window
from .moves import FOUR, Moves


@dataclass(frozen=True, slots=True)
class Rules:
    """How the user said that a traveler moves and pays."""

    corners: int = FOUR
    pricing: int = ENTERED_CELL
    diagonal_length: float | None = None  # where another library's is not Euclidean


@dataclass(slots=True, eq=False)
class Terrain:
    """Its fields never change. An edit writes into the arrays and makes a new Terrain, which tells a work space so."""

    layout: Layout
    ground: Bits  # set where the grid is open
    bits: Bits  # set where the grid is open and the cost is finite; without costs, the same array
    rules: Rules
    moves: Moves  # with no diagonals if the rules allow some but the walls leave room for none
    columns: Bits | None = None  # `bits` transposed, for jump point search
    costs: Costs | None = None
    regions: NDArray[np.int32] | None = None  # padded
    index: Index | None = None
    version: int = 0  # each edit raises it

    def is_open(self, cell: Cell) -> bool:
        flat: int = self.layout.origin + sum(map(mul, cell, self.layout.strides))
        return self.bits.item(flat >> 3) >> (flat & 7) & 1 == 1

    def walls(self, window: Window | None = None) -> Mask:
        return ~self.layout.read(self.bits, window or self.layout.whole)
