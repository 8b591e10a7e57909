# The map is one bit per cell, set where the cell is open: four million cells fit a level-2 cache.
# _grid/layout.py draws the layout. It is padded with walls, so no kernel tests a bound.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.portable cimport load_word, zero_bytes


cdef struct Bitmap:
    const uint8_t* bits
    int64_t stride  # cells from one row to the next, a multiple of 8


cdef inline bint is_open(Bitmap bitmap, int64_t cell) noexcept nogil:
    return bitmap.bits[cell >> 3] >> (cell & 7) & 1


cdef inline uint64_t cells_from(Bitmap bitmap, int64_t cell, int rows_down) noexcept nogil:
    """A run of at least 57 cells eastward, the first in bit 0."""
    return load_word(bitmap.bits + (cell >> 3) + rows_down * (bitmap.stride >> 3)) >> (cell & 7)


cdef inline uint64_t cells_until(Bitmap bitmap, int64_t cell, int rows_down) noexcept nogil:
    """A run of at least 57 cells westward, the first in bit 63."""
    return load_word(bitmap.bits + (cell >> 3) + rows_down * (bitmap.stride >> 3) - 7) << (~cell & 7)


cdef inline unsigned neighborhood(Bitmap bitmap, int64_t cell) noexcept nogil:
    """The 3 x 3 cells around this one, in reading order from bit 0."""
    return <unsigned>((cells_from(bitmap, cell - 1, -1) & 7) | (cells_from(bitmap, cell - 1, 0) & 7) << 3
                      | (cells_from(bitmap, cell - 1, 1) & 7) << 6)


cdef inline void pack_row(const uint8_t* cells, int64_t cols, uint8_t* bits) noexcept nogil:
    """Set a bit for each zero byte."""
    cdef int64_t block, col
    cdef unsigned sixteen
    for block in range(cols >> 4):
        sixteen = zero_bytes(cells + 16 * block)
        bits[2 * block], bits[2 * block + 1] = sixteen & 255, sixteen >> 8
    sixteen = 0
    if cols >= 16:  # the last sixteen, less those that are done
        sixteen = zero_bytes(cells + cols - 16) >> (16 - (cols & 15))
    for col in range(cols if cols < 16 else 0):
        sixteen |= <unsigned>(cells[col] == 0) << col
    bits[cols >> 4 << 1] = sixteen & 255
    if cols & 8:
        bits[cols >> 3] = sixteen >> 8
