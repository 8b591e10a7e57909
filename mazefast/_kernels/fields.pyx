"""What takes in a whole map: fields and regions. And the lines of sight across it."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t

from mazefast._kernels.general cimport astar, bfs, buckets, descent, regions, sight
from mazefast._kernels.grid cimport Grid, all_steps_alike, follow
from mazefast._kernels.interrupts cimport WORK_BETWEEN_CHECKS, poll_interrupt
from mazefast._kernels.marks cimport FIRST_STEP, step_back
from mazefast._kernels.memory cimport append_byte
from mazefast._kernels.query cimport Ends, Query, end_cell, end_place, plain_query, start_distance
from mazefast._kernels.route cimport Route
from mazefast._kernels.scratch cimport Scratch
from mazefast._kernels.square cimport room_field, runs, tiles
from mazefast._kernels.workspace cimport Workspace, path_array


cdef int check_fit(const Grid* grid, int64_t size) except -1:
    if size != grid.size:
        raise ValueError("an array does not fit the layout")
    return 0


cdef int fill_field(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    """A field is a search with no goal."""
    cdef int64_t i, cell
    cdef bint by_tiles = tiles.applies(grid, query) and (grid.sample.bare or not all_steps_alike(grid))
    if not by_tiles and room_field.applies(grid, query):
        return room_field.search(grid, query, scratch, route)
    for i in range(grid.size // WORK_BETWEEN_CHECKS + 1):
        for cell in range(i * WORK_BETWEEN_CHECKS, min((i + 1) * WORK_BETWEEN_CHECKS, grid.size)):
            route.distances[cell] = INFINITY
        poll_interrupt(&scratch.interrupts, WORK_BETWEEN_CHECKS // 4)
    if not by_tiles and all_steps_alike(grid) and query.initial == NULL:
        return bfs.search(grid, query, scratch, route)
    if tiles.applies(grid, query):
        return tiles.search(grid, query, scratch, route)
    for i in range(query.starts.count):
        cell = end_cell(grid, query.starts, i)
        route.distances[cell] = min(route.distances[cell], start_distance(query, i))
    if buckets.applies(grid, query):
        return buckets.search(grid, query, scratch, route)
    return astar.search(grid, query, scratch, route)


def flood(terrain, const int32_t[:, ::1] sources, const double[::1] initial, double limit, bint outward,
          double[::1] distances):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(terrain)
    cdef Query query = plain_query(Ends(&sources[0, 0], sources.shape[0]), Ends(NULL, 0))
    check_fit(grid, distances.shape[0])
    query.backward, query.limit, space.route.distances = not outward, limit, &distances[0]
    if initial is not None:
        query.initial, query.lowest = &initial[0], initial.base.min()
    with nogil:
        fill_field(grid, &query, &space.scratch, &space.route)


def mark_field(terrain, bint outward, const double[::1] distances, uint8_t[::1] marks):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(terrain)
    check_fit(grid, min(distances.shape[0], marks.shape[0]))
    with nogil:
        descent.mark_cells(grid, not outward, &distances[0], &space.scratch, &marks[0])


def descend(terrain, bint outward, const double[::1] distances, const uint8_t[::1] marks, const int32_t[::1] first):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(terrain)
    cdef int64_t cell = end_cell(grid, Ends(&first[0], 1), 0)
    cdef bint has_marks = marks is not None
    cdef int mark
    check_fit(grid, marks.shape[0] if has_marks else distances.shape[0])
    space.route.first = cell
    with nogil:
        while True:
            mark = marks[cell] if has_marks else descent.straightest_mark(grid, not outward, &distances[0], cell)
            if mark < FIRST_STEP:
                break
            append_byte(&space.route.steps, step_back(mark))
            cell = follow(grid, cell, step_back(mark))
            poll_interrupt(&space.scratch.interrupts, 4)
    return path_array(grid, &space.route, True)


def spread_labels(terrain, const uint8_t[::1] marks, int32_t[::1] labels):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(terrain)
    check_fit(grid, min(marks.shape[0], labels.shape[0]))
    with nogil:
        descent.spread_labels(grid, &marks[0], &space.scratch, &labels[0])


def label_regions(terrain, int32_t[::1] labels):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(terrain)
    check_fit(grid, labels.shape[0])
    with nogil:
        if runs.applies(grid):
            runs.label(grid, &space.scratch, &labels[0])
        else:
            regions.label(grid, &space.scratch, &labels[0])


def mean_cost(Workspace space not None, terrain, const int32_t[:, ::1] cells, Py_ssize_t first, Py_ssize_t last):
    cdef const Grid* grid = space.bind(terrain)
    cdef Ends ends = Ends(&cells[0, 0], cells.shape[0])
    return sight.mean_cost(grid, end_place(grid, ends, first), end_place(grid, ends, last))
