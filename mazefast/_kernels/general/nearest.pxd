# For `closest`: the cell in reach that is nearest to a goal in a straight line. The route is that cell alone.

from libc.stdint cimport INT64_MAX, int64_t, uint64_t, uint8_t

from mazefast._kernels.general.estimate cimport Box, bounding_box, gap_along
from mazefast._kernels.general.trail cimport set_mark
from mazefast._kernels.grid cimport Grid, Place, follow, legal_steps, place_of, squared_gap
from mazefast._kernels.interrupts cimport poll_interrupt
from mazefast._kernels.marks cimport END_POINT
from mazefast._kernels.memory cimport Stack, compact, push
from mazefast._kernels.portable cimport take_lowest
from mazefast._kernels.query cimport Query, end_cell, nearest_end
from mazefast._kernels.route cimport Route
from mazefast._kernels.scratch cimport Scratch, begin_search


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* marks = begin_search(scratch, grid.size)
    cdef Stack* queue = &scratch.frontiers[0]
    cdef Box box = bounding_box(grid, query.goals)
    cdef int64_t i, head = 0, cell, neighbor, squared, least = INT64_MAX
    cdef uint64_t steps
    cdef Place place
    cdef int axis
    for i in range(query.starts.count):
        push(queue, end_cell(grid, query.starts, i))
    while head < queue.size:
        cell = queue.data[head]
        place, squared, steps = place_of(grid, cell), 0, legal_steps(grid, cell, False)
        for axis in range(3):
            squared += gap_along(axis, &box, place) * gap_along(axis, &box, place)
        if squared < least:
            squared = squared_gap(place, nearest_end(grid, query.goals, place))
            if squared < least:
                route.first, least = cell, squared
            poll_interrupt(&scratch.interrupts, query.goals.count)
        while steps:
            neighbor = follow(grid, cell, take_lowest(&steps))
            if not marks[neighbor]:
                set_mark(scratch, marks, neighbor, END_POINT)
                push(queue, neighbor)
        head = compact(queue, head + 1)
        poll_interrupt(&scratch.interrupts, 4)
    return True
