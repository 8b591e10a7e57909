"""What an edit selects: a block of cells, or a few that lie far apart. Either takes time only for its own cells."""

import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._check.arrays import as_any_array
from .._check.cells import parse_cells
from .._errors import MazeError
from .._grid.codes import Bits, Cell, Cells, Mask
from .._grid.layout import Layout, Window, bits_at

Assignment = tuple[NDArray[Any], Any, Any]  # target[index] = values
SPARSE = 64  # a mask with fewer true cells than one in this many is taken as a list


@dataclass
class Block:
    layout: Layout
    index: Window

    def flipped(self) -> "Block":
        return Block(self.layout.flipped(), self.index[::-1])

    def cells_where(self, chosen: Mask) -> Cells:
        return np.argwhere(chosen).astype(np.int32) + np.array([span.start for span in self.index], np.int32)

    def holds(self, cells: Cells) -> Any:
        return np.all(
            [(span.start <= axis) & (axis < span.stop) for span, axis in zip(self.index, cells.T, strict=True)], 0
        )

    def read(self, bits: Bits) -> Mask:
        return self.layout.read(bits, self.index)

    def patch(self, bits: Bits, values: Mask) -> Assignment:
        rows, where = self.layout.rows_of(bits), self.layout.bytes_of(self.index)
        cells = np.unpackbits(rows[where], axis=-1, bitorder="little")
        cells[..., self.index[-1].start % 8 :][..., : values.shape[-1]] = values
        return rows, where, np.packbits(cells, axis=-1, bitorder="little")


@dataclass
class Scatter:
    layout: Layout
    cells: Cells  # all different

    @property
    def index(self) -> tuple[Cells, ...]:
        return tuple(self.cells.T)

    def flipped(self) -> "Scatter":
        return Scatter(self.layout.flipped(), self.cells[:, ::-1])

    def cells_where(self, chosen: Mask) -> Cells:
        return self.cells[chosen]

    def holds(self, cells: Cells) -> Any:
        return np.isin(self.layout.flat(cells), self.layout.flat(self.cells))

    def read(self, bits: Bits) -> Mask:
        return self.layout.at(bits, self.cells)

    def patch(self, bits: Bits, values: Mask) -> Assignment:
        flat = self.layout.flat(self.cells)
        flat = flat[bits_at(bits, flat) != values]
        changed_bytes, owners = np.unique(flat >> 3, return_inverse=True)
        flips = np.bincount(owners, 1 << (flat & 7), len(changed_bytes)).astype(np.uint8)
        return bits, changed_bytes, bits[changed_bytes] ^ flips


Area = Block | Scatter


def select(where: Any, layout: Layout) -> tuple[Area, Any] | None:
    """Return an area that holds the selection, and the selection's index within it; or None if it is empty."""
    ndim = len(layout.shape)
    if isinstance(where, tuple) and len(where) == ndim and any(isinstance(part, slice) for part in where):
        window, within = zip(*map(_span, where, layout.shape), strict=True)
        return (Block(layout, window), within) if all(span.start < span.stop for span in window) else None
    given = as_any_array(where)
    if given.dtype == bool and given.shape == layout.shape and np.count_nonzero(given) * SPARSE >= given.size:
        return Block(layout, layout.whole), given
    # An array of whole numbers in the map's own shape could be meant as a mask; a list of tuples could not.
    if given.dtype != bool and given.shape == layout.shape and not isinstance(where[0], tuple):
        raise MazeError(f"where has {given.dtype} values in the grid's shape; a mask must be of bools")
    cells = parse_cells(where, "where", layout.shape)
    if cells.ndim == 1:
        return Block(layout, tuple(slice(along, along + 1) for along in cells.tolist())), (0,) * ndim
    flat, within = np.unique(layout.flat(cells), return_inverse=True)
    return (Scatter(layout, layout.cells_at(flat)), within) if len(flat) else None


def _span(part: Any, size: int) -> tuple[slice, Any]:
    if isinstance(part, numbers.Integral) and 0 <= int(part) < size:
        return slice(int(part), int(part) + 1), 0
    if isinstance(part, slice):
        given = [value for value in (part.start, part.stop, part.step) if value is not None]
        if part.step != 0 and all(isinstance(value, numbers.Integral) and int(value) >= 0 for value in given):
            start, stop, step = part.indices(size)
            return slice(start, stop), slice(None, None, step)
    raise MazeError(f"{part!r} does not select from 0 to {size - 1}; indices are whole, and negative ones do not wrap")


def first_cell(area: Area, chosen: Mask) -> Cell:
    return tuple(area.cells_where(chosen)[0].tolist())
