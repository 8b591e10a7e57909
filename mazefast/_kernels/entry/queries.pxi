# Queries as the Python layer asks them. Every named method comes through `answer`.

cimport cython
from cpython.bytes cimport PyBytes_AsString
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from mazefast._kernels.base cimport Buffer, append, poll_interrupt
from mazefast._kernels.dispatch.auto cimport by_auto
from mazefast._kernels.dispatch.methods cimport BY_ASTAR, BY_AUTO, BY_DIJKSTRA, BY_INDEX, Method, named_method
from mazefast._kernels.general cimport astar
from mazefast._kernels.general.nearest cimport list_nearest
from mazefast._kernels.general.regions cimport are_apart
from mazefast._kernels.model cimport (CHECKED, TINY, TINY_COSTS, TRACE, Ends, Grid, Query, Route, Scratch, end_cell,
                                      is_open, min_edge_cost, plain_query, release, route_cost, wipe, write_path,
                                      write_place)

import numpy as np

from mazefast._grid import codes
from mazefast._grid.methods import METHODS


cdef object ARRAY = np.ndarray
cdef object INTEGER = np.integer
cdef tuple METHOD_NAMES = (*METHODS, "index")


@cython.no_gc
cdef class Answer:
    """The twin of `PathAnswer`. Making that named tuple would add a tenth to the time of a tiny query."""

    cdef readonly bint found
    cdef readonly double cost
    cdef readonly object path, method, trace, version, states, order
    cdef object start, goal

    @property
    def ends(self):
        return self.start, self.goal

    def _asdict(self):
        return {name: getattr(self, name) for name in codes.PathAnswer._fields}

    def _replace(self, **changes):
        return codes.PathAnswer(**self._asdict() | changes)


cdef int answer(const Grid* grid, Method method, Query query, Scratch* scratch, Route* route) except -1 nogil:
    """Answer a query by `method`, and return True if there is a route."""
    route.steps.size, route.trace.size, route.accelerator = 0, 0, NULL
    if not query.flags & TRACE and are_apart(grid, &query):
        route.method = BY_INDEX
        return False
    cdef unsigned flags = query.flags
    cdef int found = method(grid, &query, scratch, route)
    if found and has_tiny_cost(grid, route):
        route.steps.size, route.trace.size, route.accelerator, query.flags = 0, 0, NULL, flags | TINY_COSTS
        found = astar.search(grid, &query, scratch, route)
    if scratch.reused:
        wipe(scratch)
    return found


cdef bint has_tiny_cost(const Grid* grid, const Route* route) noexcept nogil:
    """Return True if a cheapest route was wanted, and it costs so little that the quick searches may have missed it."""
    return (min_edge_cost(grid) < 1e-280 and route.method in (BY_ASTAR, BY_DIJKSTRA)
            and 0 < route_cost(grid, route) < 1e-280)


cdef Ends ends_in(const int32_t[:, ::1] cells, const Grid* grid) except *:
    if cells.shape[1] != grid.ndim:
        raise ValueError("the ends do not fit the map")
    return Ends(&cells[0, 0], cells.shape[0])


cdef Ends ends_or_cell(ends, const Grid* grid, int32_t* single) except *:
    """Return the `Ends` for one tuple, whose coordinates go in `single`, or for an array with a row for each end."""
    cdef int axis
    if type(ends) is not tuple:
        return ends_in(ends, grid)
    for axis in range(grid.ndim):
        single[axis] = ends[axis]
    return Ends(single, 1)


cdef object open_cell(end, const Grid* grid, int32_t* coordinates):
    """Return the end as a tuple of ints if it is one open cell in whole numbers; otherwise return None."""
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


cdef object trace_array(const Grid* grid, const Route* route):
    cdef int32_t[:, ::1] events = np.empty((route.trace.size, grid.ndim + 1), np.int32)
    cdef int64_t i
    with nogil:
        for i in range(route.trace.size):
            write_place(grid, route.trace.data[i] >> 2, &events[i, 0])
            events[i, grid.ndim] = route.trace.data[i] & 3
    return events.base


cdef object search_grid(const Grid* grid, Scratch* scratch, Route* route, start, goal, options, version):
    """Return a `PathAnswer`; or None if the ends are unchecked, and are not one open cell each."""
    cdef int32_t[3] first, last
    cdef Method method = by_auto
    cdef Query query
    cdef bint found
    cdef int number
    if options is not None and <unsigned>options[2] & CHECKED:
        query = plain_query(ends_or_cell(start, grid, first), ends_or_cell(goal, grid, last))
    else:
        start, goal = open_cell(start, grid, first), open_cell(goal, grid, last)
        if start is None or goal is None:
            return None
        query = plain_query(Ends(&first[0], 1), Ends(&last[0], 1))
    if options is not None:
        number, query.order = METHOD_NAMES.index(options[0]), <const uint8_t*>PyBytes_AsString(options[1])
        method = by_auto if number == BY_AUTO else named_method(number)
        query.flags |= <unsigned>options[2] & ~CHECKED
    if grid.size <= TINY:
        found = answer(grid, method, query, scratch, route)
    else:
        with nogil:
            found = answer(grid, method, query, scratch, route)
            if not scratch.reused:
                release(scratch)  # before the path takes its memory
    cdef Answer made = Answer.__new__(Answer)
    made.found, made.path, made.method = found, path_array(grid, route, found), METHOD_NAMES[route.method]
    made.cost = route_cost(grid, route) if found else INFINITY
    made.version, made.start, made.goal = version, start, goal
    if query.flags & TRACE:
        made.trace = trace_array(grid, route)
    return made


def search(view, start, goal, options=None):
    cdef Workspace space = <Workspace?>view.space
    try:
        space.bind(view.grid_map)
        return search_grid(&space.grid, &space.scratch, &space.route, start, goal, options, space.version)
    except BaseException:
        space.reset()
        raise


def nearest_cells(Workspace space not None, grid_map, starts, goals, int64_t budget):
    cdef const Grid* grid = space.bind(grid_map)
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
    cdef int32_t[:, ::1] cells = np.empty((space.scratch.nearest.size, grid.ndim), np.int32)
    for i in range(cells.shape[0]):
        write_place(grid, space.scratch.nearest.data[i], &cells[i, 0])
    return cells.base


cdef class Answers:
    """The answers to a batch of queries."""

    cdef double[::1] costs
    cdef int64_t[::1] lengths
    cdef uint8_t[::1] methods
    cdef Buffer steps  # of every route, end to end
    cdef bint keeps_steps

    def __cinit__(self, int64_t count, bint keeps_steps):
        self.costs, self.lengths = np.full(count, INFINITY), np.zeros(count, np.int64)
        self.methods, self.keeps_steps = np.zeros(count, np.uint8), keeps_steps

    def __dealloc__(self):
        free(self.steps.data)

    cdef int add(self, int64_t place, const Grid* grid, const int32_t* start, const int32_t* goal, Scratch* scratch,
                 Route* route) except -1 nogil:
        if answer(grid, by_auto, plain_query(Ends(start, 1), Ends(goal, 1)), scratch, route):
            self.costs[place], self.lengths[place] = route_cost(grid, route), route.steps.size + 1
            append(&self.steps, route.steps.data, route.steps.size * self.keeps_steps)
        self.methods[place] = route.method
        return poll_interrupt(&scratch.interrupts, 256 + route.steps.size)

    cdef tuple chunk(self, paths):
        return self.costs.base, self.lengths.base, paths, np.array(METHOD_NAMES, "S8")[self.methods.base]


def search_many(Workspace space not None, grid_map, const int32_t[:, ::1] starts, const int32_t[:, ::1] goals,
                bint paths, const uint8_t[::1] cancelled):
    cdef const Grid* grid = space.bind(grid_map)
    cdef Answers answers = Answers(starts.shape[0], paths)
    cdef int64_t i, read = 0, written = 0
    space.scratch.interrupts.cancelled = &cancelled[0]
    try:
        with nogil:
            for i in range(starts.shape[0]):
                answers.add(i, grid, &starts[i, 0], &goals[i, 0], &space.scratch, &space.route)
    except BaseException:
        space.reset()
        raise
    finally:
        space.scratch.interrupts.cancelled = NULL
    cdef int32_t[:, ::1] cells = np.empty((np.sum(answers.lengths.base) * paths, grid.ndim), np.int32)
    with nogil:
        for i in range(starts.shape[0]):
            if paths and answers.lengths[i]:
                write_path(grid, end_cell(grid, Ends(&starts[i, 0], 1), 0),
                           answers.steps.data + read if read else answers.steps.data, answers.lengths[i] - 1,
                           &cells[written, 0])
                read, written = read + answers.lengths[i] - 1, written + answers.lengths[i]
    return answers.chunk(cells.base)
