# The one entry point for arrays without a Maze: from a single call, a stack, or a call in another library's style.

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release
from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from mazefast._kernels.base cimport fill, height_at, open_heights, open_view, poll_interrupt, set_height, zeroed
from mazefast._kernels.dispatch.filling cimport Filling, begin_filling, end_filling, fill_map, lay_out
from mazefast._kernels.general.descent cimport find_parents_of_cells
from mazefast._kernels.model cimport (BACKWARD, END_POINT, TINY, Ends, Grid, Query, end_cell, field_query, is_open,
                                      row_start, start_distance)

import numpy as np

from mazefast._grid.codes import MAX_KEPT_CELLS


cdef int64_t MAX_KEPT = MAX_KEPT_CELLS
cdef int64_t MAX_CELLS = 1 << 30  # a larger map is built into a Maze, since that keeps its bitmap without a copy


cdef class GridTemplate:
    """A template holds how a traveler moves and pays, without a map. It never changes, so threads may share it."""

    cdef Workspace full, straight
    cdef int cost_model
    cdef int64_t reach

    def __cinit__(self, full, straight, int cost_model):
        self.full, self.straight = Workspace(False), Workspace(False)
        self.cost_model, self.reach = cost_model, full.reach
        for space, moves in ((self.full, full), (self.straight, straight)):
            (<Workspace>space).grid.ndim = len(moves.spacing)
            (<Workspace>space).bind_moves(moves)
            (<Workspace>space).bind_seams(None)

    cdef int open(self, Filling* filling, walls, costs, double cheapest) except -1:
        """Begin a filling from the arrays, and return False if they cannot be read in place.

        The caller must call `end_filling`, even after a failure.
        """
        begin_filling(filling, &self.full.grid, &self.straight.grid)
        filling.cost_model, filling.cheapest, filling.may_drop_costs = self.cost_model, cheapest, False
        if walls is not None and not (type(walls) is ARRAY and open_view(walls, &filling.walls)):
            return False
        if costs is not None and not (type(costs) is ARRAY and open_view(costs, &filling.costs)):
            return False
        if walls is costs is None or (walls is not None and costs is not None and walls.shape != costs.shape):
            return False
        lay_out(&filling.grid, &filling.walls if costs is None else &filling.costs, self.reach)
        return True

    def search(self, walls, costs, start, goal, options=None, double cheapest=-1):
        cdef Filling filling
        cdef Grid* grid = &filling.grid
        cdef int64_t count
        cdef const Py_buffer* cells = &filling.walls.buffer if costs is None else &filling.costs.buffer
        try:
            if not self.open(&filling, walls, costs, cheapest) or cells.ndim != grid.ndim:
                return None
            if cheapest < 0 and costs is not None and cells.format[0] == b"?":
                return None  # the Python layer refuses a mask of bools as costs
            count = cells.len // cells.itemsize
            if count > (MAX_KEPT if walls is not None and filling.walls.buffer.itemsize > 1 else MAX_CELLS):
                return None  # numpy tells which of many numbers are 0 faster
            if max(grid.shape[0], grid.shape[1], grid.shape[2]) > 1 << 28:
                return None
            filling.may_drop_costs, filling.wants_checksum = cheapest >= 0, cheapest < 0 and count > MAX_KEPT
            bits = filled(&filling)
            if bits is None:
                return None
            found = search_grid(grid, &filling.scratch, &filling.route, start, goal, options, 0)
            return None if found is None else (found, bits if costs is None else filling.checksum)
        except ValueError:  # numpy has no buffer for some types, such as dates
            return None
        finally:
            end_filling(&filling)

    def checksum(self, costs):
        cdef Filling filling
        try:
            if self.open(&filling, None, costs, 0) and costs.ndim == filling.grid.ndim:
                filling.wants_checksum = True
                filled(&filling)
            return filling.checksum
        finally:
            end_filling(&filling)

    def flood(self, costs, double cheapest, const int32_t[:, ::1] sources, const double[::1] initial, double limit,
              double[::1] distances, uint8_t[::1] parents):
        cdef uint8_t* marked = NULL if parents is None else &parents[0]
        cdef const double* starting = NULL
        if initial is not None:
            starting = &initial[0]
        cdef Filling filling
        cdef Query query
        cdef int64_t i, cell
        try:
            check(self.open(&filling, None, costs, cheapest) and distances.shape[0] == filling.grid.size)
            check(parents is None or parents.shape[0] == filling.grid.size)
            filling.may_drop_costs, filling.route.distances = initial is None, &distances[0]
            _bits = filled(&filling)
            with nogil:
                query = field_query(Ends(&sources[0, 0], sources.shape[0]), starting, limit / filling.unit)
                fill_field(&filling.grid, &query, &filling.scratch, &filling.route)
                if marked != NULL:
                    for i in range(sources.shape[0]):
                        cell = end_cell(&filling.grid, query.starts, i)
                        if distances[cell] == start_distance(&query, i):
                            marked[cell] = END_POINT
                    find_parents_of_cells(&filling.grid, False, &distances[0], &filling.scratch, marked)
                if filling.unit != 1:
                    for i in range(distances.shape[0]):
                        distances[i] *= filling.unit
        finally:
            end_filling(&filling)

    def lower(self, costs, double cheapest, heights):
        cdef Filling filling
        cdef Py_buffer known
        open_heights(heights, &known, PyBUF_WRITABLE)
        try:
            check(self.open(&filling, None, costs, cheapest) and heights.shape == costs.shape)
            _bits = filled(&filling)
            return lower_heights(&filling, &known)
        finally:
            free(filling.route.distances)
            end_filling(&filling)
            PyBuffer_Release(&known)

    def search_stack(self, walls, costs, const int32_t[:, ::1] starts, const int32_t[:, ::1] goals, bint paths,
                     uint8_t[:, ::1] bits, const uint8_t[::1] cancelled):
        cdef Answers answers = Answers(starts.shape[0], paths)
        cdef Filling filling
        cdef int64_t i
        try:
            check(self.open(&filling, walls, costs, 0) and 8 * bits.shape[1] == filling.grid.size)
            check(filling.walls.layers == bits.shape[0] == starts.shape[0] == goals.shape[0])
            filling.scratch.interrupts.cancelled = &cancelled[0]
            with nogil:
                for i in range(starts.shape[0]):
                    fill_map(&filling, i, &bits[i, 0])
                    if is_open_end(&filling.grid, &starts[i, 0]) and is_open_end(&filling.grid, &goals[i, 0]):
                        answers.add(i, &filling.grid, &starts[i, 0], &goals[i, 0], &filling.scratch, &filling.route)
                    poll_interrupt(&filling.scratch.interrupts, bits.shape[1])
            return answers.chunk(np.frombuffer((<char*>answers.steps.data)[:answers.steps.size], np.uint8))
        finally:
            end_filling(&filling)

    def flood_stack(self, walls, costs, const int32_t[:, ::1] cells, double[:, :, ::1] out,
                    const uint8_t[::1] cancelled):
        cdef Filling filling
        cdef double[::1] distances
        cdef uint8_t[::1] bits
        cdef Query query
        cdef int64_t i, row
        try:
            check(self.open(&filling, walls, costs, 0) and walls.shape == out.base.shape)
            distances, bits = np.empty(filling.grid.size), np.empty(filling.grid.size >> 3, np.uint8)
            filling.scratch.interrupts.cancelled, filling.route.distances = &cancelled[0], &distances[0]
            with nogil:
                for i in range(out.shape[0]):
                    fill_map(&filling, i, &bits[0])
                    query = field_query(Ends(&cells[i, 0], 1), NULL, INFINITY)
                    query.flags |= BACKWARD
                    if is_open_end(&filling.grid, &cells[i, 0]):
                        fill_field(&filling.grid, &query, &filling.scratch, &filling.route)
                    else:
                        fill(&distances[0], distances.shape[0], INFINITY)
                    for row in range(out.shape[1]):
                        memcpy(&out[i, row, 0], &distances[row_start(&filling.grid, 0, row)], 8 * out.shape[2])
        finally:
            end_filling(&filling)


cdef object filled(Filling* filling):
    """Fill the map, and return the bytes that hold its bitmap, or None if an array has a bad value."""
    bits = PyBytes_FromStringAndSize(NULL, filling.grid.size >> 3)
    cdef uint8_t* address = <uint8_t*>PyBytes_AsString(bits)
    cdef bint is_sound
    if filling.grid.size <= TINY:
        is_sound = fill_map(filling, 0, address)
    else:
        with nogil:
            is_sound = fill_map(filling, 0, address)
    return bits if is_sound else None


cdef bint is_open_end(const Grid* grid, const int32_t* end) noexcept nogil:
    return is_open(grid.bitmap, end_cell(grid, Ends(end, 1), 0))


cdef int check(bint fits) except -1:
    if not fits:
        raise ValueError("the arrays do not fit each other, or cannot be read in place")
    return 0


cdef int lower_heights(Filling* filling, const Py_buffer* known) except -1 nogil:
    cdef const Grid* grid = &filling.grid
    cdef int64_t row, col, count = 0, cells = grid.shape[1] * grid.shape[2]
    filling.route.distances = <double*>zeroed((grid.size + 2 * cells) * sizeof(double))
    cdef double* initial = filling.route.distances + grid.size
    cdef int32_t* sources = <int32_t*>(initial + cells)
    for row in range(grid.shape[1]):
        for col in range(grid.shape[2]):
            if height_at(known, row, col) < INFINITY:
                if not is_open(grid.bitmap, row_start(grid, 0, row) + col):
                    return False
                sources[2 * count], sources[2 * count + 1] = <int32_t>row, <int32_t>col
                initial[count], count = height_at(known, row, col), count + 1
    if not count:
        return True
    cdef Query query = field_query(Ends(sources, count), initial, INFINITY)
    fill_field(grid, &query, &filling.scratch, &filling.route)
    for row in range(grid.shape[1]):
        for col in range(grid.shape[2]):
            set_height(known, row, col, filling.route.distances[row_start(grid, 0, row) + col])
    return True
