"""Searches on plain arrays: stacks of maps, and the small maps of other libraries' calls."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_FORMAT, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset, strncpy

from mazefast._kernels.bitmap cimport is_open
from mazefast._kernels.costs cimport FLOAT32, FLOAT64, INT32, UINT8, UINT16, UNIT, Costs
from mazefast._kernels.fields cimport fill_field
from mazefast._kernels.filling cimport Filling, Source, begin_filling, cells_in, end_filling, fill, start_of_line
from mazefast._kernels.general.descent cimport mark_cells
from mazefast._kernels.grid cimport Grid
from mazefast._kernels.heights cimport height_at, open_heights, set_height
from mazefast._kernels.interrupts cimport poll_interrupt
from mazefast._kernels.marks cimport END_POINT
from mazefast._kernels.memory cimport Buffer, append, zeroed
from mazefast._kernels.queries cimport answer_by_auto
from mazefast._kernels.query cimport Ends, Query, end_cell, plain_query
from mazefast._kernels.route cimport Route, route_cost
from mazefast._kernels.workspace cimport Workspace, path_array

import numpy as np


cdef struct Answers:  # for a stack
    double* costs
    int64_t* lengths
    char* names       # eight bytes each
    uint8_t* bits
    Buffer steps      # of every route, end to end
    bint keeps_steps


cdef int cost_type(const Py_buffer* view) except -1:
    cdef char letter = view.format[0]
    if letter == b"f" or letter == b"d":
        return FLOAT32 if letter == b"f" else FLOAT64
    if letter == b"B" or letter == b"?" or letter == b"H":
        return UINT16 if letter == b"H" else UINT8
    if view.itemsize == 4 and (letter == b"i" or letter == b"l"):
        return INT32
    raise TypeError("the costs are not of a type that the kernels read")


cdef class Blank:
    """A map's shape and moves, without its cells. It never changes, so threads may share it."""

    cdef Workspace full, straight
    cdef int pricing

    def __cinit__(self, full, straight):
        self.full, self.straight, self.pricing = Workspace(False), Workspace(False), full.rules.pricing
        self.full.bind(full)
        self.straight.bind(straight)

    cdef int open_costs(self, costs, int64_t count, Py_buffer* view, Source* source) except -1:
        """The view is to be released, even after a failure."""
        memset(view, 0, sizeof(Py_buffer))
        if costs is not None:
            PyObject_GetBuffer(costs, view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT)
            if view.len != count * cells_in(&self.full.grid) * view.itemsize:
                raise ValueError("the costs do not fit the map")
            source.costs = Costs(self.pricing, cost_type(view), view.buf, 1, 1)
        return 0

    def path(self, costs, double cheapest, tuple start, tuple goal):
        cdef Source source = Source(NULL, Costs(UNIT, FLOAT64, NULL, 1, 1), cheapest, True)
        cdef Filling filling
        cdef Py_buffer view
        cdef int32_t[3] first, last
        cdef int axis
        cdef bint found
        for axis in range(self.full.grid.ndim):
            first[axis], last[axis] = start[axis], goal[axis]
        begin_filling(&filling, &self.full.grid, &self.straight.grid)
        try:
            self.open_costs(costs, 1, &view, &source)
            with nogil:
                fill(&filling, &source, 0)
                found = answer_by_auto(filling.grid, plain_query(Ends(&first[0], 1), Ends(&last[0], 1)),
                                       &filling.scratch, &filling.route)
            return path_array(filling.grid, &filling.route, found)
        finally:
            end_filling(&filling)
            PyBuffer_Release(&view)

    def flood(self, costs, double cheapest, const int32_t[:, ::1] sources, const double[::1] initial, double limit,
              double[::1] distances, uint8_t[::1] marks):
        cdef Source source = Source(NULL, Costs(UNIT, FLOAT64, NULL, 1, 1), cheapest, initial is None)
        cdef Query query = plain_query(Ends(&sources[0, 0], sources.shape[0]), Ends(NULL, 0))
        cdef uint8_t* marked = NULL if marks is None else &marks[0]
        cdef Filling filling
        cdef Py_buffer view
        cdef int64_t i, cell
        if distances.shape[0] != self.full.grid.size or (marked != NULL and marks.shape[0] != distances.shape[0]):
            raise ValueError("an array does not fit the layout")
        if initial is not None:
            query.initial, query.lowest = &initial[0], INFINITY
            for i in range(sources.shape[0]):
                query.lowest = min(query.lowest, initial[i])
        begin_filling(&filling, &self.full.grid, &self.straight.grid)
        try:
            self.open_costs(costs, 1, &view, &source)
            with nogil:
                fill(&filling, &source, 0)
                query.limit, filling.route.distances = limit / filling.unit, &distances[0]
                fill_field(filling.grid, &query, &filling.scratch, &filling.route)
                if marked != NULL:
                    for i in range(sources.shape[0]):
                        cell = end_cell(filling.grid, query.starts, i)
                        if distances[cell] == (query.initial[i] if query.initial != NULL else 0):
                            marked[cell] = END_POINT
                    mark_cells(filling.grid, False, &distances[0], &filling.scratch, marked)
                for i in range(distances.shape[0] if filling.unit != 1 else 0):
                    distances[i] *= filling.unit
        finally:
            end_filling(&filling)
            PyBuffer_Release(&view)

    def lower(self, costs, double cheapest, heights):
        cdef Source source = Source(NULL, Costs(UNIT, FLOAT64, NULL, 1, 1), cheapest, False)
        cdef Filling filling
        cdef Py_buffer view, known
        open_heights(heights, &known, PyBUF_WRITABLE)
        begin_filling(&filling, &self.full.grid, &self.straight.grid)
        try:
            self.open_costs(costs, 1, &view, &source)
            if known.shape[0] != self.full.grid.shape[1] or known.shape[1] != self.full.grid.shape[2]:
                raise ValueError("the distances do not fit the map")
            fill(&filling, &source, 0)
            return lower_heights(&filling, &known)
        finally:
            free(filling.route.distances)
            end_filling(&filling)
            PyBuffer_Release(&view)
            PyBuffer_Release(&known)

    def solve_stack(self, const uint8_t[:, :, ::1] walls, costs, const int32_t[:, ::1] starts,
                    const int32_t[:, ::1] goals, bint paths, uint8_t[:, ::1] bits, const uint8_t[::1] cancelled):
        cdef Source source = Source(&walls[0, 0, 0], Costs(UNIT, FLOAT64, NULL, 1, 1), 0, False)
        cdef int64_t count = walls.shape[0]
        cdef double[::1] paid = np.full(count, INFINITY)
        cdef int64_t[::1] lengths = np.zeros(count, np.int64)
        cdef uint8_t[:, ::1] names = np.zeros((count, 8), np.uint8)
        cdef Answers answers = Answers(&paid[0], &lengths[0], <char*>&names[0, 0], &bits[0, 0], Buffer(NULL, 0, 0),
                                       paths)
        cdef Filling filling
        cdef Py_buffer view
        self.check_stack(walls)
        if bits.shape[0] != count or 8 * bits.shape[1] != self.full.grid.size:
            raise ValueError("the bitmaps do not fit the layout")
        begin_filling(&filling, &self.full.grid, &self.straight.grid)
        filling.scratch.interrupts.cancelled = &cancelled[0]
        try:
            self.open_costs(costs, count, &view, &source)
            with nogil:
                solve_all(&filling, &source, Ends(&starts[0, 0], count), Ends(&goals[0, 0], count), &answers)
            steps = (<char*>answers.steps.data)[:answers.steps.size] if answers.steps.size else b""
            return paid.base, lengths.base, np.frombuffer(steps, np.uint8), names.base.view("S8")[:, 0]
        finally:
            free(answers.steps.data)
            end_filling(&filling)
            PyBuffer_Release(&view)

    def flood_stack(self, const uint8_t[:, :, ::1] walls, costs, const int32_t[:, ::1] cells, double[:, :, ::1] out,
                    const uint8_t[::1] cancelled):
        cdef Source source = Source(&walls[0, 0, 0], Costs(UNIT, FLOAT64, NULL, 1, 1), 0, False)
        cdef double[::1] distances = np.empty(self.full.grid.size)
        cdef Filling filling
        cdef Py_buffer view
        cdef Query query
        cdef int64_t i, row
        self.check_stack(walls)
        begin_filling(&filling, &self.full.grid, &self.straight.grid)
        filling.scratch.interrupts.cancelled, filling.route.distances = &cancelled[0], &distances[0]
        try:
            self.open_costs(costs, walls.shape[0], &view, &source)
            with nogil:
                for i in range(walls.shape[0]):
                    fill(&filling, &source, i)
                    query = plain_query(Ends(&cells[i, 0], 1), Ends(NULL, 0))
                    query.backward = True
                    fill_field(filling.grid, &query, &filling.scratch, &filling.route)
                    for row in range(out.shape[1]):
                        memcpy(&out[i, row, 0], &distances[start_of_line(filling.grid, row)], 8 * out.shape[2])
        finally:
            end_filling(&filling)
            PyBuffer_Release(&view)

    cdef int check_stack(self, const uint8_t[:, :, ::1] walls) except -1:
        if walls.shape[1] != self.full.grid.shape[1] or walls.shape[2] != self.full.grid.shape[2]:
            raise ValueError("the stack does not fit the map")
        return 0


cdef int lower_heights(Filling* filling, const Py_buffer* known) except -1 nogil:
    cdef const Grid* grid = filling.grid
    cdef int64_t row, col, count = 0, cells = cells_in(grid)
    cdef Query query = plain_query(Ends(NULL, 0), Ends(NULL, 0))
    filling.route.distances = <double*>zeroed((grid.size + 2 * cells) * sizeof(double))
    cdef double* initial = filling.route.distances + grid.size
    cdef int32_t* sources = <int32_t*>(initial + cells)
    query.lowest = INFINITY
    for row in range(grid.shape[1]):
        for col in range(grid.shape[2]):
            if height_at(known, row, col) < INFINITY:
                if not is_open(grid.bitmap, start_of_line(grid, row) + col):
                    return False
                sources[2 * count], sources[2 * count + 1] = <int32_t>row, <int32_t>col
                initial[count] = height_at(known, row, col)
                query.lowest, count = min(query.lowest, initial[count]), count + 1
    if count:
        query.starts, query.initial = Ends(sources, count), initial
        fill_field(grid, &query, &filling.scratch, &filling.route)
    for row in range(grid.shape[1] if count else 0):
        for col in range(grid.shape[2]):
            set_height(known, row, col, filling.route.distances[start_of_line(grid, row) + col])
    return True


cdef inline Ends end_at(Ends ends, int64_t number) noexcept nogil:
    return Ends(ends.coordinates + 2 * number, 1)


cdef int solve_all(Filling* filling, const Source* source, Ends starts, Ends goals, Answers* answers) except -1 nogil:
    cdef int64_t i, size = filling.full.size >> 3
    cdef Route* route = &filling.route
    for i in range(starts.count):
        fill(filling, source, i)
        memcpy(answers.bits + i * size, filling.bits, size)
        if answer_by_auto(filling.grid, plain_query(end_at(starts, i), end_at(goals, i)), &filling.scratch, route):
            answers.costs[i], answers.lengths[i] = route_cost(filling.grid, route), route.steps.size + 1
            append(&answers.steps, route.steps.data, route.steps.size if answers.keeps_steps else 0)
        strncpy(answers.names + 8 * i, route.method, 8)
        poll_interrupt(&filling.scratch.interrupts, size)
    return 0


def mark_paths(uint8_t[:, :, ::1] marks, const int32_t[:, ::1] starts, const int64_t[::1] lengths,
               const uint8_t[::1] steps, const int64_t[::1] offsets, uint8_t mark):
    cdef int64_t i, read = 0, _
    cdef uint8_t* cell
    with nogil:
        for i in range(lengths.shape[0]):
            if lengths[i]:
                cell = &marks[i, starts[i, 0], starts[i, 1]]
                cell[0] = mark
                for _ in range(lengths[i] - 1):
                    cell += offsets[steps[read]]
                    cell[0], read = mark, read + 1
