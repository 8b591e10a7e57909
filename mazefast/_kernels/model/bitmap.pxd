# The map is one bit per cell, set where the cell is open: four million cells fit a level-2 cache.
# _grid/layout.py draws the layout. It is padded with walls, so no kernel tests a bound.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.base cimport load_word, store_word, zero_bytes


cdef enum:
    MARGIN = 64  # as in _grid/layout.py
    SCAN = 56    # the cells that one load is sure to hold, wherever in a byte it starts

cdef struct Bitmap:
    const uint8_t* bits
    int64_t stride  # cells from one row to the next, a multiple of 8


cdef inline uint64_t scan_mask() noexcept nogil:
    return (<uint64_t>1 << SCAN) - 1


cdef inline int64_t stride_for(int64_t cols) noexcept nogil:
    return (cols | 7) + 1


cdef inline int64_t size_for(int64_t rows, int64_t cols) noexcept nogil:
    return (rows + 2) * stride_for(cols) + 3 * MARGIN


cdef inline bint is_open(Bitmap bitmap, int64_t cell) noexcept nogil:
    return bitmap.bits[cell >> 3] >> (cell & 7) & 1


cdef inline uint64_t cells_from(Bitmap bitmap, int64_t cell, int rows_down) noexcept nogil:
    """Return the bits of at least 57 cells going east from `cell`, the first in bit 0."""
    return load_word(bitmap.bits + (cell >> 3) + rows_down * (bitmap.stride >> 3)) >> (cell & 7)


cdef inline uint64_t cells_until(Bitmap bitmap, int64_t cell, int rows_down) noexcept nogil:
    """Return the bits of at least 57 cells going west from `cell`, the first in bit 63."""
    return load_word(bitmap.bits + (cell >> 3) + rows_down * (bitmap.stride >> 3) - 7) << (~cell & 7)


cdef inline unsigned neighborhood(Bitmap bitmap, int64_t cell) noexcept nogil:
    """Return the bits of the 3 x 3 cells around `cell`, in reading order from bit 0."""
    return <unsigned>((cells_from(bitmap, cell - 1, -1) & 7) | (cells_from(bitmap, cell - 1, 0) & 7) << 3
                      | (cells_from(bitmap, cell - 1, 1) & 7) << 6)


cdef inline void pack_row(const uint8_t* cells, int64_t cols, uint8_t* bits) noexcept nogil:
    """Set a bit for each zero byte."""
    cdef int64_t block, col
    cdef unsigned sixteen
    for block in range(cols >> 6):
        store_word(bits + 8 * block, zero_bytes(cells + 64 * block) | zero_bytes(cells + 64 * block + 16) << 16
                   | <uint64_t>(zero_bytes(cells + 64 * block + 32) | zero_bytes(cells + 64 * block + 48) << 16) << 32)
    for block in range(cols >> 6 << 2, cols >> 4):
        sixteen = zero_bytes(cells + 16 * block)
        bits[2 * block], bits[2 * block + 1] = sixteen & 255, sixteen >> 8
    sixteen = 0
    if cols >= 16:  # the last sixteen, less those that are done
        sixteen = zero_bytes(cells + cols - 16) >> (16 - (cols & 15))
    if cols < 16:
        for col in range(cols):
            sixteen |= <unsigned>(cells[col] == 0) << col
    bits[cols >> 4 << 1] = sixteen & 255
    if cols & 8:
        bits[cols >> 3] = sixteen >> 8


cdef inline uint64_t swap_bits(uint64_t word, uint64_t mask, int shift) noexcept nogil:
    cdef uint64_t differing = (word ^ word >> shift) & mask
    return word ^ differing ^ differing << shift


cdef inline void transpose_bits(const uint8_t* source, int64_t source_pitch, int64_t rows, uint8_t* target,
                                int64_t target_pitch, int64_t cols) noexcept nogil:
    """Write the transpose of a bitmap to `target`. A pitch is the number of bytes from one row to the next."""
    cdef int64_t band, byte, k
    cdef uint64_t tile
    for band in range((rows + 7) // 8):
        for byte in range((cols + 7) // 8):
            tile = 0
            for k in range(min(8, rows - 8 * band)):
                tile |= <uint64_t>source[(8 * band + k) * source_pitch + byte] << 8 * k
            # Mirror the 8 x 8 tile by swapping the off-diagonal quarters of its 2 x 2, 4 x 4 and 8 x 8 blocks.
            tile = swap_bits(tile, 0x00AA00AA00AA00AAULL, 7)
            tile = swap_bits(tile, 0x0000CCCC0000CCCCULL, 14)
            tile = swap_bits(tile, 0x00000000F0F0F0F0ULL, 28)
            for k in range(min(8, cols - 8 * byte)):
                target[(8 * byte + k) * target_pitch + band] = tile >> 8 * k & 255
