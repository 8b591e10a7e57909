"""Passes over plain arrays: to and from bitmaps, how far cells are from walls, and the way downhill."""

from cpython.buffer cimport PyBuffer_Release
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from mazefast._kernels.bitmap cimport pack_row
from mazefast._kernels.heights cimport height_at, open_heights
from mazefast._kernels.interrupts cimport Interrupts, poll_interrupt
from mazefast._kernels.memory cimport Buffer, Stack, append, push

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


def unpack_walls(const uint8_t[:, ::1] bits, int64_t origin, int64_t stride, uint8_t[:, :, ::1] walls):
    cdef uint8_t[256][8] eights
    cdef int64_t i, row, col, cols = walls.shape[2]
    cdef const uint8_t* line
    for i in range(256):
        for col in range(8):
            eights[i][col] = ~i >> col & 1
    with nogil:
        for i in range(walls.shape[0]):
            for row in range(walls.shape[1]):
                line = &bits[i, (origin + row * stride) >> 3]
                for col in range(cols >> 3):
                    memcpy(&walls[i, row, 8 * col], eights[line[col]], 8)
                for col in range(cols & ~7, cols):
                    walls[i, row, col] = eights[line[cols >> 3]][col & 7]


def climb_down(heights, int64_t row, int64_t col, tuple offsets, double diagonal=100):
    cdef Buffer path = Buffer(NULL, 0, 0)
    cdef Stack table = Stack(NULL, 0, 0)
    cdef int32_t[2] best = [<int32_t>row, <int32_t>col]
    cdef int64_t i, y, x
    cdef double here = 0, lowest = -1, height
    cdef Py_buffer view
    open_heights(heights, &view, 0)
    try:
        for y, x in offsets:
            push(&table, y)
            push(&table, x)
        while lowest < here:
            append(&path, best, 8)
            row, col = best[0], best[1]
            here = lowest = height_at(&view, row, col)
            for i in range(table.size // 2):
                y, x = row + table.data[2 * i], col + table.data[2 * i + 1]
                if 0 <= y < view.shape[0] and 0 <= x < view.shape[1]:
                    height = height_at(&view, y, x)
                    if diagonal != 100 and y != row and x != col:
                        height = here - (here - height) * 100 / diagonal
                    if height < lowest:
                        best[0], best[1], lowest = <int32_t>y, <int32_t>x, height
        return np.ndarray((path.size // 8, 2), np.int32, bytearray((<char*>path.data)[:path.size]))
    finally:
        free(path.data)
        free(table.data)
        PyBuffer_Release(&view)
