# Depth-first search, from one end or from both in turn.
#
# Entering a cell pushes its neighbors, the preferred one on top. That visits cells in the order of the
# textbook recursion, but backing out of a dead end is one pop, however long it was.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.base cimport Stack, bit, poll_interrupt, pop, push
from mazefast._kernels.general.search_tree cimport begin_parents, entry_after, join, parent_of, set_mark
from mazefast._kernels.model cimport (BACKWARD, BOTH_ENDS, DEAD_END, ENTERED, GOAL_SIDE, MARK_BITS, MARK_MASK,
                                      MAX_STEPS, START_SIDE, TOWARD_GOAL, TRACE, Ends, Grid, Place, Query, Route,
                                      Scratch, end_cell, end_entry, follow, has, legal_steps, nearest_end, place_of,
                                      record, side_of, squared_gap)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* parents = begin_parents(grid, query, scratch)
    cdef int64_t[2] tips = [0, 0]  # the last cell that each side entered
    cdef int64_t i, entry, cell
    cdef int side = START_SIDE
    cdef bint taking_turns = has(query, BOTH_ENDS)
    for i in reversed(range(query.starts.count)):
        push(&scratch.frontiers[START_SIDE], end_entry(end_cell(grid, query.starts, i), START_SIDE))
    for i in reversed(range(query.goals.count)):
        push(&scratch.frontiers[GOAL_SIDE], end_entry(end_cell(grid, query.goals, i), GOAL_SIDE))
    while True:
        if not scratch.frontiers[side].size:
            back_out(grid, query, route, parents, tips[side], 0)
            if not taking_turns or (query.starts.count if side else query.goals.count) == 1:
                return False
            side, taking_turns = 1 - side, False  # this side may have passed an end that the other has yet to try
            continue
        entry = pop(&scratch.frontiers[side])
        cell = entry >> MARK_BITS
        if parents[cell] and side_of(parents[cell]) == side:
            continue
        back_out(grid, query, route, parents, tips[side], parent_of(grid, cell, entry & MARK_MASK))
        if not (parents[cell] and has(query, BOTH_ENDS)):
            record(query, route, cell, ENTERED)
        if parents[cell]:
            return join(grid, parents, entry, scratch, route)
        set_mark(scratch, parents, cell, entry & MARK_MASK)
        push_neighbors(grid, query, scratch, parents, cell, side)
        tips[side] = cell
        side ^= taking_turns


cdef inline int back_out(const Grid* grid, const Query* query, Route* route, const uint8_t* parents, int64_t cell,
                         int64_t fork) except -1 nogil:
    while has(query, TRACE) and cell != fork:
        record(query, route, cell, DEAD_END)
        cell = parent_of(grid, cell, parents[cell])
    return 0


cdef inline int push_neighbors(const Grid* grid, const Query* query, Scratch* scratch, const uint8_t* parents,
                               int64_t cell, int side) except -1 nogil:
    cdef Stack* stack = &scratch.frontiers[side]
    cdef uint64_t steps = legal_steps(grid, cell, has(query, BACKWARD) ^ side)
    cdef Ends targets = query.starts if side else query.goals
    cdef int64_t first = stack.size, i = 0
    cdef int step, seen
    while steps:
        step, i = query.order[i], i + 1
        if steps & bit(step):
            steps ^= bit(step)
            seen = parents[follow(grid, cell, step)]
            if not seen or side_of(seen) != side:
                push(stack, entry_after(grid, cell, step, side))
    if has(query, TOWARD_GOAL):
        sort_by_gap(grid, stack.data + first, stack.size - first, nearest_end(grid, targets, place_of(grid, cell)))
    for i in range((stack.size - first) // 2):
        stack.data[first + i], stack.data[stack.size - 1 - i] = stack.data[stack.size - 1 - i], stack.data[first + i]
    return poll_interrupt(&scratch.interrupts, 4 + has(query, TOWARD_GOAL) * targets.count)


cdef inline void sort_by_gap(const Grid* grid, int64_t* entries, int64_t count, Place target) noexcept nogil:
    """Sort entries by a stable insertion sort, so that the one nearest the target comes first."""
    cdef int64_t[MAX_STEPS] gaps
    cdef int64_t gap, entry, i, j
    for i in range(count):
        entry, gap, j = entries[i], squared_gap(place_of(grid, entries[i] >> MARK_BITS), target), i
        while j and gaps[j - 1] > gap:
            gaps[j], entries[j] = gaps[j - 1], entries[j - 1]
            j -= 1
        gaps[j], entries[j] = gap, entry
