"""Making bitmaps."""

from libc.stdint cimport uint64_t, uint8_t

from mazefast._kernels.bitmap cimport pack_row


def pack(const uint8_t[:, ::1] grid, uint8_t[:, ::1] bits):
    cdef Py_ssize_t row
    with nogil:
        for row in range(grid.shape[0]):
            pack_row(&grid[row, 0], grid.shape[1], &bits[row, 0])


cdef inline uint64_t swap_bits(uint64_t word, uint64_t mask, int shift) noexcept nogil:
    cdef uint64_t differing = (word ^ word >> shift) & mask
    return word ^ differing ^ differing << shift


def transpose(const uint8_t[:, ::1] source, uint8_t[:, ::1] target):
    cdef Py_ssize_t band, byte, k
    cdef uint64_t tile
    with nogil:
        for band in range((source.shape[0] + 7) // 8):
            for byte in range((target.shape[0] + 7) // 8):
                tile = 0
                for k in range(min(8, source.shape[0] - 8 * band)):
                    tile |= <uint64_t>source[8 * band + k, byte] << 8 * k
                # Mirror the 8 x 8 tile by swapping the off-diagonal quarters of its 2 x 2, 4 x 4 and 8 x 8 blocks.
                tile = swap_bits(tile, 0x00AA00AA00AA00AAULL, 7)
                tile = swap_bits(tile, 0x0000CCCC0000CCCCULL, 14)
                tile = swap_bits(tile, 0x00000000F0F0F0F0ULL, 28)
                for k in range(min(8, target.shape[0] - 8 * byte)):
                    target[8 * byte + k, band] = tile >> 8 * k & 255
