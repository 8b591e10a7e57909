# A query on the index joins each end to the corners in its reach, climbs the hierarchy from both, and unfolds the
# links of the best meeting into steps. Each climb is an A* search, and only the one from the start crosses the core.

cdef struct Label:  # a corner, as the climb from each side knows it
    double distance[2]
    int32_t link[2]  # by which it was reached; -1 from the end point itself

cdef struct Index:
    Corners corners
    const int32_t* first_arc
    const Arc* arcs
    const uint8_t* in_core
    const Link* links
    const uint8_t* spelt
    # Work space
    Label* labels
    double best
    int64_t meeting


cdef void set_index(Index* index, const Search* s, arrays):
    set_corners(&index.corners, s, arrays[0], arrays[1], arrays[2], arrays[3])
    index.first_arc, index.arcs = <int32_t*>address_of(arrays[4]), <Arc*>address_of(arrays[5])
    index.in_core, index.links = <uint8_t*>address_of(arrays[6]), <Link*>address_of(arrays[7])
    index.spelt = <uint8_t*>address_of(arrays[8])


cdef inline double units_to_go(const Search* s, const Index* index, int64_t corner, int side) noexcept nogil:
    return leg_units(index.corners.points[corner], s.starts.at[0] if side else s.goals.at[0], s.rule)


cdef inline int reach_corner(Search* s, Index* index, int64_t corner, int side, double distance,
                             int32_t link) except -1 nogil:
    """Distances here start from 1, so that 0 can mean unreached; less 1, its bits exceed any other's."""
    cdef Label* label = &index.labels[corner]
    cdef double at_least = distance + units_to_go(s, index, corner, side)
    if (at_least < index.best) & (bits_of(distance) <= bits_of(label.distance[side]) - 1):
        push(&s.frontiers[1], corner)
        label.distance[side], label.link[side] = distance, link
        if label.distance[1 - side] and distance + label.distance[1 - side] - 1 < index.best:
            index.best, index.meeting = distance + label.distance[1 - side] - 1, corner
        if side == START_SIDE or not index.in_core[corner]:
            heap_push(&s.heaps[side], at_least, corner)
    return 0


cdef int join_to_corners(Search* s, Index* index, Point end, int side) except -1 nogil:
    cdef Stack* found = &s.frontiers[0]
    cdef int64_t corner, cell = cell_of(s.bitmap, end)
    if is_open(index.corners.plain, cell):
        corners_in_reach(s, &index.corners, end, found)
    elif index.corners.count:
        push(found, corner_number(s, &index.corners, cell))
    while found.size:
        corner = pop(found)
        reach_corner(s, index, corner, side, 1 + leg_units(end, index.corners.points[corner], s.rule), -1)
    return 0


cdef int climb(Search* s, Index* index) except -1 nogil:
    cdef const Label* labels = index.labels
    cdef double at_least, distance
    cdef int64_t corner, i
    cdef int side
    while True:
        side = heap_least(&s.heaps[1]) < heap_least(&s.heaps[0])
        at_least = heap_least(&s.heaps[side])
        if at_least >= index.best:
            return 0
        corner = heap_pop(&s.heaps[side])
        distance = labels[corner].distance[side]
        if at_least > distance + units_to_go(s, index, corner, side) + 0.5:
            continue
        for i in range(index.first_arc[corner], index.first_arc[corner + 1]):
            reach_corner(s, index, index.arcs[i].to, side, distance + index.arcs[i].length, index.arcs[i].link)
        beat(&s.pulse, 16)


cdef inline int add_link(Search* s, const Point* points, const uint8_t* spelt, Link link,
                         int64_t corner) except -1 nogil:
    """Add the steps of a leg or a spelt-out link, from one of its corners to the other."""
    cdef uint8_t* steps
    if link.first == LEG:
        return add_leg(s, points[corner], points[link.a ^ link.b ^ corner])
    steps = <uint8_t*>extend(&s.steps, -link.first)
    memcpy(steps, spelt + link.second, -link.first)
    if corner != link.a:
        turn_round(steps, -link.first)
    return 0


cdef int descend(Search* s, const Index* index, int64_t corner, int side, Point end) except -1 nogil:
    """Add the steps from a corner down the links by which one side reached it, and on to that side's end."""
    cdef const Point* points = index.corners.points
    cdef Stack* pending = &s.frontiers[0]
    cdef Link link
    cdef int64_t before
    while index.labels[corner].link[side] >= 0:
        push(pending, index.labels[corner].link[side])
        while pending.size:
            link = index.links[pop(pending)]
            if link.first < 0:
                add_link(s, points, index.spelt, link, corner)
                corner ^= link.a ^ link.b
            else:
                push(pending, link.second if corner == link.a else link.first)
                push(pending, link.first if corner == link.a else link.second)
    before = s.steps.size
    add_leg(s, end, points[corner])  # only this way round is the leg known to be clear
    turn_round(s.steps.data + before, s.steps.size - before)
    return 0


cdef int ask_index(Search* s, Index* index) except -1 nogil:
    cdef Stack* labelled = &s.frontiers[1]
    if go_direct(s):
        return 1
    if index.labels == NULL:
        index.labels = <Label*>zeroed(index.corners.count * sizeof(Label))
    index.best = INFINITY
    join_to_corners(s, index, s.starts.at[0], START_SIDE)
    join_to_corners(s, index, s.goals.at[0], GOAL_SIDE)
    climb(s, index)
    if index.best < INFINITY:
        s.first = s.starts.at[0]
        descend(s, index, index.meeting, START_SIDE, s.first)
        turn_round(s.steps.data, s.steps.size)
        descend(s, index, index.meeting, GOAL_SIDE, s.goals.at[0])
    while labelled.size:
        memset(&index.labels[pop(labelled)], 0, sizeof(Label))
    return index.best < INFINITY
