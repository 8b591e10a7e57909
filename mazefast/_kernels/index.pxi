# The index: building it as plain arrays, and answering a query from it.
#
# A query joins each end to the corners in its reach, climbs the hierarchy from both, and unfolds the links of the
# best meeting back into legs.

cdef struct Label:  # a corner, as the climb from each side knows it
    double distance[2]
    int32_t link[2]  # by which it was reached; -1 from the end point itself

cdef struct Index:
    Corners corners
    const int32_t* first_arc
    const Arc* arcs
    const Link* links
    Label* labels  # work space


cdef int link_corners(Search* s, const Corners* corners, Graph* graph, int64_t most) except -1 nogil:
    """Join corners that reach each other both ways. If only one leg is clear, a third corner lies on a way as short."""
    cdef Stack* found = &s.frontiers[0]
    cdef int64_t a, b
    for a in range(corners.count):
        corners_in_reach(s, corners, corners.points[a], found)
        graph.work += 8 * found.size
        while found.size:
            b = pop(found)
            if b > a and leg_is_clear(s, corners.points[b], corners.points[a], corners.plain):
                connect(graph, <int32_t>a, <int32_t>b, leg_units(corners.points[a], corners.points[b], s.rule), -1, -1)
        if graph.links.size > most * <int64_t>sizeof(Link):
            return False
        beat(&s.pulse, 16)
    return True


cdef void set_corners(Corners* corners, const Search* s, plain, plain_columns, before, points):
    corners.plain.bits, corners.plain.stride = <uint8_t*>address_of(plain), s.bitmap.stride
    corners.plain_columns.bits, corners.plain_columns.stride = <uint8_t*>address_of(plain_columns), stride_for(s.rows)
    corners.before, corners.points = <int32_t*>address_of(before), <Point*>address_of(points)
    corners.count = len(points)


cdef int build_index_arrays(Search* s, terrain, list arrays, int64_t most_corners, int64_t budget) except -1:
    cdef Corners corners
    cdef Graph graph
    cdef int64_t corner
    cdef int built
    cdef uint8_t[::1] plain = terrain.bits.copy()
    cdef int32_t[::1] before = np.zeros(s.size // 64 + 1, np.int32), first_arc
    with nogil:
        built = find_corners(s, &plain[0], &before[0], &s.nodes, most_corners)
    if not built:
        return False
    arrays += [plain.base, terrain.transposed(plain.base), before.base,
               copy_to_array(s.nodes.data, s.nodes.size, np.int32).reshape(-1, 2)]
    set_corners(&corners, s, arrays[0], arrays[1], arrays[2], arrays[3])
    first_arc = np.zeros(corners.count + 1, np.int32)
    memset(&graph, 0, sizeof(Graph))
    try:
        with nogil:
            graph.nodes = <Node*>zeroed(corners.count * sizeof(Node))
            graph.count, graph.pulse = corners.count, &s.pulse
            built = link_corners(s, &corners, &graph, 2 * most_corners) and contract(&graph, budget)
            s.nodes.size = 0
            for corner in range(graph.count if built else 0):
                if graph.nodes[corner].arcs.size:
                    memcpy(extend(&s.nodes, graph.nodes[corner].arcs.size), graph.nodes[corner].arcs.data,
                           graph.nodes[corner].arcs.size)
                first_arc[corner + 1] = <int32_t>(s.nodes.size // <int64_t>sizeof(Arc))
        if built:
            arrays += [first_arc.base, copy_to_array(s.nodes.data, s.nodes.size, np.int64),
                       copy_to_array(graph.links.data, graph.links.size, np.int32)]
    finally:
        release_graph(&graph)
    return built


cdef void set_index(Index* index, const Search* s, arrays):
    set_corners(&index.corners, s, arrays[0], arrays[1], arrays[2], arrays[3])
    index.first_arc, index.arcs = <int32_t*>address_of(arrays[4]), <Arc*>address_of(arrays[5])
    index.links = <Link*>address_of(arrays[6])


cdef inline int reach_corner(Search* s, Label* labels, int64_t corner, int side, double distance,
                             int32_t link) except -1 nogil:
    """Distances here start from 1, so that 0 can mean unreached."""
    if not labels[corner].distance[side] or distance < labels[corner].distance[side]:
        push(&s.frontiers[1], corner)
        labels[corner].distance[side], labels[corner].link[side] = distance, link
        heap_push(&s.heaps[side], distance, corner)
    return 0


cdef int join_to_corners(Search* s, const Index* index, Point end, int side) except -1 nogil:
    cdef Stack* found = &s.frontiers[0]
    cdef int64_t corner, cell = cell_of(s.bitmap, end)
    if is_open(index.corners.plain, cell):
        corners_in_reach(s, &index.corners, end, found)
    elif index.corners.count:
        push(found, corner_number(s, &index.corners, cell))
    while found.size:
        corner = pop(found)
        reach_corner(s, index.labels, corner, side, 1 + leg_units(end, index.corners.points[corner], s.rule), -1)
    return 0


cdef int64_t climb(Search* s, const Index* index) except -2 nogil:
    """The corner at which the climbs from both ends meet best, or -1."""
    cdef Label* labels = index.labels
    cdef double best = INFINITY, distance, above
    cdef int64_t corner, meeting = -1, i
    cdef bint stalled
    cdef int side
    while True:
        side = heap_least(&s.heaps[1]) < heap_least(&s.heaps[0])
        distance = heap_least(&s.heaps[side])
        if distance >= best:
            return meeting
        corner = heap_pop(&s.heaps[side])
        if distance > labels[corner].distance[side]:
            continue
        if labels[corner].distance[1 - side] and distance + labels[corner].distance[1 - side] < best:
            best, meeting = distance + labels[corner].distance[1 - side], corner
        stalled = False  # if a shorter way comes down to this corner, no shortest path climbs through it
        for i in range(index.first_arc[corner], index.first_arc[corner + 1]):
            above = labels[index.arcs[i].to].distance[side]
            stalled |= (above != 0) & (above + index.arcs[i].length < distance)
        if not stalled:
            for i in range(index.first_arc[corner], index.first_arc[corner + 1]):
                reach_corner(s, labels, index.arcs[i].to, side, distance + index.arcs[i].length, index.arcs[i].link)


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
                add_leg(s, points[corner], points[link.a ^ link.b ^ corner])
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
    cdef int64_t meeting
    if go_direct(s):
        return 1
    if index.labels == NULL:
        index.labels = <Label*>zeroed(index.corners.count * sizeof(Label))
    join_to_corners(s, index, s.starts.at[0], START_SIDE)
    join_to_corners(s, index, s.goals.at[0], GOAL_SIDE)
    meeting = climb(s, index)
    if meeting >= 0:
        s.first = s.starts.at[0]
        descend(s, index, meeting, START_SIDE, s.first)
        turn_round(s.steps.data, s.steps.size)
        descend(s, index, meeting, GOAL_SIDE, s.goals.at[0])
    while labelled.size:
        memset(&index.labels[pop(labelled)], 0, sizeof(Label))
    return meeting >= 0
