# Every path, some at a time. The ends are flat indices.

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from mazefast._kernels.base cimport Buffer, append, zeroed
from mazefast._kernels.general cimport simple_paths

import numpy as np


cdef class PathLister:
    cdef Workspace space
    cdef simple_paths.Walk walk
    cdef bytes order
    cdef Buffer cells, lasts

    def __cinit__(self, grid_map, const int64_t[::1] starts, const int64_t[::1] goals, bytes order):
        cdef simple_paths.Choice choice
        cdef int64_t i
        self.space, self.order = Workspace(False), order
        self.walk.grid, self.walk.order = self.space.bind(grid_map), <const uint8_t*><const char*>order
        self.walk.marks, self.walk.interrupts = <uint8_t*>zeroed(self.walk.grid.size), &self.space.scratch.interrupts
        for i in range(goals.shape[0]):
            self.walk.marks[goals[i]] = simple_paths.GOAL
        for i in reversed(range(starts.shape[0])):
            choice.cell, choice.cost = starts[i], 0
            append(&self.walk.choices, &choice, sizeof(choice))

    def __dealloc__(self):
        free(self.cells.data)
        free(self.lasts.data)
        free(self.walk.marks)
        free(self.walk.places.data)
        free(self.walk.choices.data)
        free(self.walk.trail.data)
        free(self.walk.freed.data)

    def take(self, int64_t enough, version, start, goal):
        cdef simple_paths.Choice last
        cdef int64_t i, first = 0, ndim = self.walk.grid.ndim
        cdef Answer each
        self.cells.size = self.lasts.size = 0
        with nogil:
            while self.cells.size < 4 * ndim * enough and simple_paths.next_path(&self.walk, &last):
                simple_paths.write_path(&self.walk, last.cell, &self.cells)
                last.cell = self.cells.size // (4 * ndim)  # It now says where the path stops.
                append(&self.lasts, &last, sizeof(last))
        answers = []
        if self.cells.size:
            cells = np.array(<int32_t[:self.cells.size // 4]><int32_t*>self.cells.data).reshape(-1, ndim)
            for i in range(self.lasts.size // <int64_t>sizeof(last)):
                last = (<simple_paths.Choice*>self.lasts.data)[i]
                each = Answer.__new__(Answer)
                each.found, each.path, each.cost, each.method = True, cells[first:last.cell], last.cost, "dfs"
                each.version, each.start, each.goal, first = version, start, goal, last.cell
                answers.append(each)
        return answers
