# Building the index, as ordinary arrays that can be pickled.

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint16_t
from libc.stdlib cimport free, llabs
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport WORK_BETWEEN_CHECKS, Buffer, Stack, append, poll_interrupt, pop, zeroed
from mazefast._kernels.index.arrays cimport LEG, Arc, Index, Link, Subgoals
from mazefast._kernels.index.ch_query cimport add_link
from mazefast._kernels.index.contraction cimport Graph, Node, connect, contract, release_graph
from mazefast._kernels.index.hub_labels cimport Labeling, label_subgoals, measure_runs
from mazefast._kernels.index.subgoals cimport find_subgoals, leg_units, subgoal_at, subgoals_in_reach
from mazefast._kernels.model cimport CUT, DIAGONALS, SQUEEZE, Bitmap, Grid, Scratch
from mazefast._kernels.square.directions cimport Point, cell_of, legal_moves
from mazefast._kernels.square.legs cimport Leg, leg_between, leg_is_clear

import numpy as np

from mazefast._grid import index as stored


cdef enum:
    WORK_PER_SUBGOAL = 200  # allowed on top of the budget; a maze needs less
    MIN_LABEL = 16       # entries; labels are seldom shorter, so without room for this many none are tried

cdef enum:  # a winding shortcut is unpacked into steps, which are quicker to copy than its many legs are to draw
    WINDING_LEG = 16
    LONGEST_UNPACKED = 256


cdef inline uint8_t headings_of(Point a, Point b, int rule) noexcept nogil:
    cdef Leg leg = leg_between(a, b, rule)
    return (leg.counts[0] > 0) << leg.directions[0] | (leg.counts[1] > 0) << leg.directions[1]


cdef int link_subgoals(const Grid* grid, const Subgoals* subgoals, Graph* graph, int64_t most, int64_t budget,
                       Scratch* scratch) except -1 nogil:
    """Join the subgoals that reach each other both ways, and return False if that takes too many links or too long.

    If only one of the two legs is clear, a third subgoal lies on a way as short.
    """
    cdef Stack* found = &scratch.frontiers[0]
    cdef int64_t a, b, work
    cdef Point here, there
    for a in range(subgoals.count):
        here = subgoal_at(subgoals, a)
        graph.nodes[a].around = legal_moves(grid.bitmap, cell_of(grid.bitmap, here), SQUEEZE)
        subgoals_in_reach(grid, subgoals, here, found, &scratch.interrupts)
        work = 16 + 8 * found.size
        while found.size:
            b = pop(found)
            there = subgoal_at(subgoals, b)
            work += llabs(there.row - here.row) + llabs(there.col - here.col) if b > a else 0
            if b > a and leg_is_clear(grid, there, here, subgoals.plain):
                connect(graph, Link(<int32_t>a, <int32_t>b, LEG, LEG), leg_units(here, there, grid.rule),
                        headings_of(here, there, grid.rule), headings_of(there, here, grid.rule))
        graph.work += work
        if graph.links.size > most * <int64_t>sizeof(Link) or graph.work > max(budget, WORK_BETWEEN_CHECKS):
            return False
        poll_interrupt(&scratch.interrupts, work)
    return True


cdef inline int64_t unpacked_size(const Grid* grid, const Subgoals* subgoals, Link link) noexcept nogil:
    """Return a link's number of steps, or LONGEST_UNPACKED for a long leg or a shortcut that is not unpacked."""
    cdef Leg leg
    if link.first != LEG:
        return -link.first if link.first < 0 else LONGEST_UNPACKED
    leg = leg_between(subgoal_at(subgoals, link.a), subgoal_at(subgoals, link.b), grid.rule)
    return leg.counts[0] + leg.counts[1] if leg.counts[0] + leg.counts[1] <= WINDING_LEG else LONGEST_UNPACKED


cdef int unpack_links(const Grid* grid, const Subgoals* subgoals, Graph* graph, Buffer* steps,
                      Buffer* unpacked) except -1 nogil:
    """Append the steps of the winding shortcuts to `unpacked`. A shortcut comes after both its halves."""
    cdef Link* links = <Link*>graph.links.data
    cdef Link* link
    cdef Link first, second
    cdef int64_t i
    for i in range(graph.links.size // <int64_t>sizeof(Link)):
        link = &links[i]
        if link.first == LEG or unpacked.size > INT32_MAX:
            continue
        first, second = links[link.first], links[link.second]
        if unpacked_size(grid, subgoals, first) + unpacked_size(grid, subgoals, second) <= LONGEST_UNPACKED:
            steps.size = 0
            add_link(grid, subgoals, unpacked.data, first, link.a, steps)
            add_link(grid, subgoals, unpacked.data, second, first.a ^ first.b ^ link.a, steps)
            link.first, link.second = <int32_t>-steps.size, <int32_t>unpacked.size
            append(unpacked, steps.data, steps.size)
        poll_interrupt(graph.interrupts, 16)
    return 0


cdef object taken(Buffer* buffer, dtype):
    """Return a copy of a buffer's contents as an array, and empty the buffer."""
    array = np.empty(buffer.size, np.uint8)
    cdef uint8_t[::1] view = array
    if buffer.size:
        memcpy(&view[0], buffer.data, buffer.size)
    buffer.size = 0
    return array.view(dtype)


cdef object labels_of(Workspace space, const int32_t[::1] first_arc, const int64_t[::1] arcs, const Stack* order,
                      int64_t most_bytes):
    """Build and return the hub labels, or return None if there are no arcs or the labels exceed `most_bytes`."""
    cdef const Grid* grid = &space.grid
    cdef bint has_runs = grid.rule < CUT and max(grid.shape[1], grid.shape[2]) < 1 << 16
    cdef int64_t most_entries = (most_bytes - 8 * grid.size * has_runs) // 20
    if not len(arcs) or most_entries < MIN_LABEL * order.size:
        return None
    cdef int32_t[::1] spans = np.zeros(2 * order.size, np.int32)
    cdef uint16_t[::1] runs = np.zeros(4 * grid.size if has_runs else 0, np.uint16)
    cdef Labeling made
    cdef Index index
    index.first_arc, index.arcs = &first_arc[0], <const Arc*>&arcs[0]
    memset(&made, 0, sizeof(Labeling))
    try:
        with nogil:
            fit = label_subgoals(&index, order, most_entries, &made, &spans[0], &space.scratch)
            if fit and has_runs:
                measure_runs(grid, &runs[0], &space.scratch)
        if not fit:
            return None
        return stored.Labels(spans.base, taken(&made.hubs, np.int32), taken(&made.distances, np.float64),
                             taken(&made.ways, np.int32), runs.base)
    finally:
        free(made.hubs.data)
        free(made.distances.data)
        free(made.ways.data)


cdef dict hierarchy_of(Workspace space, const Subgoals* subgoals, int64_t most_links, int64_t budget,
                       int64_t label_bytes):
    cdef int32_t[::1] first_arc = np.zeros(subgoals.count + 1, np.int32)
    cdef uint8_t[::1] in_core = np.ones(subgoals.count + 1, np.uint8)
    cdef Buffer* listed = &space.scratch.index_array
    cdef int64_t subgoal
    cdef Graph graph
    memset(&graph, 0, sizeof(Graph))
    try:
        with nogil:
            graph.nodes = <Node*>zeroed(subgoals.count * sizeof(Node))
            graph.count, graph.rule, graph.interrupts = subgoals.count, space.grid.rule, &space.scratch.interrupts
            linked = link_subgoals(&space.grid, subgoals, &graph, most_links, budget, &space.scratch)
        if not linked:
            return None
        with nogil:
            contract(&graph, budget, &in_core[0])
            for subgoal in range(graph.count):
                append(listed, graph.nodes[subgoal].arcs.data, graph.nodes[subgoal].arcs.size)
                first_arc[subgoal + 1] = <int32_t>(listed.size // <int64_t>sizeof(Arc))
        arcs = taken(listed, np.int64)
        with nogil:
            unpack_links(&space.grid, subgoals, &graph, &space.route.steps, listed)
        labels = None
        if graph.order.size == graph.count:
            labels = labels_of(space, first_arc, arcs, &graph.order, label_bytes)
        return {"labels": labels, "first_arc": first_arc.base, "arcs": arcs, "in_core": in_core.base,
                "links": taken(&graph.links, np.int32), "unpacked_steps": taken(listed, np.uint8)}
    finally:
        release_graph(&graph)


def build_index(grid_map, int64_t max_subgoals, int64_t budget, int64_t label_bytes):
    cdef Workspace space = Workspace(False)
    cdef const Grid* grid = space.bind(grid_map)
    if grid.features & ~DIAGONALS:
        return None
    flipped = grid_map.layout.flipped()
    cdef uint8_t[::1] plain = grid_map.passable_bits.copy(), columns = flipped.new_bits()
    cdef int32_t[::1] before = np.zeros(grid.size // 64 + 1, np.int32)
    with nogil:
        are_few = find_subgoals(grid, &space.scratch, &plain[0], &before[0], &space.scratch.index_array, max_subgoals)
    if not are_few:
        return None
    cdef const int32_t[:, ::1] points = taken(&space.scratch.index_array, np.int32).reshape(-1, 2)
    cdef const int32_t* coordinates = NULL
    if len(points):
        coordinates = &points[0, 0]
    transpose(grid_map.layout.rows_of(plain.base), flipped.rows_of(columns.base))
    cdef Subgoals subgoals = Subgoals(Bitmap(&plain[0], grid.bitmap.stride), Bitmap(&columns[0], grid.columns.stride),
                                      &before[0], coordinates, points.shape[0])
    hierarchy = hierarchy_of(space, &subgoals, 2 * max_subgoals, budget + WORK_PER_SUBGOAL * subgoals.count,
                             label_bytes)
    return hierarchy and stored.Index(plain.base, columns.base, before.base, points.base, **hierarchy)
