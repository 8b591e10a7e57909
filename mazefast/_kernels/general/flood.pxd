# A distance field is a search with no goal, whose distances and marks are the result.

from libc.stdint cimport int32_t, int64_t, uint64_t, uint8_t

from mazefast._kernels.general cimport astar, bfs, buckets
from mazefast._kernels.general.trail cimport parent_of
from mazefast._kernels.grid cimport Grid, all_steps_alike, follow, legal_steps, step_price
from mazefast._kernels.interrupts cimport poll_interrupt
from mazefast._kernels.marks cimport FIRST_STEP, START_SIDE, step_mark
from mazefast._kernels.portable cimport take_lowest
from mazefast._kernels.query cimport Query, end_cell
from mazefast._kernels.route cimport Route
from mazefast._kernels.scratch cimport Scratch


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef int64_t cell, i
    if all_steps_alike(grid):
        return bfs.search(grid, query, scratch, route)
    for i in range(query.starts.count):
        route.distances[end_cell(grid, query.starts, i)] = 0
    if buckets.applies(grid, query):
        buckets.search(grid, query, scratch, route)
    else:
        astar.search(grid, query, scratch, route)
    for cell in range(grid.size):
        if route.marks[cell] >= FIRST_STEP:
            route.marks[cell] = straightest_mark(grid, query.backward, route.distances, cell, route.marks[cell])
        poll_interrupt(&scratch.interrupts, 2)
    return False


cdef inline int straightest_mark(const Grid* grid, bint backward, const double* distances, int64_t cell,
                                 int mark) noexcept nogil:
    """Of the equally cheap ways into a cell, the first in the table, which turns a zigzag into two lines."""
    cdef uint64_t steps = legal_steps(grid, cell, not backward)
    cdef double here = distances[cell], before, price
    cdef int64_t neighbor
    cdef int step
    while steps:
        step = take_lowest(&steps)
        neighbor = follow(grid, cell, step)
        before, price = distances[neighbor], step_price(grid, cell, neighbor, step, not backward)
        # Only a strictly nearer cell will do: free steps could otherwise form a loop.
        if before < here and before + price <= here + min(1e-12 * abs(here), 1e-9 * price):
            return step_mark(step ^ 2, START_SIDE)
    return mark


cdef inline int spread_labels(const Grid* grid, const uint8_t* marks, Scratch* scratch,
                              int32_t* labels) except -1 nogil:
    """Give each marked cell the label of its source."""
    cdef int64_t first, cell
    cdef int32_t label
    for first in range(grid.size):
        cell = first
        while labels[cell] < 0 and marks[cell] >= FIRST_STEP:
            cell = parent_of(grid, cell, marks[cell])
        label, cell = labels[cell], first
        while labels[cell] != label:
            labels[cell] = label
            cell = parent_of(grid, cell, marks[cell])
        poll_interrupt(&scratch.interrupts, 1)
    return 0
