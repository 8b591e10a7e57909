"""The map as the kernels read it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .codes import Bits, Cell, Mask
from .costs import Costs
from .index import Index, Landmarks
from .layout import Layout, Window
from .movement import Movement
from .moves import Moves
from .seams import Seams

RECENT_EDITS = 16


@dataclass(slots=True, eq=False)
class History:
    """A link from one version of the map to the edit that follows it.

    Once the map has been edited, only the distance fields of that version keep the link alive.
    """

    undo: Callable[[Bits], None] | None = None  # reverts the edit, on a copy of the next version's bitmap
    next: "History | None" = None


class Inflation(NamedTuple):
    """What an inflated map remembers of the one that it was made from."""

    real_walls: Bits  # each row packed by `np.packbits`
    size: int  # of a square unit, or 1 for a disc

    def walls(self, window: Window) -> Mask:
        cols = window[-1]
        rows = np.unpackbits(self.real_walls[Layout.bytes_of(window)], axis=-1).view(bool)
        return rows[..., cols.start % 8 :][..., : cols.stop - cols.start]


@dataclass(slots=True, eq=False)
class GridMap:
    """One version of a map. An edit writes into its arrays and makes a new GridMap, so work spaces notice the edit."""

    layout: Layout
    open_bits: Bits  # set where the grid is open
    passable_bits: Bits  # set where the grid is open and the cost is finite; without costs, the same array
    movement: Movement
    moves: Moves  # with no diagonals if the rules allow some but the walls leave room for none
    columns: Bits | None = None  # `passable_bits` transposed, for jump point search
    costs: Costs | None = None
    seams: Seams | None = None
    regions: NDArray[np.int32] | None = None  # padded
    index: Index | None = None
    landmarks: Landmarks | None = None
    is_raster: bool = False  # then a wall may be no data, as errors say
    version: int = 0  # goes up by one with each edit
    history: History = field(default_factory=History)
    recent: tuple[Sequence[int], ...] = ()  # the flat cells that each of the last few edits changed
    inflation: Inflation | None = None

    def edits_since(self, version: int) -> tuple[Sequence[int], ...] | None:
        """Return the cells that each edit after a version changed, or None if they were too many to keep."""
        count = self.version - version
        return self.recent[len(self.recent) - count :] if 0 <= count <= len(self.recent) else None

    def edited(
        self,
        changed: Sequence[int] | None,
        moves: Moves,
        columns: Bits | None,
        costs: Costs | None,
        landmarks: Landmarks | None,
    ) -> "GridMap":
        """Return the next version, on the same bitmaps. It has no regions and no index."""
        return GridMap(
            self.layout,
            self.open_bits,
            self.passable_bits,
            self.movement,
            moves,
            columns,
            costs,
            self.seams,
            None,
            None,
            landmarks,
            self.is_raster,
            self.version + 1,
            History(),
            () if changed is None else (*self.recent[1 - RECENT_EDITS :], changed),
            self.inflation,
        )

    def is_open(self, cell: Cell) -> bool:
        flat: int = self.layout.origin + sum(map(mul, cell, self.layout.strides))
        return self.passable_bits.item(flat >> 3) >> (flat & 7) & 1 == 1

    def walls(self, window: Window | None = None) -> Mask:
        return ~self.layout.read(self.passable_bits, window or self.layout.whole)
