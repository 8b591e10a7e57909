"""Where a cell lies in the padded flat arrays that the kernels read.

    margin | rows of walls | row 0, walls | row 1, walls | ... | rows of walls | margin
                             ^ origin       ^ origin + strides[-2]

Each axis is padded with as many walls as a move can reach, so no kernel tests a bound. A row is a whole number of bytes
of the bitmap, and the margins let a 64-bit load start or end at any cell.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .codes import Bits, Cell, Cells, Mask

MARGIN = 64
Window = tuple[slice, ...]


class Layout:
    __slots__ = ("origin", "reach", "shape", "size", "strides")

    def __init__(self, shape: Cell, reach: int = 1) -> None:
        self.shape, self.reach = shape, reach
        row = (shape[-1] + reach - 1 | 7) + 1
        self.strides: Cell = (row, 1) if len(shape) == 2 else ((shape[1] + reach) * row, row, 1)
        padding = reach * sum(self.strides[:-1])
        self.origin = MARGIN + padding
        self.size = shape[0] * self.strides[0] + 2 * padding + 3 * MARGIN

    @property
    def whole(self) -> Window:
        return tuple(slice(0, side) for side in self.shape)

    def flipped(self) -> "Layout":
        return Layout(self.shape[::-1])

    def flat(self, cells: Any) -> NDArray[np.int64]:
        """Return the flat index of a cell, or of each cell in an array that has one cell per row."""
        return np.asarray(np.asarray(cells, np.int64) @ self.strides + self.origin)

    def cells_at(self, flat: Any) -> Cells:
        rest, axes = np.asarray(flat, np.int64) - self.origin, []
        for stride in self.strides:
            along, rest = np.divmod(rest, stride)
            axes.append(along)
        return np.stack(axes, axis=-1).astype(np.int32)

    def unpadded(self, padded: NDArray[Any]) -> NDArray[Any]:
        """Return a view, in the map's shape, of a padded array with one item per cell."""
        return self._rows(padded, 1)[..., : self.shape[-1]]

    def new_bits(self) -> Bits:
        return np.zeros(self.size // 8, np.uint8)

    def rows_of(self, bits: Bits) -> Bits:
        """Return a view of a bitmap with one row of bytes per row of cells."""
        return self._rows(bits, 8)

    def _rows(self, padded: NDArray[Any], cells_per_item: int) -> NDArray[Any]:
        body = padded[self.origin // cells_per_item : (self.origin + self.shape[0] * self.strides[0]) // cells_per_item]
        if len(self.shape) == 2:
            return body.reshape(self.shape[0], -1)
        return body.reshape(self.shape[0], self.shape[1] + self.reach, -1)[:, : self.shape[1]]

    def at(self, bits: Bits, cells: Any) -> Mask:
        return bits_at(bits, self.flat(cells))

    def read(self, bits: Bits, window: Window) -> Mask:
        cols = window[-1]
        cells = np.unpackbits(self.rows_of(bits)[self.bytes_of(window)], axis=-1, bitorder="little").view(bool)
        return cells[..., cols.start % 8 :][..., : cols.stop - cols.start]

    @staticmethod
    def bytes_of(window: Window) -> Window:
        return (*window[:-1], slice(window[-1].start // 8, (window[-1].stop + 7) // 8))

    def dilated(self, window: Window, by: int) -> Window:
        spans = zip(window, self.shape, strict=True)
        return tuple(slice(max(span.start - by, 0), min(span.stop + by, side)) for span, side in spans)


def bits_at(bits: Bits, flat: NDArray[np.int64]) -> Mask:
    return np.asarray(bits[flat >> 3] >> (flat & 7) & 1, bool)
