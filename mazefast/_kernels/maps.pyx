"""Making bitmaps, and measuring how far cells are from walls."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.bitmap cimport pack_row
from mazefast._kernels.interrupts cimport Interrupts, poll_interrupt

import numpy as np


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


def lower_to_squares(double[:, :, ::1] squared, double spacing, double beyond):
    """The distance transform of Felzenszwalb and Huttenlocher: the lower envelope of a parabola for each source.

    A cell is a square, so the parabolas stand on the borders between cells, each as high as the lower of its two.
    """
    cdef Py_ssize_t count = squared.shape[1], outer, inner, i, top
    cdef double[::1] line = np.full(count + 2, beyond), heights = np.empty(count + 1), begins = np.empty(count + 2)
    cdef int64_t[::1] borders = np.empty(count + 1, np.int64)
    cdef Interrupts interrupts = Interrupts(0, NULL)
    cdef double height, begin = 0, unit = spacing * spacing
    with nogil:
        for outer in range(squared.shape[0]):
            for inner in range(squared.shape[2]):
                for i in range(count):
                    line[i + 1] = squared[outer, i, inner]
                top = -1
                for i in range(count + 1):
                    height = min(line[i], line[i + 1])
                    while top >= 0 and height < INFINITY:
                        begin = 0.5 * ((height - heights[top]) / (unit * (i - borders[top])) + i + borders[top])
                        if begin > begins[top]:
                            break
                        top -= 1
                    if height < INFINITY:
                        top += 1
                        borders[top], heights[top], begins[top] = i, height, begin if top else -INFINITY
                if top < 0:
                    continue
                begins[top + 1], top = INFINITY, 0
                for i in range(count):
                    while begins[top + 1] < i + 0.5:
                        top += 1
                    height = heights[top] + unit * (i + 0.5 - borders[top]) * (i + 0.5 - borders[top])
                    squared[outer, i, inner] = min(line[i + 1], height)
                poll_interrupt(&interrupts, 2 * count)
