# Passes over ordinary arrays: to and from bitmaps, how far cells are from walls, and the way downhill.

from cpython.buffer cimport PyBuffer_Release
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from mazefast._kernels.base cimport Buffer, Interrupts, Stack, append, height_at, open_heights, poll_interrupt, push
from mazefast._kernels.model cimport pack_row, transpose_bits

import numpy as np


def pack(const uint8_t[:, ::1] grid, uint8_t[:, ::1] bits):
    cdef Py_ssize_t row
    with nogil:
        for row in range(grid.shape[0]):
            pack_row(&grid[row, 0], grid.shape[1], &bits[row, 0])


def transpose(const uint8_t[:, ::1] source, uint8_t[:, ::1] target):
    with nogil:
        transpose_bits(&source[0, 0], source.strides[0], source.shape[0], &target[0, 0], target.strides[0],
                       target.shape[0])


def edt_1d(double[:, :, ::1] squared, double spacing, double beyond):
    """Apply the distance transform of Felzenszwalb and Huttenlocher along the middle axis of `squared`, in place.

    It takes the lower envelope of a parabola for each source. A cell is a square, so the parabolas stand on the borders
    between cells, each as high as the lower of its two cells.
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


def mark_paths(uint8_t[:, :, ::1] cell_states, const int32_t[:, ::1] starts, const int64_t[::1] lengths,
               const uint8_t[::1] steps, const int64_t[::1] offsets, uint8_t mark):
    cdef int64_t i, read = 0, _
    cdef uint8_t* cell
    with nogil:
        for i in range(lengths.shape[0]):
            if lengths[i]:
                cell = &cell_states[i, starts[i, 0], starts[i, 1]]
                cell[0] = mark
                for _ in range(lengths[i] - 1):
                    cell += offsets[steps[read]]
                    cell[0], read = mark, read + 1
