# A* guided by landmarks, for any moves. Their bounds are true but, being rounded and weakened by edits, not consistent.
# So each cell keeps its distance, and is entered again if a cheaper way to it turns up.
#
# A mark's side bit says that the cell has been entered at its present distance.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.base cimport bits_of, double_of, heap_pop, heap_push, pop, push, take_lowest
from mazefast._kernels.general.early_exit cimport should_stop
from mazefast._kernels.general.landmarks cimport GoalDistances, init_goal_distances, landmark_bound, landmarks_help
from mazefast._kernels.general.search_tree cimport entry_after, walk_back
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.model cimport (ANY_MAP, HEURISTIC, MANY_ENDS, MARK_BITS, MARK_MASK, START_SIDE, Grid, Query,
                                      Route, Scratch, begin_search, costs_are_nearly_least, edge_cost, end_cell,
                                      end_entry, left_clean, legal_steps, min_edge_cost, needs_only, turn_around)


cdef enum:
    IS_ENTERED = 1
    IS_GOAL = 128

cdef struct Reached:
    uint64_t* distances  # their bits, plus 1: less 1, the 0 of a cell not reached is then the greatest number
    uint8_t* parents
    GoalDistances to_goal


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    """Return True if landmarks should guide this query.

    Where most cells cost nearly the least, the distance heuristic is as good, and breaks ties better.
    """
    return (needs_only(grid, query, ANY_MAP | HEURISTIC | MANY_ENDS)
            and min_edge_cost(grid) > 0 and not costs_are_nearly_least(grid) and landmarks_help(grid, query))


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef Reached reached
    cdef int64_t i, cell = 0, entry
    cdef uint64_t steps
    cdef double here
    cdef bint found = False
    cdef int step
    route.accelerator = "alt"
    reached.distances = <uint64_t*>begin_search(scratch, 9 * grid.size)
    reached.parents = <uint8_t*>(reached.distances + grid.size)
    init_goal_distances(&reached.to_goal, grid, query.goals)
    for i in range(query.goals.count):
        push(&scratch.dirty, end_cell(grid, query.goals, i))
        reached.parents[end_cell(grid, query.goals, i)] = IS_GOAL
    for i in range(query.starts.count):
        relax_to(grid, &reached, end_entry(end_cell(grid, query.starts, i), START_SIDE), 0, scratch)
    while scratch.heaps[0].size and not found and not should_stop(grid, query, scratch, 96):
        cell = heap_pop(&scratch.heaps[0])
        found = reached.parents[cell] & IS_GOAL
        if not reached.parents[cell] & (IS_ENTERED | IS_GOAL):
            reached.parents[cell] |= IS_ENTERED
            here, steps = double_of(reached.distances[cell] - 1), legal_steps(grid, cell, False)
            while steps:
                step = take_lowest(&steps)
                entry = entry_after(grid, cell, step, START_SIDE)
                relax_to(grid, &reached, entry, here + edge_cost(grid, cell, entry >> MARK_BITS, step, False), scratch)
    if found:
        route.first = cell
        walk_back(grid, reached.parents, cell, reached.parents[cell] ^ IS_GOAL, scratch, &route.steps)
        turn_around(grid, route)
    while scratch.dirty.size:
        cell = pop(&scratch.dirty)
        reached.distances[cell] = reached.parents[cell] = 0
    left_clean(scratch)
    return found and straighten(grid, query, scratch, route)


cdef inline int relax_to(const Grid* grid, Reached* reached, int64_t entry, double distance,
                         Scratch* scratch) except -1 nogil:
    """Queue the entry's cell if `distance` beats its best by more than the rounding in which equal ways differ."""
    cdef int64_t cell = entry >> MARK_BITS
    if bits_of(distance * (1 + 2.0 ** -49)) < reached.distances[cell] - 1:
        push(&scratch.dirty, cell)
        reached.distances[cell] = bits_of(distance) + 1
        reached.parents[cell] = (reached.parents[cell] & IS_GOAL) | (entry & MARK_MASK)
        heap_push(&scratch.heaps[0], distance + landmark_bound(&reached.to_goal, grid, cell), cell)
    return 0
