# A* where all steps cost the same. A step leaves the estimate of the whole path as it is, or adds one step or two, so
# three stacks stand in for the heap. The cell stacked last is tried first, which crosses an empty room directly.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport llabs

from mazefast._kernels.general.estimate cimport Estimate, aim, cost_to_go, shortest_gap
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.general.trail cimport begin_marks, entry_after, join, set_mark, steps_beyond
from mazefast._kernels.grid cimport (MOST_STEPS, Grid, Place, all_steps_alike, cheapest_step, legal_steps, moved_along,
                                     place_after, place_of)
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
    cdef int[MOST_STEPS] axes
    aim(&estimate, grid, query)
    cdef bint is_manhattan = estimate.count == 1 and find_axes(grid, axes)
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
            stack_neighbors(grid, query, &estimate, &axes[0] if is_manhattan else <int*>NULL, marks, cell, stacks)
            if should_stop(grid, query, scratch, 32):
                return False
        stacks[0], stacks[1], stacks[2] = stacks[1], stacks[2], stacks[0]
    return False


cdef inline int64_t steps_to_go(const Grid* grid, const Estimate* estimate, Place place) noexcept nogil:
    return <int64_t>(cost_to_go(grid, estimate, place) + (1 - 1e-6))  # rounded up, but not for rounding noise


cdef inline bint find_axes(const Grid* grid, int* axes) noexcept nogil:
    """The axis of each step. False unless each goes one cell along one axis."""
    cdef int step, axis
    cdef int64_t length
    for step in range(grid.moves.count):
        length = 0
        for axis in range(3):
            if grid.moves.deltas[step][axis]:
                axes[step], length = axis, length + llabs(grid.moves.deltas[step][axis])
        if length > 1:
            return False
    return True


cdef inline int stack_neighbors(const Grid* grid, const Query* query, const Estimate* estimate, const int* axes,
                                const uint8_t* marks, int64_t cell, Stack* stacks) except -1 nogil:
    """With `axes` the estimate is the Manhattan distance, of which a step changes one term."""
    cdef Place place = place_of(grid, cell)
    cdef int64_t rise, here = steps_to_go(grid, estimate, place) if axes == NULL else 0
    cdef uint64_t fresh = steps_beyond(grid, marks, cell, legal_steps(grid, cell, query.backward), START_SIDE)
    cdef int step, axis
    while fresh:
        step = take_lowest(&fresh)
        if axes == NULL:
            rise = steps_to_go(grid, estimate, place_after(grid, place, step)) - here
        else:
            axis = axes[step]
            rise = (shortest_gap(grid, axis, estimate.targets, moved_along(grid, axis, place.at[axis], step))
                    - shortest_gap(grid, axis, estimate.targets, place.at[axis]))
        push(&stacks[1 + rise], entry_after(grid, cell, step, START_SIDE))
    return 0
