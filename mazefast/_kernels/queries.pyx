"""Queries as the thin layer asks them. It has checked the arguments of all but `search_plain` and `solve_plain`."""

from cpython.buffer cimport PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset, strncpy

from mazefast._kernels cimport methods
from mazefast._kernels.bitmap cimport Bitmap, is_open, pack_row
from mazefast._kernels.choose cimport by_auto
from mazefast._kernels.general.nearest cimport list_nearest
from mazefast._kernels.general.regions cimport are_apart
from mazefast._kernels.grid cimport FOUR, Grid, find_offsets
from mazefast._kernels.interrupts cimport poll_interrupt
from mazefast._kernels.memory cimport Buffer, append
from mazefast._kernels.methods cimport Method
from mazefast._kernels.query cimport Ends, Query, end_cell, plain_query
from mazefast._kernels.route cimport Route, release_route, route_cost, write_path, write_place
from mazefast._kernels.sample cimport TINY, sample_map
from mazefast._kernels.scratch cimport Scratch, release, wipe
from mazefast._kernels.square.steps cimport MARGIN, size_for, stride_for
from mazefast._kernels.workspace cimport Workspace, path_array

import numpy as np

from mazefast._grid.moves import square_moves


cdef Method method_named(str name) except NULL:
    if name == "auto":
        return by_auto
    if name == "bfs":
        return methods.by_bfs
    if name == "bibfs":
        return methods.by_bibfs
    if name == "dfs":
        return methods.by_dfs
    if name == "bidfs":
        return methods.by_bidfs
    if name == "astar":
        return methods.by_astar
    if name == "dijkstra":
        return methods.by_dijkstra
    if name == "jps":
        return methods.by_jps
    raise KeyError(name)


cdef int answer(const Grid* grid, Method method, Query query, Scratch* scratch, Route* route) except -1 nogil:
    """Every query comes through here. True if there is a route."""
    route.steps.size = route.trace.size = 0
    if not query.tracing and are_apart(grid, &query):
        route.method = "index"
        return False
    cdef int found = method(grid, &query, scratch, route)
    if scratch.reused:
        wipe(scratch)
    return found


cdef int answer_by_auto(const Grid* grid, Query query, Scratch* scratch, Route* route) except -1 nogil:
    """For other modules, which would otherwise compile every search again."""
    return answer(grid, by_auto, query, scratch, route)


cdef int answer_in(Workspace space, Method method, Query query) except -1:
    try:
        with nogil:
            return answer(&space.grid, method, query, &space.scratch, &space.route)
    except BaseException:
        space.reset()
        raise


cdef Ends ends_in(const int32_t[:, ::1] cells, const Grid* grid) except *:
    if cells.shape[1] != grid.ndim:
        raise ValueError("the ends do not fit the map")
    return Ends(&cells[0, 0], cells.shape[0])


cdef Ends ends_or_cell(ends, const Grid* grid, int32_t* single) except *:
    """End points come as one tuple, or as an array with a row for each."""
    cdef int axis
    if type(ends) is not tuple:
        return ends_in(ends, grid)
    for axis in range(grid.ndim):
        single[axis] = ends[axis]
    return Ends(single, 1)


cdef object trace_array(const Grid* grid, const Route* route):
    cdef int32_t[:, ::1] events = np.empty((route.trace.size, grid.ndim + 1), np.int32)
    cdef int64_t i
    with nogil:
        for i in range(route.trace.size):
            write_place(grid, route.trace.data[i] >> 2, &events[i, 0])
            events[i, grid.ndim] = route.trace.data[i] & 3
    return events.base


def search(Workspace space not None, terrain, str method, starts, goals, bytes order, bint toward_goal, bint trace):
    cdef const Grid* grid = space.bind(terrain)
    cdef int32_t[3] start, goal
    cdef Query query = plain_query(ends_or_cell(starts, grid, start), ends_or_cell(goals, grid, goal))
    query.order, query.toward_goal, query.tracing = <const uint8_t*>PyBytes_AsString(order), toward_goal, trace
    cdef bint found = answer_in(space, method_named(method), query)
    return (path_array(grid, &space.route, found), route_cost(grid, &space.route) if found else INFINITY,
            space.route.method.decode("ascii"), trace_array(grid, &space.route) if trace else None)


def nearest_cells(Workspace space not None, terrain, starts, goals, int64_t budget):
    cdef const Grid* grid = space.bind(terrain)
    cdef int32_t[3] start, goal
    cdef Query query = plain_query(ends_or_cell(starts, grid, start), ends_or_cell(goals, grid, goal))
    cdef int64_t i
    query.budget = budget
    try:
        with nogil:
            list_nearest(grid, &query, &space.scratch)
            wipe(&space.scratch)
    except BaseException:
        space.reset()
        raise
    cdef int32_t[:, ::1] cells = np.empty((space.scratch.spare.size, grid.ndim), np.int32)
    for i in range(cells.shape[0]):
        write_place(grid, space.scratch.spare.data[i], &cells[i, 0])
    return cells.base


def search_many(Workspace space not None, terrain, const int32_t[:, ::1] starts, const int32_t[:, ::1] goals,
                bint paths, const uint8_t[::1] cancelled):
    cdef const Grid* grid = space.bind(terrain)
    cdef Route* route = &space.route
    cdef double[::1] costs = np.full(starts.shape[0], INFINITY)
    cdef int64_t[::1] lengths = np.zeros(starts.shape[0], np.int64)
    cdef uint8_t[:, ::1] names = np.zeros((starts.shape[0], 8), np.uint8)
    cdef Buffer steps = Buffer(NULL, 0, 0)  # of every route, end to end
    cdef int32_t[:, ::1] cells
    cdef int64_t i, read = 0, written = 0
    space.scratch.interrupts.cancelled = &cancelled[0]
    try:
        with nogil:
            for i in range(starts.shape[0]):
                if answer(grid, by_auto, plain_query(Ends(&starts[i, 0], 1), Ends(&goals[i, 0], 1)), &space.scratch,
                          route):
                    costs[i], lengths[i] = route_cost(grid, route), route.steps.size + 1
                    append(&steps, route.steps.data, route.steps.size if paths else 0)
                strncpy(<char*>&names[i, 0], route.method, 8)
                poll_interrupt(&space.scratch.interrupts, 256 + route.steps.size)
        cells = np.empty((np.sum(lengths.base) if paths else 0, grid.ndim), np.int32)
        with nogil:
            for i in range(starts.shape[0] if paths else 0):
                if lengths[i]:
                    write_path(grid, end_cell(grid, Ends(&starts[i, 0], 1), 0),
                               steps.data + read if read else steps.data, lengths[i] - 1, &cells[written, 0])
                    read, written = read + lengths[i] - 1, written + lengths[i]
    except BaseException:
        space.reset()
        raise
    finally:
        space.scratch.interrupts.cancelled = NULL
        free(steps.data)
    return costs.base, lengths.base, cells.base, names.base.view("S8")[:, 0]


cdef object ARRAY = np.ndarray
cdef object INTEGER = np.integer


cdef object open_cell(end, const Grid* grid, int32_t* coordinates):
    """The end as a tuple of ints, if it is one open cell in whole numbers; otherwise None."""
    cdef int64_t value
    cdef int axis, overflow
    cdef bint is_tidy = type(end) is tuple
    if type(end) is ARRAY and end.shape == (grid.ndim,):
        end = end.tolist()
    if not (is_tidy or type(end) is list) or len(end) != grid.ndim:
        return None
    for axis in range(grid.ndim):
        number = end[axis]
        if type(number) is not int:
            if not isinstance(number, INTEGER):
                return None
            number, is_tidy = int(number), False
        value = PyLong_AsLongLongAndOverflow(number, &overflow)
        if not 0 <= value < grid.shape[3 - grid.ndim + axis]:
            return None
        coordinates[axis] = <int32_t>value
    if not is_open(grid.bitmap, end_cell(grid, Ends(coordinates, 1), 0)):
        return None
    return end if is_tidy else tuple([coordinates[axis] for axis in range(grid.ndim)])


cdef tuple outcome(const Grid* grid, const Route* route, bint found, version, start, goal):
    return (found, path_array(grid, route, found), route_cost(grid, route) if found else INFINITY,
            route.method.decode("ascii"), version, (start, goal))


def search_plain(Workspace space not None, terrain, start, goal):
    cdef const Grid* grid = space.bind(terrain)
    cdef int32_t[3] first, last
    start, goal = open_cell(start, grid, first), open_cell(goal, grid, last)
    if start is None or goal is None:
        return None
    cdef bint found = answer_in(space, by_auto, plain_query(Ends(&first[0], 1), Ends(&last[0], 1)))
    return outcome(grid, &space.route, found, terrain.version, start, goal)


cdef Workspace PLAIN = Workspace(False)  # only its moves are used
PLAIN.bind_moves(square_moves(FOUR))
PLAIN.bind_seams(None)
PLAIN.bind_costs(None)


cdef void pack_grid(Grid* grid, const Py_buffer* cells, uint8_t* bits) noexcept nogil:
    cdef int64_t row, stride = stride_for(cells.shape[1])
    grid.ndim, grid.shape[0], grid.shape[1], grid.shape[2] = 2, 1, cells.shape[0], cells.shape[1]
    grid.strides[1], grid.strides[2], grid.origin = stride, 1, MARGIN + stride
    grid.bitmap = Bitmap(bits, stride)
    memset(bits, 0, grid.size >> 3)
    for row in range(grid.shape[1]):
        pack_row(<const uint8_t*>cells.buf + row * cells.strides[0], grid.shape[2],
                 bits + ((grid.origin + row * stride) >> 3))
    find_offsets(grid)
    grid.sample = sample_map(grid)


def solve_plain(cells, start, goal):
    cdef Grid grid = PLAIN.grid
    cdef Py_buffer view
    cdef Scratch scratch
    cdef Route route
    cdef int32_t[3] first, last
    cdef bint found
    PyObject_GetBuffer(cells, &view, PyBUF_STRIDES)
    memset(&scratch, 0, sizeof(Scratch))
    memset(&route, 0, sizeof(Route))
    try:
        if view.ndim != 2 or view.itemsize != 1 or view.strides[1] != 1 or not 0 < view.len < 1 << 26:
            return None
        grid.size = size_for(view.shape[0], view.shape[1])
        packed = PyBytes_FromStringAndSize(NULL, grid.size >> 3)
        pack_grid(&grid, &view, <uint8_t*>PyBytes_AsString(packed))
        start, goal = open_cell(start, &grid, first), open_cell(goal, &grid, last)
        if start is None or goal is None:
            return None
        if grid.size <= TINY:
            found = answer(&grid, by_auto, plain_query(Ends(&first[0], 1), Ends(&last[0], 1)), &scratch, &route)
        else:
            with nogil:
                found = answer(&grid, by_auto, plain_query(Ends(&first[0], 1), Ends(&last[0], 1)), &scratch, &route)
                release(&scratch)  # before the path takes its memory
        return outcome(&grid, &route, found, 0, start, goal), packed
    finally:
        release(&scratch)
        release_route(&route)
        PyBuffer_Release(&view)
