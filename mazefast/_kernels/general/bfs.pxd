# Breadth-first search, a level at a time, from one end or from both in turn. The first meeting has the fewest steps.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.general.trail cimport begin_marks, entry_after, join, look_ahead, set_mark, steps_beyond
from mazefast._kernels.grid cimport Grid, cheapest_step, legal_steps
from mazefast._kernels.interrupts cimport poll_interrupt
from mazefast._kernels.marks cimport MARK_BITS, MARK_MASK, START_SIDE, end_entry, side_of
from mazefast._kernels.memory cimport Stack, push
from mazefast._kernels.portable cimport take_lowest
from mazefast._kernels.query cimport Ends, Query, end_cell
from mazefast._kernels.route cimport ENTERED, Route, record
from mazefast._kernels.scratch cimport Scratch
from mazefast._kernels.watch cimport should_stop


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* marks = begin_marks(grid, query, scratch)
    cdef Stack* level = &scratch.spare
    cdef int64_t i, entry, depth = 1
    cdef uint64_t steps
    cdef Ends ends
    cdef int side
    for side in range(1 + query.both_ends):
        ends = query.goals if side else query.starts
        for i in range(ends.count):
            entry = end_entry(end_cell(grid, ends, i), side)
            if route.distances != NULL:
                route.distances[entry >> MARK_BITS] = 0
            if enter_or_meet(query, scratch, route, marks, entry):
                return join(grid, marks, entry, scratch, route)
    side = START_SIDE
    while scratch.frontiers[side].size and depth * cheapest_step(grid) <= query.limit:
        level[0], scratch.frontiers[side] = scratch.frontiers[side], level[0]
        scratch.frontiers[side].size = 0
        for i in range(level.size):
            look_ahead(grid, marks, level.data[min(i + 8, level.size - 1)])
            steps = legal_steps(grid, level.data[i], query.backward ^ side)
            steps = steps_beyond(grid, marks, level.data[i], steps, side)
            while steps:
                entry = entry_after(grid, level.data[i], take_lowest(&steps), side)
                if enter_or_meet(query, scratch, route, marks, entry):
                    return join(grid, marks, entry, scratch, route)
            if query.both_ends:
                poll_interrupt(&scratch.interrupts, 4)
            elif should_stop(grid, query, scratch, 16):
                return False
        for i in range(scratch.frontiers[side].size if route.distances != NULL else 0):
            route.distances[scratch.frontiers[side].data[i]] = depth * cheapest_step(grid)
        side, depth = side ^ query.both_ends, depth + 1
    return False


cdef inline int enter_or_meet(const Query* query, Scratch* scratch, Route* route, uint8_t* marks,
                              int64_t entry) except -1 nogil:
    """Enter a cell that has no mark. True if it belongs to the other side."""
    cdef int64_t cell = entry >> MARK_BITS
    cdef bint met = marks[cell] and side_of(marks[cell]) != side_of(entry)
    if not marks[cell] or (met and not query.both_ends):
        record(query, route, cell, ENTERED)
    if not marks[cell]:
        set_mark(scratch, marks, cell, entry & MARK_MASK)
        push(&scratch.frontiers[side_of(entry)], cell)
    return met
