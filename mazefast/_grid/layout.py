"""Where a cell lies in the padded flat arrays that the kernels read. _kernels/bitmap.pxi draws it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .codes import Bits, Mask

MARGIN = 64
Window = tuple[slice, slice]


class Layout:
    __slots__ = ("origin", "shape", "size", "stride")

    def __init__(self, rows: int, cols: int) -> None:
        self.shape = rows, cols
        self.stride = (cols | 7) + 1
        self.origin = MARGIN + self.stride
        self.size = (rows + 2) * self.stride + 3 * MARGIN

    @property
    def whole(self) -> Window:
        return slice(0, self.shape[0]), slice(0, self.shape[1])

    def flipped(self) -> "Layout":
        return Layout(self.shape[1], self.shape[0])

    def flat(self, row: Any, col: Any) -> Any:
        return self.origin + row * self.stride + col

    def plain(self, padded: NDArray[Any]) -> NDArray[Any]:
        """A (rows, cols) view of an array with one item per cell."""
        rows, cols = self.shape
        return padded[self.origin : self.origin + rows * self.stride].reshape(rows, -1)[:, :cols]

    def new_bits(self) -> Bits:
        return np.zeros(self.size // 8, np.uint8)

    def rows_of(self, bits: Bits) -> Bits:
        """A view of a bitmap with one row of bytes per row of cells."""
        rows = self.shape[0]
        return bits[self.origin // 8 : (self.origin + rows * self.stride) // 8].reshape(rows, -1)

    def at(self, bits: Bits, rows: NDArray[Any], cols: NDArray[Any]) -> Mask:
        cells = self.flat(rows.astype(np.int64), cols)
        return np.asarray(bits[cells >> 3] >> (cells & 7) & 1, bool)

    def read(self, bits: Bits, window: Window) -> Mask:
        rows, cols = window
        cells = np.unpackbits(self._bytes_of(bits, rows, cols), axis=1, bitorder="little").view(bool)
        return cells[:, cols.start % 8 :][:, : cols.stop - cols.start]

    def patch(self, bits: Bits, window: Window, values: Mask) -> tuple[Bits, Bits]:
        """The bytes that hold a window, and what they become if it takes these values."""
        rows, cols = window
        packed = self._bytes_of(bits, rows, cols)
        cells = np.unpackbits(packed, axis=1, bitorder="little")
        cells[:, cols.start % 8 :][:, : cols.stop - cols.start] = values
        return packed, np.packbits(cells, axis=1, bitorder="little")

    def _bytes_of(self, bits: Bits, rows: slice, cols: slice) -> Bits:
        return self.rows_of(bits)[rows, cols.start // 8 : (cols.stop + 7) // 8]

    def grown(self, window: Window, by: int) -> Window:
        (rows, cols), (height, width) = window, self.shape
        return (
            slice(max(rows.start - by, 0), min(rows.stop + by, height)),
            slice(max(cols.start - by, 0), min(cols.stop + by, width)),
        )
