# Straight lines: sight, shortest lines among walls, waypoints, and the way down a continuous field.

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from mazefast._kernels.any_angle cimport corners, shortest_line
from mazefast._kernels.any_angle.beams cimport View, look_around
from mazefast._kernels.base cimport Stack, poll_interrupt, room_for
from mazefast._kernels.general cimport line_descent, string_pulling
from mazefast._kernels.general.line_of_sight cimport is_clear, line_cost
from mazefast._kernels.model cimport CUT, Bitmap, Ends, Grid, begin_search, end_cell, end_place, is_open

import numpy as np


cdef enum:
    WORK_BEFORE_DOUBT = 1 << 14  # a search that has expanded so many corners asks whether its goals are in reach at all


cdef View view_in(Workspace space):
    cdef View view
    memset(&view, 0, sizeof(View))
    view.grid, view.interrupts = &space.grid, &space.scratch.interrupts
    view.beams, view.found = &space.scratch.beams, &space.scratch.frontiers[0]
    return view


cdef class CornerGraph:
    cdef Workspace space
    cdef corners.CornerGraph graph
    cdef View view

    def __cinit__(self, grid_map):
        self.space = Workspace(True)
        self.space.bind(grid_map)
        self.view = view_in(self.space)
        with nogil:
            corners.find_corners(&self.graph, &self.view)
        self.view.corners = Bitmap(self.graph.bits, self.view.grid.bitmap.stride)

    def __dealloc__(self):
        corners.release(&self.graph)

    def search(self, const int32_t[:, ::1] starts, const int32_t[:, ::1] goals, are_connected):
        cdef shortest_line.LineSearch line
        cdef bint is_over
        cdef Stack* bends = &self.space.scratch.frontiers[1]
        cdef int64_t i
        line.graph, line.view, line.scratch, bends.size = &self.graph, &self.view, &self.space.scratch, 0
        line.starts, line.goals = Ends(&starts[0, 0], starts.shape[0]), Ends(&goals[0, 0], goals.shape[0])
        with nogil:
            shortest_line.begin(&line)
            is_over = shortest_line.go_on(&line, WORK_BEFORE_DOUBT)
        if not is_over and (line.best < INFINITY or are_connected()):
            with nogil:
                shortest_line.go_on(&line, INT64_MAX)
        if line.best < INFINITY:
            shortest_line.list_bends(&line, bends)
        cdef double[:, ::1] points = np.empty((bends.size // 2, 2))
        for i in range(bends.size):
            points[points.shape[0] - 1 - i // 2, i & 1] = 0.5 * (bends.data[i] - 1)
        return points.base, line.best


def sees(Workspace space not None, grid_map, const int32_t[:, ::1] cells, const int32_t[:, ::1] others,
         uint8_t[::1] out):
    cdef const Grid* grid = space.bind(grid_map)
    cdef Ends a = Ends(&cells[0, 0], cells.shape[0]), b = Ends(&others[0, 0], others.shape[0])
    cdef int64_t i
    with nogil:
        for i in range(out.shape[0]):
            out[i] = (is_open(grid.bitmap, end_cell(grid, a, i))
                      and is_clear(grid, end_place(grid, a, i), end_place(grid, b, i), CUT))
            poll_interrupt(&space.scratch.interrupts, 1 + (grid.shape[1] + grid.shape[2]) // 16)


def mark_visible(Workspace space not None, grid_map, tuple cell, tuple window, bint walls, uint8_t[:, ::1] seen):
    space.bind(grid_map)
    cdef View view = view_in(space)
    cdef int64_t row = cell[0], col = cell[1]
    view.seen, view.sees_walls = &seen[0, 0], walls
    for axis, span in enumerate(window):
        view.first[axis], view.end[axis] = span.start, span.stop
    with nogil:
        look_around(&view, row, col)


def turning_points(const int32_t[:, ::1] path):
    cdef int32_t[:, ::1] out = np.empty((path.shape[0], path.shape[1]), np.int32)
    cdef int64_t count = string_pulling.list_turns(&path[0, 0], path.shape[0], <int>path.shape[1], &out[0, 0])
    return out.base[:count]


def pull_taut(Workspace space not None, grid_map, int32_t[:, ::1] points, int rule):
    cdef const Grid* grid = space.bind(grid_map)
    cdef int64_t count = points.shape[0]
    with nogil:
        count = string_pulling.pull_taut(grid, &points[0, 0], count, rule,
                                         <double*>room_for(&space.scratch.legs, 8 * count),
                                         &space.scratch.interrupts)
    return count


def cost_along(Workspace space not None, grid_map, const int32_t[:, ::1] points):
    cdef const Grid* grid = space.bind(grid_map)
    cdef Ends way = Ends(&points[0, 0], points.shape[0])
    cdef double total = 0
    cdef int64_t i
    with nogil:
        for i in range(way.count - 1):
            total += line_cost(grid, end_place(grid, way, i), end_place(grid, way, i + 1), CUT)
    return total


def descend_lines(Workspace space not None, grid_map, const double[::1] distances, const int64_t[::1] sources,
                  int64_t cell):
    cdef const Grid* grid = space.bind(grid_map)
    cdef uint8_t* marks = begin_search(&space.scratch, grid.size)
    cdef int64_t i
    space.scratch.touch_limit = 0  # these marks are not listed, so the next search clears them all
    for i in range(sources.shape[0]):
        marks[sources[i]] = line_descent.SOURCE
    space.route.steps.size = 0
    with nogil:
        line_descent.descend(grid, &distances[0], marks, cell, &space.scratch, &space.route.steps)
    cdef int32_t[:, ::1] points = np.empty((space.route.steps.size // (4 * grid.ndim), grid.ndim), np.int32)
    memcpy(&points[0, 0], space.route.steps.data, space.route.steps.size)
    return points.base
