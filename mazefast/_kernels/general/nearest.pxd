# For `closest`: the cells in reach that are nearest to a goal in a straight line. They are left in `scratch.nearest`.
#
# Flooding the whole map would find them, but at any cost. So each flood here stops at the query's budget, in cells.
# If the flood from the starts ends before that, its best cells are the answer. If not, the answer is the nearest open
# cells that are not walled in; the caller searches for them, and raises the budget if they are out of reach after all.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.base cimport (Heap, Stack, compact, heap_least, heap_pop, heap_push, poll_interrupt, push,
                                     take_lowest)
from mazefast._kernels.general.heuristic cimport Box, bounding_box
from mazefast._kernels.general.search_tree cimport set_mark
from mazefast._kernels.model cimport (Grid, Place, Query, Scratch, begin_search, cell_at_place, end_cell, end_place,
                                      follow, is_open, legal_steps, place_of, squared_distance)


cdef enum:  # marks
    IN_REACH = 1
    WALLED_IN = 2


cdef inline int list_nearest(const Grid* grid, const Query* query, Scratch* scratch) except -1 nogil:
    cdef uint8_t* cell_states = begin_search(scratch, grid.size)
    cdef Heap* heap = &scratch.heaps[0]
    cdef int64_t cell, reach = 2
    cdef double key
    scratch.nearest.size = 0
    if flood_from_starts(grid, query, scratch, cell_states):
        return 0
    scratch.nearest.size = scratch.work = 0
    while not scratch.nearest.size and query.goals.count * (2.0 * reach) ** grid.ndim <= query.budget:
        list_around_goals(grid, query, reach, cell_states, scratch)
        while heap.size and not scratch.nearest.size:
            key, cell = heap_least(heap), heap_pop(heap)
            if cell_states[cell] == IN_REACH or (not cell_states[cell] and not is_shut_off(grid, query, cell,
                                                                                           cell_states, scratch)):
                push(&scratch.nearest, cell)
                while heap_least(heap) == key:
                    push(&scratch.nearest, heap_pop(heap))
        reach *= 2
    return 0


cdef inline int flood_from_starts(const Grid* grid, const Query* query, Scratch* scratch,
                                  uint8_t* cell_states) except -1 nogil:
    """Flood from the starts, keeping the cells nearest a goal. Return True if the flood ended within the budget."""
    cdef Stack* queue = &scratch.frontiers[0]
    cdef Box box = bounding_box(grid, query.goals)
    cdef double least = INFINITY
    cdef int64_t i, head = 0
    for i in range(query.starts.count):
        enter(end_cell(grid, query.starts, i), IN_REACH, cell_states, scratch)
    while head < queue.size and scratch.work <= query.budget:
        least = keep_if_nearest(grid, query, &box, queue.data[head], least, scratch)
        enter_neighbors(grid, queue.data[head], False, IN_REACH, cell_states, scratch)
        head = compact(queue, head + 1)
    return head == queue.size


cdef inline double keep_if_nearest(const Grid* grid, const Query* query, const Box* goals, int64_t cell, double least,
                                   Scratch* scratch) except -1 nogil:
    cdef Place place = place_of(grid, cell), in_box
    cdef double squared = INFINITY
    cdef int64_t i
    for i in range(3):
        in_box.at[i] = min(max(place.at[i], goals.low.at[i]), goals.high.at[i])
    if squared_distance(grid, place, in_box) > least:
        return least
    for i in range(query.goals.count):
        squared = min(squared, squared_distance(grid, place, end_place(grid, query.goals, i)))
    if squared <= least:
        scratch.nearest.size *= squared == least
        push(&scratch.nearest, cell)
    poll_interrupt(&scratch.interrupts, query.goals.count)
    return min(squared, least)


cdef inline int enter(int64_t cell, int mark, uint8_t* cell_states, Scratch* scratch) except -1 nogil:
    """Mark and queue a cell if it has no mark. Return the mark that it had before, or 0."""
    if cell_states[cell]:
        return cell_states[cell]
    set_mark(scratch, cell_states, cell, mark)
    scratch.work += 1
    return push(&scratch.frontiers[0], cell)


cdef inline int enter_neighbors(const Grid* grid, int64_t cell, bint backward, int mark, uint8_t* cell_states,
                                Scratch* scratch) except -1 nogil:
    """Enter a cell's neighbors, and return the bitwise OR of the marks that they had before."""
    cdef uint64_t steps = legal_steps(grid, cell, backward)
    cdef int met = 0
    while steps:
        met |= enter(follow(grid, cell, take_lowest(&steps)), mark, cell_states, scratch)
    poll_interrupt(&scratch.interrupts, 4)
    return met


cdef inline int is_shut_off(const Grid* grid, const Query* query, int64_t cell, uint8_t* cell_states,
                            Scratch* scratch) except -1 nogil:
    cdef Stack* queue = &scratch.frontiers[0]
    cdef int64_t head = 0
    queue.size = 0
    enter(cell, WALLED_IN, cell_states, scratch)
    while head < queue.size:
        if enter_neighbors(grid, queue.data[head], True, WALLED_IN, cell_states, scratch) & IN_REACH or (
                scratch.work > query.budget):
            return False
        head = compact(queue, head + 1)
    return True


cdef inline int list_around_goals(const Grid* grid, const Query* query, int64_t reach, const uint8_t* cell_states,
                                  Scratch* scratch) except -1 nogil:
    """Queue by their distance the open cells in a ball around each goal, which spans at most `reach` cells."""
    cdef double radius = reach * min(grid.spacing[3 - grid.ndim], grid.spacing[1], grid.spacing[2]), squared
    cdef Place goal, place
    cdef int64_t i, layer, row, col, cell
    for i in range(query.goals.count):
        goal = end_place(grid, query.goals, i)
        for layer in range(max(goal.at[0] - reach, 0), min(goal.at[0] + reach + 1, grid.shape[0])):
            for row in range(max(goal.at[1] - reach, 0), min(goal.at[1] + reach + 1, grid.shape[1])):
                for col in range(max(goal.at[2] - reach, 0), min(goal.at[2] + reach + 1, grid.shape[2])):
                    place.at[0], place.at[1], place.at[2] = layer, row, col
                    cell, squared = cell_at_place(grid, place), squared_distance(grid, place, goal)
                    if squared <= radius * radius and is_open(grid.bitmap, cell) and cell_states[cell] != WALLED_IN:
                        heap_push(&scratch.heaps[0], squared, cell)
                poll_interrupt(&scratch.interrupts, reach)
    return 0
