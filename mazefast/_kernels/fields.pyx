"""What takes in a whole map: fields and regions. And the lines of sight across it."""

from libc.stdint cimport int32_t, int64_t, uint8_t

from mazefast._kernels.general cimport flood as general_flood
from mazefast._kernels.general cimport regions, sight
from mazefast._kernels.general.trail cimport walk_back
from mazefast._kernels.grid cimport Grid
from mazefast._kernels.query cimport Ends, Query, end_cell, end_place, plain_query
from mazefast._kernels.square cimport runs
from mazefast._kernels.workspace cimport Workspace, path_array


cdef int check_fit(const Grid* grid, int64_t size) except -1:
    if size != grid.size:
        raise ValueError("an array does not fit the layout")
    return 0


def flood(terrain, const int32_t[:, ::1] sources, double limit, bint outward, double[::1] distances,
          uint8_t[::1] marks):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(terrain)
    cdef Query query = plain_query(Ends(&sources[0, 0], sources.shape[0]), Ends(NULL, 0))
    check_fit(grid, min(distances.shape[0], marks.shape[0]))
    query.backward, query.limit = not outward, limit
    space.route.distances, space.route.marks = &distances[0], &marks[0]
    with nogil:
        general_flood.search(grid, &query, &space.scratch, &space.route)


def follow(terrain, const uint8_t[::1] marks, const int32_t[::1] cell):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(terrain)
    check_fit(grid, marks.shape[0])
    space.route.first = end_cell(grid, Ends(&cell[0], 1), 0)
    with nogil:
        walk_back(grid, &marks[0], space.route.first, marks[space.route.first], &space.scratch, &space.route.steps)
    return path_array(grid, &space.route, True)


def spread_labels(terrain, const uint8_t[::1] marks, int32_t[::1] labels):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(terrain)
    check_fit(grid, min(marks.shape[0], labels.shape[0]))
    with nogil:
        general_flood.spread_labels(grid, &marks[0], &space.scratch, &labels[0])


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
