# A* where all steps cost the same. A step leaves the f-value as it is, or adds one step or two, so
# three stacks stand in for the heap. The cell stacked last is tried first, which crosses an empty room directly.
#
# That keeps to one edge of the cells that are equally promising, and a wall there would have it fill them all. So after
# ever longer spells it turns the stack over, and prefers the other steps, which keeps to the other edge.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport llabs

from mazefast._kernels.base cimport (Heap, Stack, bit, heap_least, heap_pop, heap_push, highest_bit, lowest_bit, pop,
                                     push)
from mazefast._kernels.general.early_exit cimport should_stop
from mazefast._kernels.general.heuristic cimport Heuristic, heuristic_cost, init_heuristic, shortest_gap
from mazefast._kernels.general.search_tree cimport begin_parents, entry_after, join, set_mark, steps_beyond
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.model cimport (ANY_MAP, BACKWARD, ENTERED, GOAL_MARK, HEURISTIC, MANY_ENDS, MARK_BITS, MARK_MASK,
                                      MAX_STEPS, START_SIDE, TRACE, Grid, Place, Query, Route, Scratch, all_steps_alike,
                                      end_cell, end_entry, end_place, has, legal_steps, min_edge_cost, moved_along,
                                      needs_only, place_after, place_of, record)


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return needs_only(grid, query, ANY_MAP | TRACE | BACKWARD | HEURISTIC | MANY_ENDS) and all_steps_alike(grid)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* parents = begin_parents(grid, query, scratch)
    cdef Heap* later_starts = &scratch.heaps[0]
    cdef Stack* stacks = scratch.frontiers  # by how far their cells' f-values lie above `level`
    cdef int64_t i, entry, cell, level = 0, spell, left
    cdef bint is_mirrored = False
    cdef Heuristic heuristic
    cdef int[MAX_STEPS] axes
    route.accelerator = "unit_astar"
    init_heuristic(&heuristic, grid, query)
    cdef bint is_manhattan = heuristic.count == 1 and find_axes(grid, axes)
    heuristic.scale = 1 / min_edge_cost(grid)
    for i in range(query.starts.count):
        heap_push(later_starts, steps_to_go(grid, &heuristic, end_place(grid, query.starts, i)),
                  end_entry(end_cell(grid, query.starts, i), START_SIDE))
    while stacks[0].size or stacks[1].size or later_starts.size:
        level = level + 1 if stacks[0].size or stacks[1].size else <int64_t>heap_least(later_starts)
        while heap_least(later_starts) <= level:
            push(&stacks[0], heap_pop(later_starts))
        spell = left = 64 + 2 * level
        while stacks[0].size:
            entry = pop(&stacks[0])
            cell = entry >> MARK_BITS
            if parents[cell] and parents[cell] != GOAL_MARK:
                continue
            record(query, route, cell, ENTERED)
            if parents[cell]:
                return join(grid, parents, entry, scratch, route) and straighten(grid, query, scratch, route)
            set_mark(scratch, parents, cell, entry & MARK_MASK)
            stack_neighbors(grid, query, &heuristic, &axes[0] if is_manhattan else <int*>NULL, parents, cell, stacks,
                            is_mirrored)
            left -= not has(query, TRACE)
            if not left:
                turn_over(&stacks[0])
                spell, left, is_mirrored = 2 * spell, spell, not is_mirrored
            if should_stop(grid, query, scratch, 32):
                return False
        stacks[0], stacks[1], stacks[2] = stacks[1], stacks[2], stacks[0]
    return False


cdef inline void turn_over(Stack* stack) noexcept nogil:
    cdef int64_t i
    for i in range(stack.size // 2):
        stack.data[i], stack.data[stack.size - 1 - i] = stack.data[stack.size - 1 - i], stack.data[i]


cdef inline int64_t steps_to_go(const Grid* grid, const Heuristic* heuristic, Place place) noexcept nogil:
    return <int64_t>(heuristic_cost(grid, heuristic, place) + (1 - 1e-6))  # rounded up, but not for rounding noise


cdef inline bint find_axes(const Grid* grid, int* axes) noexcept nogil:
    """Write the axis of each step to `axes`. Return False unless every step goes one cell along one axis."""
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


cdef inline int stack_neighbors(const Grid* grid, const Query* query, const Heuristic* heuristic, const int* axes,
                                const uint8_t* parents, int64_t cell, Stack* stacks, bint is_mirrored) except -1 nogil:
    """Push each new neighbor of a cell on the stack for its f-value.

    If `axes` is given, the heuristic is the Manhattan distance, of which a step changes only one term.
    """
    cdef Place place = place_of(grid, cell)
    cdef int64_t rise, here = steps_to_go(grid, heuristic, place) if axes == NULL else 0
    cdef uint64_t fresh = steps_beyond(grid, parents, cell, legal_steps(grid, cell, has(query, BACKWARD)), START_SIDE)
    cdef int step, axis
    while fresh:
        step = highest_bit(fresh) if is_mirrored else lowest_bit(fresh)
        fresh ^= bit(step)
        if axes == NULL:
            rise = steps_to_go(grid, heuristic, place_after(grid, place, step)) - here
        else:
            axis = axes[step]
            rise = (shortest_gap(grid, axis, heuristic.targets, moved_along(grid, axis, place.at[axis], step))
                    - shortest_gap(grid, axis, heuristic.targets, place.at[axis]))
        push(&stacks[1 + rise], entry_after(grid, cell, step, START_SIDE))
    return 0
