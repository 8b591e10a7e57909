# A query on the index joins each end to the subgoals in its reach, climbs the hierarchy from both, and unpacks the
# links of the best meeting into steps. Each climb is an A* search, and only the one from the start crosses the core.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport (Buffer, Stack, bits_of, extend, heap_least, heap_pop, heap_push, poll_interrupt,
                                     pop, push)
from mazefast._kernels.index.arrays cimport LEG, Index, Link, Subgoals
from mazefast._kernels.index.subgoals cimport leg_units, subgoal_at, subgoal_number, subgoals_in_reach
from mazefast._kernels.model cimport (DIAGONALS, GOAL_SIDE, START_SIDE, Grid, Query, Route, Scratch, begin_search,
                                      is_open, left_clean, needs_only, reverse_steps)
from mazefast._kernels.square.directions cimport Point, cell_of, end_point
from mazefast._kernels.square.legs cimport add_leg, go_direct


cdef struct Visit:  # a subgoal, as the climb from each side knows it
    double distance[2]
    int32_t link[2]  # by which it was reached; -1 from the end point itself

cdef struct Upward:
    Index index
    int rule
    Point ends[2]
    Visit* visits
    double best
    int64_t meeting


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return grid.index != NULL and needs_only(grid, query, DIAGONALS)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef Upward upward
    route.accelerator = "ch_query"
    if go_direct(grid, query, route):
        return True
    upward.index, upward.rule, upward.best = grid.index[0], grid.rule, INFINITY
    upward.ends[START_SIDE], upward.ends[GOAL_SIDE] = end_point(query.starts, 0), end_point(query.goals, 0)
    upward.visits = <Visit*>begin_search(scratch, grid.index.subgoals.count * sizeof(Visit))
    join_to_subgoals(grid, &upward, START_SIDE, scratch)
    join_to_subgoals(grid, &upward, GOAL_SIDE, scratch)
    ascend(&upward, scratch)
    if upward.best < INFINITY:
        route.first = cell_of(grid.bitmap, upward.ends[START_SIDE])
        descend(grid, &upward, START_SIDE, scratch, &route.steps)
        reverse_steps(route.steps.data, route.steps.size)
        descend(grid, &upward, GOAL_SIDE, scratch, &route.steps)
    while scratch.dirty.size:
        memset(&upward.visits[pop(&scratch.dirty)], 0, sizeof(Visit))
    left_clean(scratch)
    return upward.best < INFINITY


cdef inline double units_to_go(const Upward* upward, int64_t subgoal, int side) noexcept nogil:
    return leg_units(subgoal_at(&upward.index.subgoals, subgoal), upward.ends[1 - side], upward.rule)


cdef inline int reach_subgoal(Upward* upward, int64_t subgoal, int side, double distance, int32_t link,
                              Scratch* scratch) except -1 nogil:
    """Record a distance to a subgoal and queue the subgoal, if that distance is its best and could beat `best`.

    Distances here start from 1, so that 0 can mean unreached; less 1, the bits of 0 exceed any other's.
    """
    cdef Visit* visit = &upward.visits[subgoal]
    cdef double at_least = distance + units_to_go(upward, subgoal, side)
    if (at_least < upward.best) & (bits_of(distance) <= bits_of(visit.distance[side]) - 1):
        push(&scratch.dirty, subgoal)
        visit.distance[side], visit.link[side] = distance, link
        if visit.distance[1 - side] and distance + visit.distance[1 - side] - 1 < upward.best:
            upward.best, upward.meeting = distance + visit.distance[1 - side] - 1, subgoal
        if side == START_SIDE or not upward.index.in_core[subgoal]:
            heap_push(&scratch.heaps[side], at_least, subgoal)
    return 0


cdef inline int join_to_subgoals(const Grid* grid, Upward* upward, int side, Scratch* scratch) except -1 nogil:
    cdef const Subgoals* subgoals = &upward.index.subgoals
    cdef Stack* found = &scratch.frontiers[0]
    cdef Point end = upward.ends[side]
    cdef int64_t subgoal, cell = cell_of(grid.bitmap, end)
    if is_open(subgoals.plain, cell):
        subgoals_in_reach(grid, subgoals, end, found, &scratch.interrupts)
    else:
        push(found, subgoal_number(grid, subgoals, cell))
    while found.size:
        subgoal = pop(found)
        reach_subgoal(upward, subgoal, side, 1 + leg_units(end, subgoal_at(subgoals, subgoal), grid.rule), -1, scratch)
    return 0


cdef inline int ascend(Upward* upward, Scratch* scratch) except -1 nogil:
    cdef const Index* index = &upward.index
    cdef double at_least, distance
    cdef int64_t subgoal, i
    cdef int side
    while True:
        side = heap_least(&scratch.heaps[1]) < heap_least(&scratch.heaps[0])
        at_least = heap_least(&scratch.heaps[side])
        if at_least >= upward.best:
            return 0
        subgoal = heap_pop(&scratch.heaps[side])
        distance = upward.visits[subgoal].distance[side]
        if at_least > distance + units_to_go(upward, subgoal, side) + 0.5:
            continue
        for i in range(index.first_arc[subgoal], index.first_arc[subgoal + 1]):
            reach_subgoal(upward, index.arcs[i].to, side, distance + index.arcs[i].length, index.arcs[i].link, scratch)
        poll_interrupt(&scratch.interrupts, 16)


cdef inline int add_link(const Grid* grid, const Subgoals* subgoals, const uint8_t* unpacked_steps, Link link,
                         int64_t subgoal, Buffer* steps) except -1 nogil:
    """Add the steps of a leg or an unpacked link, from one of its subgoals to the other."""
    cdef uint8_t* added
    if link.first == LEG:
        return add_leg(steps, subgoal_at(subgoals, subgoal), subgoal_at(subgoals, link.a ^ link.b ^ subgoal), grid.rule)
    added = <uint8_t*>extend(steps, -link.first)
    memcpy(added, unpacked_steps + link.second, -link.first)
    if subgoal != link.a:
        reverse_steps(added, -link.first)
    return 0


cdef inline int64_t unpack(const Grid* grid, int64_t number, int64_t subgoal, Scratch* scratch,
                           Buffer* steps) except -1 nogil:
    """Add the steps of any link from one of its subgoals, and return the other."""
    cdef Stack* pending = &scratch.frontiers[2]
    cdef Link link
    push(pending, number)
    while pending.size:
        link = grid.index.links[pop(pending)]
        if link.first < 0:
            add_link(grid, &grid.index.subgoals, grid.index.unpacked_steps, link, subgoal, steps)
            subgoal ^= link.a ^ link.b
        else:
            push(pending, link.second if subgoal == link.a else link.first)
            push(pending, link.first if subgoal == link.a else link.second)
    return subgoal


cdef inline int descend(const Grid* grid, const Upward* upward, int side, Scratch* scratch,
                        Buffer* steps) except -1 nogil:
    """Add the steps from the meeting down the links by which one side reached it, and on to that side's end."""
    cdef const Index* index = &upward.index
    cdef int64_t before, subgoal = upward.meeting
    while upward.visits[subgoal].link[side] >= 0:
        subgoal = unpack(grid, upward.visits[subgoal].link[side], subgoal, scratch, steps)
    before = steps.size
    add_leg(steps, upward.ends[side], subgoal_at(&index.subgoals, subgoal), grid.rule)  # surely clear only this way
    reverse_steps(steps.data + before, steps.size - before)
    return 0
