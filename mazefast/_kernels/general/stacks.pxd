# A* where all steps cost the same. A step leaves the estimate of the whole path as it is, or adds one step or two, so
# three stacks stand in for the heap. The cell stacked last is tried first, which crosses an empty room directly.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.general.estimate cimport Estimate, aim, cost_to_go
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.general.trail cimport begin_marks, entry_after, join, set_mark, steps_beyond
from mazefast._kernels.grid cimport Grid, Place, all_steps_alike, cheapest_step, legal_steps, place_after, place_of
from mazefast._kernels.heap cimport Heap, heap_least, heap_pop, heap_push
from mazefast._kernels.marks cimport GOAL_MARK, MARK_BITS, MARK_MASK, START_SIDE, end_entry
from mazefast._kernels.memory cimport Stack, pop, push
from mazefast._kernels.portable cimport take_lowest
from mazefast._kernels.query cimport Query, end_cell, end_place
from mazefast._kernels.route cimport ENTERED, Route, record
from mazefast._kernels.scratch cimport Scratch
from mazefast._kernels.watch cimport should_stop


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return all_steps_alike(grid) and query.guided


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* marks = begin_marks(grid, query, scratch)
    cdef Heap* later_starts = &scratch.heaps[0]
    cdef Stack* stacks = scratch.frontiers  # by how far their cells' estimates lie above `level`
    cdef int64_t i, entry, cell, level = 0
    cdef Estimate estimate
    aim(&estimate, grid, query)
    estimate.heuristic_scale = 1 / cheapest_step(grid)
    for i in range(query.starts.count):
        heap_push(later_starts, steps_to_go(grid, &estimate, end_place(grid, query.starts, i)),
                  end_entry(end_cell(grid, query.starts, i), START_SIDE))
    while stacks[0].size or stacks[1].size or later_starts.size:
        level = level + 1 if stacks[0].size or stacks[1].size else <int64_t>heap_least(later_starts)
        while heap_least(later_starts) <= level:
            push(&stacks[0], heap_pop(later_starts))
        while stacks[0].size:
            entry = pop(&stacks[0])
            cell = entry >> MARK_BITS
            if marks[cell] and marks[cell] != GOAL_MARK:
                continue
            record(query, route, cell, ENTERED)
            if marks[cell]:
                return join(grid, marks, entry, scratch, route) and straighten(grid, query, scratch, route)
            set_mark(scratch, marks, cell, entry & MARK_MASK)
            stack_neighbors(grid, query, &estimate, marks, cell, stacks)
            if should_stop(grid, query, scratch, 32):
                return False
        stacks[0], stacks[1], stacks[2] = stacks[1], stacks[2], stacks[0]
    return False


cdef inline int64_t steps_to_go(const Grid* grid, const Estimate* estimate, Place place) noexcept nogil:
    return <int64_t>(cost_to_go(grid, estimate, place) + (1 - 1e-6))  # rounded up, but not for rounding noise


cdef inline int stack_neighbors(const Grid* grid, const Query* query, const Estimate* estimate, const uint8_t* marks,
                                int64_t cell, Stack* stacks) except -1 nogil:
    cdef Place place = place_of(grid, cell)
    cdef int64_t here = steps_to_go(grid, estimate, place)
    cdef uint64_t fresh = steps_beyond(grid, marks, cell, legal_steps(grid, cell, query.backward), START_SIDE)
    cdef int step
    while fresh:
        step = take_lowest(&fresh)
        push(&stacks[1 + steps_to_go(grid, estimate, place_after(grid, place, step)) - here],
             entry_after(grid, cell, step, START_SIDE))
    return 0
