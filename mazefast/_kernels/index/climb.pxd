# A query on the index joins each end to the corners in its reach, climbs the hierarchy from both, and unpacks the
# links of the best meeting into steps. Each climb is an A* search, and only the one from the start crosses the core.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from mazefast._kernels.bitmap cimport is_open
from mazefast._kernels.grid cimport Grid, reverse_steps
from mazefast._kernels.heap cimport heap_least, heap_pop, heap_push
from mazefast._kernels.index.arrays cimport LEG, Corners, Index, Link
from mazefast._kernels.index.corners cimport corner_at, corner_number, corners_in_reach, leg_units
from mazefast._kernels.interrupts cimport poll_interrupt
from mazefast._kernels.marks cimport GOAL_SIDE, START_SIDE
from mazefast._kernels.memory cimport Buffer, Stack, extend, pop, push
from mazefast._kernels.portable cimport bits_of
from mazefast._kernels.query cimport Query, is_one_pair
from mazefast._kernels.route cimport Route
from mazefast._kernels.scratch cimport Scratch, begin_search, left_clean
from mazefast._kernels.square.legs cimport add_leg, go_direct
from mazefast._kernels.square.steps cimport Point, cell_of, end_point, is_plain_square


cdef struct Visit:  # a corner, as the climb from each side knows it
    double distance[2]
    int32_t link[2]  # by which it was reached; -1 from the end point itself

cdef struct Climb:
    Index index
    int rule
    Point ends[2]
    Visit* visits
    double best
    int64_t meeting


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return grid.index != NULL and is_plain_square(grid) and is_one_pair(query)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef Climb climb
    if go_direct(grid, query, route):
        return True
    climb.index, climb.rule, climb.best = grid.index[0], grid.rule, INFINITY
    climb.ends[START_SIDE], climb.ends[GOAL_SIDE] = end_point(query.starts, 0), end_point(query.goals, 0)
    climb.visits = <Visit*>begin_search(scratch, grid.index.corners.count * sizeof(Visit))
    join_to_corners(grid, &climb, START_SIDE, scratch)
    join_to_corners(grid, &climb, GOAL_SIDE, scratch)
    ascend(&climb, scratch)
    if climb.best < INFINITY:
        route.first = cell_of(grid.bitmap, climb.ends[START_SIDE])
        descend(grid, &climb, START_SIDE, scratch, &route.steps)
        reverse_steps(route.steps.data, route.steps.size)
        descend(grid, &climb, GOAL_SIDE, scratch, &route.steps)
    while scratch.spare.size:
        memset(&climb.visits[pop(&scratch.spare)], 0, sizeof(Visit))
    left_clean(scratch)
    return climb.best < INFINITY


cdef inline double units_to_go(const Climb* climb, int64_t corner, int side) noexcept nogil:
    return leg_units(corner_at(&climb.index.corners, corner), climb.ends[1 - side], climb.rule)


cdef inline int reach_corner(Climb* climb, int64_t corner, int side, double distance, int32_t link,
                             Scratch* scratch) except -1 nogil:
    """Distances here start from 1, so that 0 can mean unreached; less 1, its bits exceed any other's."""
    cdef Visit* visit = &climb.visits[corner]
    cdef double at_least = distance + units_to_go(climb, corner, side)
    if (at_least < climb.best) & (bits_of(distance) <= bits_of(visit.distance[side]) - 1):
        push(&scratch.spare, corner)
        visit.distance[side], visit.link[side] = distance, link
        if visit.distance[1 - side] and distance + visit.distance[1 - side] - 1 < climb.best:
            climb.best, climb.meeting = distance + visit.distance[1 - side] - 1, corner
        if side == START_SIDE or not climb.index.in_core[corner]:
            heap_push(&scratch.heaps[side], at_least, corner)
    return 0


cdef inline int join_to_corners(const Grid* grid, Climb* climb, int side, Scratch* scratch) except -1 nogil:
    cdef const Corners* corners = &climb.index.corners
    cdef Stack* found = &scratch.frontiers[0]
    cdef Point end = climb.ends[side]
    cdef int64_t corner, cell = cell_of(grid.bitmap, end)
    if is_open(corners.plain, cell):
        corners_in_reach(grid, corners, end, found, &scratch.interrupts)
    else:
        push(found, corner_number(grid, corners, cell))
    while found.size:
        corner = pop(found)
        reach_corner(climb, corner, side, 1 + leg_units(end, corner_at(corners, corner), grid.rule), -1, scratch)
    return 0


cdef inline int ascend(Climb* climb, Scratch* scratch) except -1 nogil:
    cdef const Index* index = &climb.index
    cdef double at_least, distance
    cdef int64_t corner, i
    cdef int side
    while True:
        side = heap_least(&scratch.heaps[1]) < heap_least(&scratch.heaps[0])
        at_least = heap_least(&scratch.heaps[side])
        if at_least >= climb.best:
            return 0
        corner = heap_pop(&scratch.heaps[side])
        distance = climb.visits[corner].distance[side]
        if at_least > distance + units_to_go(climb, corner, side) + 0.5:
            continue
        for i in range(index.first_arc[corner], index.first_arc[corner + 1]):
            reach_corner(climb, index.arcs[i].to, side, distance + index.arcs[i].length, index.arcs[i].link, scratch)
        poll_interrupt(&scratch.interrupts, 16)


cdef inline int add_link(const Grid* grid, const Corners* corners, const uint8_t* unpacked_steps, Link link,
                         int64_t corner, Buffer* steps) except -1 nogil:
    """Add the steps of a leg or an unpacked link, from one of its corners to the other."""
    cdef uint8_t* added
    if link.first == LEG:
        return add_leg(steps, corner_at(corners, corner), corner_at(corners, link.a ^ link.b ^ corner), grid.rule)
    added = <uint8_t*>extend(steps, -link.first)
    memcpy(added, unpacked_steps + link.second, -link.first)
    if corner != link.a:
        reverse_steps(added, -link.first)
    return 0


cdef inline int64_t unpack(const Grid* grid, int64_t number, int64_t corner, Scratch* scratch,
                           Buffer* steps) except -1 nogil:
    """Add the steps of any link from one of its corners, and return the other."""
    cdef Stack* pending = &scratch.frontiers[2]
    cdef Link link
    push(pending, number)
    while pending.size:
        link = grid.index.links[pop(pending)]
        if link.first < 0:
            add_link(grid, &grid.index.corners, grid.index.unpacked_steps, link, corner, steps)
            corner ^= link.a ^ link.b
        else:
            push(pending, link.second if corner == link.a else link.first)
            push(pending, link.first if corner == link.a else link.second)
    return corner


cdef inline int descend(const Grid* grid, const Climb* climb, int side, Scratch* scratch,
                        Buffer* steps) except -1 nogil:
    """Add the steps from the meeting down the links by which one side reached it, and on to that side's end."""
    cdef const Index* index = &climb.index
    cdef int64_t before, corner = climb.meeting
    while climb.visits[corner].link[side] >= 0:
        corner = unpack(grid, climb.visits[corner].link[side], corner, scratch, steps)
    before = steps.size
    add_leg(steps, climb.ends[side], corner_at(&index.corners, corner), grid.rule)  # known to be clear only this way
    reverse_steps(steps.data + before, steps.size - before)
    return 0
