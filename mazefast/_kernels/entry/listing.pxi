# Every path, some at a time. Cells are flat indices here.

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free

from mazefast._kernels.base cimport append, zeroed
from mazefast._kernels.general cimport simple_paths

import numpy as np


cdef class PathLister:
    cdef Workspace space
    cdef simple_paths.Walk walk
    cdef bytes order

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
        free(self.walk.marks)
        free(self.walk.choices.data)
        free(self.walk.trail.data)
        free(self.walk.freed.data)

    def take(self, int64_t enough):
        cdef simple_paths.Choice last
        cdef const simple_paths.Level* trail
        cdef int64_t i, length, used = 0
        cdef int64_t[::1] cells = np.empty(2 * enough, np.int64)
        stops, costs = [], []
        while used < enough:
            with nogil:
                if not simple_paths.next_path(&self.walk, &last):
                    break
            trail, length = <simple_paths.Level*>self.walk.trail.data, self.walk.trail.size // sizeof(trail[0])
            if used + length >= cells.shape[0]:
                cells = np.resize(cells, used + length + 1)
            for i in range(length):
                cells[used + i] = trail[i].cell
            cells[used + length] = last.cell
            used += length + 1
            stops.append(used)
            costs.append(last.cost)
        return np.asarray(cells)[:used], stops, costs
