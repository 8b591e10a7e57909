"""A user's grid as a bitmap."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazefast._backend import kernels

from .._check.arrays import first_where
from .._errors import MazeError
from .._grid.codes import Bits
from .._grid.layout import Layout

BAND_BYTES = 1 << 19  # a grid is converted in bands, so that its temporaries stay in the cache


def bands(grid: NDArray[Any]) -> Iterator[slice]:
    height = max(BAND_BYTES * len(grid) // grid.nbytes, 1)
    return (slice(top, min(top + height, len(grid))) for top in range(0, len(grid), height))


def pack_grid(grid: NDArray[Any], layout: Layout) -> Bits:
    """Return a padded bitmap whose bits are set where the grid is 0."""
    bits = layout.new_bits()
    if grid.ndim == 2 and min(grid.shape) >= 64 and abs(grid.strides[0]) < abs(grid.strides[1]):
        columns = np.zeros((grid.shape[1], grid.shape[0] // 8 + 1), np.uint8)  # bits are cheaper to transpose
        _pack(grid.T, columns, grid)
        kernels.transpose(columns, layout.rows_of(bits))
    else:
        for cells, rows in (
            zip(grid, layout.rows_of(bits), strict=True) if grid.ndim == 3 else [(grid, layout.rows_of(bits))]
        ):
            _pack(cells, rows, grid)
    return bits


def _pack(cells: NDArray[Any], rows: Bits, grid: NDArray[Any]) -> None:
    for band in bands(cells):
        some = cells[band]
        if some.dtype.kind in "fc" and np.isnan(some).any():
            position = first_where(np.isnan(grid))
            raise MazeError(f"grid has NaN at {position}; a cell must be 0 for open or another number for a wall")
        kernels.pack(np.ascontiguousarray(some if some.itemsize == 1 else some != 0).view(np.uint8), rows[band])


def all_open(layout: Layout) -> Bits:
    bits = layout.new_bits()
    row = np.packbits(np.ones(layout.shape[-1], bool), bitorder="little")
    layout.rows_of(bits)[..., : len(row)] = row
    return bits


def transposed(layout: Layout, bits: Bits) -> Bits:
    flipped = layout.flipped()
    columns = flipped.new_bits()
    kernels.transpose(layout.rows_of(bits), flipped.rows_of(columns))
    return columns


def has_open_square(rows: Bits) -> bool:
    """Return True if some 2 x 2 block is open. A diagonal step that cuts no corner needs such a block."""
    for band in bands(rows):
        some = rows[band.start : band.stop + 1]
        tall = some[:-1] & some[1:]
        if (tall & tall >> 1).any() or (tall[:, :-1] >> 7 & tall[:, 1:]).any():
            return True
    return False
