# A* guided by landmarks, for any moves. Their bounds are true but, being rounded and weakened by edits, not consistent.
# So each cell keeps its distance, and is entered again if a cheaper way to it turns up.
#
# A mark's side bit says that the cell has been entered at its present distance.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.general.landmarks cimport Bearings, are_telling, landmark_bound, take_bearings
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.general.trail cimport entry_after, walk_back
from mazefast._kernels.grid cimport Grid, cheapest_step, costs_are_nearly_least, legal_steps, step_price
from mazefast._kernels.heap cimport heap_pop, heap_push
from mazefast._kernels.marks cimport MARK_BITS, MARK_MASK, START_SIDE, end_entry
from mazefast._kernels.memory cimport pop, push
from mazefast._kernels.portable cimport bits_of, double_of, take_lowest
from mazefast._kernels.query cimport Query, end_cell
from mazefast._kernels.route cimport Route, turn_around
from mazefast._kernels.scratch cimport Scratch, begin_search, left_clean
from mazefast._kernels.watch cimport should_stop


cdef enum:
    IS_ENTERED = 1
    IS_GOAL = 128

cdef struct Reached:
    uint64_t* distances  # their bits, plus 1: less 1, the 0 of a cell not reached is then the greatest number
    uint8_t* marks
    Bearings bearings


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    """Where most cells cost nearly the least, the plain estimate is as good, and breaks ties better."""
    return (grid.landmarks.table != NULL and not (query.backward or query.tracing) and cheapest_step(grid) > 0
            and not costs_are_nearly_least(grid) and are_telling(grid, query))


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef Reached reached
    cdef int64_t i, cell = 0, entry
    cdef uint64_t steps
    cdef double here
    cdef bint found = False
    cdef int step
    reached.distances = <uint64_t*>begin_search(scratch, 9 * grid.size)
    reached.marks = <uint8_t*>(reached.distances + grid.size)
    take_bearings(&reached.bearings, grid, query.goals)
    for i in range(query.goals.count):
        push(&scratch.spare, end_cell(grid, query.goals, i))
        reached.marks[end_cell(grid, query.goals, i)] = IS_GOAL
    for i in range(query.starts.count):
        offer(grid, &reached, end_entry(end_cell(grid, query.starts, i), START_SIDE), 0, scratch)
    while scratch.heaps[0].size and not found and not should_stop(grid, query, scratch, 96):
        cell = heap_pop(&scratch.heaps[0])
        found = reached.marks[cell] & IS_GOAL
        if not reached.marks[cell] & (IS_ENTERED | IS_GOAL):
            reached.marks[cell] |= IS_ENTERED
            here, steps = double_of(reached.distances[cell] - 1), legal_steps(grid, cell, False)
            while steps:
                step = take_lowest(&steps)
                entry = entry_after(grid, cell, step, START_SIDE)
                offer(grid, &reached, entry, here + step_price(grid, cell, entry >> MARK_BITS, step, False), scratch)
    if found:
        route.first = cell
        walk_back(grid, reached.marks, cell, reached.marks[cell] ^ IS_GOAL, scratch, &route.steps)
        turn_around(grid, route)
    while scratch.spare.size:
        cell = pop(&scratch.spare)
        reached.distances[cell] = reached.marks[cell] = 0
    left_clean(scratch)
    return found and straighten(grid, query, scratch, route)


cdef inline int offer(const Grid* grid, Reached* reached, int64_t entry, double distance,
                      Scratch* scratch) except -1 nogil:
    """Equally cheap ways differ in their rounding, so an offer must be lower by more than that."""
    cdef int64_t cell = entry >> MARK_BITS
    if bits_of(distance * (1 + 2.0 ** -49)) < reached.distances[cell] - 1:
        push(&scratch.spare, cell)
        reached.distances[cell] = bits_of(distance) + 1
        reached.marks[cell] = (reached.marks[cell] & IS_GOAL) | (entry & MARK_MASK)
        heap_push(&scratch.heaps[0], distance + landmark_bound(&reached.bearings, grid, cell), cell)
    return 0
