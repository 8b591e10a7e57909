# Building the index, as plain arrays that can be pickled.

cdef enum:
    WORK_PER_CORNER = 200  # allowed on top of the budget; a maze needs less

cdef enum:  # a winding shortcut is spelt out in steps, which are quicker to copy than its many legs are to unfold
    WINDING_LEG = 16
    LONGEST_SPELT = 256


cdef inline uint8_t headings_of(Point a, Point b, int rule) noexcept nogil:
    cdef Leg leg = leg_between(a, b, rule)
    return (leg.counts[0] > 0) << leg.directions[0] | (leg.counts[1] > 0) << leg.directions[1]


cdef int link_corners(Search* s, const Corners* corners, Graph* graph, int64_t most, int64_t budget) except -1 nogil:
    """Join corners that reach each other both ways. If only one leg is clear, a third corner lies on a way as short."""
    cdef Stack* found = &s.frontiers[0]
    cdef int64_t a, b, work
    cdef Point here
    for a in range(corners.count):
        here = corners.points[a]
        graph.nodes[a].around = legal_moves(s.bitmap, cell_of(s.bitmap, here), SQUEEZE)
        corners_in_reach(s, corners, here, found)
        work = 16 + 8 * found.size
        while found.size:
            b = pop(found)
            work += llabs(corners.points[b].row - here.row) + llabs(corners.points[b].col - here.col) if b > a else 0
            if b > a and leg_is_clear(s, corners.points[b], here, corners.plain):
                connect(graph, Link(<int32_t>a, <int32_t>b, LEG, LEG), leg_units(here, corners.points[b], s.rule),
                        headings_of(here, corners.points[b], s.rule), headings_of(corners.points[b], here, s.rule))
        graph.work += work
        if graph.links.size > most * <int64_t>sizeof(Link) or graph.work > max(budget, WORK_BETWEEN_CHECKS):
            return False
        beat(&s.pulse, work)
    return True


cdef inline int64_t steps_to_spell(const Search* s, const Point* points, Link link) noexcept nogil:
    """Too many, if the link is a long leg or a shortcut that is not spelt out."""
    cdef Leg leg
    if link.first != LEG:
        return -link.first if link.first < 0 else LONGEST_SPELT
    leg = leg_between(points[link.a], points[link.b], s.rule)
    return leg.counts[0] + leg.counts[1] if leg.counts[0] + leg.counts[1] <= WINDING_LEG else LONGEST_SPELT


cdef int spell_out(Search* s, const Point* points, Link* links, int64_t count) except -1 nogil:
    """Put the steps of the winding shortcuts in `s.back_steps`. A shortcut comes after both its halves."""
    cdef Link* link
    cdef Link first, second
    cdef int64_t i
    for i in range(count):
        link = &links[i]
        if link.first == LEG or s.back_steps.size > INT32_MAX:
            continue
        first, second = links[link.first], links[link.second]
        if steps_to_spell(s, points, first) + steps_to_spell(s, points, second) <= LONGEST_SPELT:
            s.steps.size = 0
            add_link(s, points, s.back_steps.data, first, link.a)
            add_link(s, points, s.back_steps.data, second, first.a ^ first.b ^ link.a)
            link.first, link.second = <int32_t>-s.steps.size, <int32_t>s.back_steps.size
            memcpy(extend(&s.back_steps, s.steps.size), s.steps.data, s.steps.size)
        beat(&s.pulse, 16)
    return 0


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
    cdef uint8_t[::1] plain = terrain.bits.copy(), in_core
    cdef int32_t[::1] before = np.zeros(s.size // 64 + 1, np.int32), first_arc
    with nogil:
        built = find_corners(s, &plain[0], &before[0], &s.nodes, most_corners)
    if not built:
        return False
    arrays += [plain.base, terrain.transposed(plain.base), before.base,
               copy_to_array(s.nodes.data, s.nodes.size, np.int32).reshape(-1, 2)]
    set_corners(&corners, s, arrays[0], arrays[1], arrays[2], arrays[3])
    first_arc, in_core = np.zeros(corners.count + 1, np.int32), np.ones(corners.count + 1, np.uint8)
    memset(&graph, 0, sizeof(Graph))
    try:
        with nogil:
            graph.nodes = <Node*>zeroed(corners.count * sizeof(Node))
            graph.count, graph.rule, graph.pulse = corners.count, s.rule, &s.pulse
            budget += WORK_PER_CORNER * corners.count
            if not link_corners(s, &corners, &graph, 2 * most_corners, budget):
                return False
            contract(&graph, budget, &in_core[0])
            spell_out(s, corners.points, <Link*>graph.links.data, graph.links.size // <int64_t>sizeof(Link))
            s.nodes.size = 0
            for corner in range(graph.count):
                if graph.nodes[corner].arcs.size:
                    memcpy(extend(&s.nodes, graph.nodes[corner].arcs.size), graph.nodes[corner].arcs.data,
                           graph.nodes[corner].arcs.size)
                first_arc[corner + 1] = <int32_t>(s.nodes.size // <int64_t>sizeof(Arc))
        arrays += [first_arc.base, copy_to_array(s.nodes.data, s.nodes.size, np.int64), in_core.base,
                   copy_to_array(graph.links.data, graph.links.size, np.int32),
                   copy_to_array(s.back_steps.data, s.back_steps.size, np.uint8)]
    finally:
        release_graph(&graph)
    return True
