# Hub labels (Abraham and others, 2012), read off a whole contraction hierarchy from the top down.
#
# A subgoal's label lists its distances to a few more important subgoals, its hubs, such that any two have a hub
# in common on a shortest way between them. A query then needs no search: it compares the labels around its two ends.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.stdlib cimport free

from mazefast._kernels.base cimport Buffer, Stack, extend, poll_interrupt, push, rarely, zeroed
from mazefast._kernels.index.arrays cimport Index, Labels, Subgoals, Way
from mazefast._kernels.index.ch_query cimport unpack
from mazefast._kernels.index.subgoals cimport leg_units, subgoal_at, subgoal_number, subgoals_in_reach
from mazefast._kernels.model cimport (DIAGONALS, GOAL_SIDE, START_SIDE, Grid, Query, Route, Scratch, begin_search,
                                      is_open, left_clean, needs_only, reverse_steps)
from mazefast._kernels.square.directions cimport Point, cell_of, end_point
from mazefast._kernels.square.legs cimport add_leg, go_direct, is_sweep, leg_is_clear


cdef struct Labeling:  # the arrays as they grow
    Buffer hubs, distances, ways

cdef struct Meeting:
    double units
    int64_t subgoals[2]  # the first that each end comes to
    int32_t hub         # or -1, if the goal sees the start's subgoal


cdef inline double closeness(double units) noexcept nogil:
    """Return 2^53 less a length, so that fresh zeros stand for infinity. Lengths are whole numbers below 2^53."""
    return 2.0 ** 53 - units


cdef inline int label_subgoals(const Index* index, const Stack* order, int64_t most, Labeling* made, int32_t* spans,
                               Scratch* scratch) except -1 nogil:
    """Label every subgoal, and return False if that takes over `most` entries.

    `order` is the order of contraction, and a hub is named by its index in that.
    """
    cdef double* best = <double*>zeroed(order.size * (sizeof(double) + sizeof(Way)))
    cdef int64_t rank
    try:
        for rank in reversed(range(order.size)):
            label_subgoal(index, order, rank, made, spans, best, <Way*>(best + order.size), scratch)
            if made.hubs.size > most * <int64_t>sizeof(int32_t):
                return False
    finally:
        free(best)
    return True


cdef inline int label_subgoal(const Index* index, const Stack* order, int64_t rank, Labeling* made, int32_t* spans,
                              double* best, Way* ways, Scratch* scratch) except -1 nogil:
    """Merge the labels above a subgoal, and drop each hub that is nearer by way of another."""
    cdef Stack* found = &scratch.frontiers[0]
    cdef int64_t subgoal = order.data[rank], arc, entry, hub, i
    cdef double candidate
    cdef bint is_needed
    found.size = 0
    for arc in range(index.first_arc[subgoal], index.first_arc[subgoal + 1]):
        for entry in range(spans[2 * index.arcs[arc].to], spans[2 * index.arcs[arc].to + 1]):
            hub = (<int32_t*>made.hubs.data)[entry]
            candidate = closeness(index.arcs[arc].length + (<double*>made.distances.data)[entry])
            if not best[hub]:
                push(found, hub)
            if candidate > best[hub]:
                best[hub], ways[hub] = candidate, Way(index.arcs[arc].link, <int32_t>entry)
    spans[2 * subgoal] = <int32_t>(made.hubs.size // 4)
    add_entry(made, rank, 0, Way(-1, 0))
    for i in range(found.size):
        hub, is_needed = found.data[i], True
        for entry in range(spans[2 * order.data[hub]] + 1, spans[2 * order.data[hub] + 1]):
            if best[(<int32_t*>made.hubs.data)[entry]] - (<double*>made.distances.data)[entry] >= best[hub]:
                is_needed = False
                break
        if is_needed:
            add_entry(made, hub, closeness(best[hub]), ways[hub])
    spans[2 * subgoal + 1] = <int32_t>(made.hubs.size // 4)
    for i in range(found.size):
        best[found.data[i]] = 0
    return poll_interrupt(&scratch.interrupts, 16 * found.size)


cdef inline int add_entry(Labeling* made, int64_t hub, double units, Way way) except -1 nogil:
    (<int32_t*>extend(&made.hubs, sizeof(int32_t)))[0] = <int32_t>hub
    (<double*>extend(&made.distances, sizeof(double)))[0] = units
    (<Way*>extend(&made.ways, sizeof(Way)))[0] = way
    return 0


cdef inline int measure_runs(const Grid* grid, uint16_t* runs, Scratch* scratch) except -1 nogil:
    """Write, for each cell and straight direction, the steps to the next jump point, or 0 if a wall comes first."""
    cdef int64_t i, cell, ahead, offset, beside
    cdef int direction
    for direction in range(4):
        offset, beside = grid.moves.offsets[direction], grid.moves.offsets[(direction + 1) & 3]
        for i in range(grid.shape[1] * grid.bitmap.stride):
            cell = grid.origin + (i if offset < 0 else grid.shape[1] * grid.bitmap.stride - 1 - i)
            ahead = cell + offset
            if is_open(grid.bitmap, cell) and is_open(grid.bitmap, ahead):
                if (is_open(grid.bitmap, ahead + beside) > is_open(grid.bitmap, cell + beside)
                        or is_open(grid.bitmap, ahead - beside) > is_open(grid.bitmap, cell - beside)):
                    runs[4 * cell + direction] = 1
                elif runs[4 * ahead + direction]:
                    runs[4 * cell + direction] = runs[4 * ahead + direction] + 1
        poll_interrupt(&scratch.interrupts, grid.size)
    return 0


cdef inline int list_run(const Grid* grid, int64_t cell, int direction, Stack* found) except -1 nogil:
    cdef int64_t steps = grid.index.labels.runs[4 * cell + direction]
    if steps:
        push(found, subgoal_number(grid, &grid.index.subgoals, cell + steps * grid.moves.offsets[direction]))
    return 0


cdef inline int first_subgoals(const Grid* grid, Point end, Stack* found, Scratch* scratch) except -1 nogil:
    """List the subgoals at which a path from an end may first turn.

    Those are the end's straight jump points, far fewer than all the subgoals that it sees.
    """
    cdef int64_t cell, first = cell_of(grid.bitmap, end)
    cdef int direction, one, other
    if not is_open(grid.index.subgoals.plain, first):
        return push(found, subgoal_number(grid, &grid.index.subgoals, first))
    if grid.index.labels.runs == NULL:
        return subgoals_in_reach(grid, &grid.index.subgoals, end, found, &scratch.interrupts)
    for direction in range(grid.moves.count):
        if not is_sweep(direction, grid.rule):
            list_run(grid, first, direction, found)
            continue
        cell = first
        one, other = (direction + (direction < 4)) & 3, (direction + (3 if direction < 4 else 1)) & 3
        while is_open(grid.bitmap, cell + grid.moves.offsets[direction]) and (direction < 4 or (
                is_open(grid.bitmap, cell + grid.moves.offsets[one])
                & is_open(grid.bitmap, cell + grid.moves.offsets[other]))):
            cell += grid.moves.offsets[direction]
            list_run(grid, cell, one, found)
            list_run(grid, cell, other, found)
    return 0


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return grid.index != NULL and grid.index.labels.spans != NULL and needs_only(grid, query, DIAGONALS)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef const Subgoals* subgoals = &grid.index.subgoals
    cdef Point[2] ends = [end_point(query.starts, 0), end_point(query.goals, 0)]
    cdef int64_t i, before
    cdef int side
    route.accelerator = "hub_labels"
    if go_direct(grid, query, route):
        return True
    cdef double* best = <double*>begin_search(scratch, subgoals.count * sizeof(double))
    for side in range(2):
        first_subgoals(grid, ends[side], &scratch.frontiers[side], scratch)
    cdef Meeting meeting = compare_labels(grid, ends, scratch.frontiers, best)
    left_clean(scratch)
    for i in range(scratch.frontiers[START_SIDE].size):
        try_direct(grid, ends, scratch.frontiers[START_SIDE].data[i], &meeting)
    if meeting.units == INFINITY:
        return False
    route.first = cell_of(grid.bitmap, ends[START_SIDE])
    for side in range(2):
        before = route.steps.size
        add_leg(&route.steps, ends[side], subgoal_at(subgoals, meeting.subgoals[side]), grid.rule)
        climb_to_hub(grid, meeting.subgoals[side], meeting.hub, scratch, &route.steps)
    reverse_steps(route.steps.data + before, route.steps.size - before)
    return True


cdef inline Meeting compare_labels(const Grid* grid, const Point* ends, const Stack* found,
                                   double* best) noexcept nogil:
    """Return the best meeting of the two ends' labels at a hub. `best` holds zeros before and after the call."""
    cdef Labels labels = grid.index.labels
    cdef Meeting meeting
    cdef double lead, near, nearest = 0, nearest_at_hub = 0
    cdef int64_t i, subgoal, entry
    for i in range(found[START_SIDE].size):
        subgoal = found[START_SIDE].data[i]
        lead = closeness(leg_units(ends[START_SIDE], subgoal_at(&grid.index.subgoals, subgoal), grid.rule))
        for entry in range(labels.spans[2 * subgoal], labels.spans[2 * subgoal + 1]):
            best[labels.hubs[entry]] = max(best[labels.hubs[entry]], lead - labels.distances[entry])
    meeting.hub, meeting.subgoals[START_SIDE], meeting.subgoals[GOAL_SIDE] = -1, 0, 0
    for i in range(found[GOAL_SIDE].size):
        subgoal = found[GOAL_SIDE].data[i]
        lead = leg_units(ends[GOAL_SIDE], subgoal_at(&grid.index.subgoals, subgoal), grid.rule)
        near = nearest + lead
        for entry in range(labels.spans[2 * subgoal], labels.spans[2 * subgoal + 1]):
            if rarely(best[labels.hubs[entry]] - labels.distances[entry] > near):
                near, meeting.hub = best[labels.hubs[entry]] - labels.distances[entry], labels.hubs[entry]
                meeting.subgoals[GOAL_SIDE], nearest_at_hub = subgoal, best[meeting.hub]
        nearest = near - lead
    for i in range(found[START_SIDE].size):
        subgoal = found[START_SIDE].data[i]
        lead = closeness(leg_units(ends[START_SIDE], subgoal_at(&grid.index.subgoals, subgoal), grid.rule))
        for entry in range(labels.spans[2 * subgoal], labels.spans[2 * subgoal + 1]):
            best[labels.hubs[entry]] = 0
            if labels.hubs[entry] == meeting.hub and lead - labels.distances[entry] == nearest_at_hub:
                meeting.subgoals[START_SIDE] = subgoal
    meeting.units = closeness(nearest) if meeting.hub >= 0 else INFINITY
    return meeting


cdef inline void try_direct(const Grid* grid, const Point* ends, int64_t subgoal, Meeting* meeting) noexcept nogil:
    """Update `meeting` if the path that turns only once, at `subgoal`, is clear and shorter.

    Such a subgoal may be a jump point for the start but not for the goal.
    """
    cdef Point point = subgoal_at(&grid.index.subgoals, subgoal)
    cdef double units = leg_units(ends[START_SIDE], point, grid.rule) + leg_units(ends[GOAL_SIDE], point, grid.rule)
    if units < meeting.units and leg_is_clear(grid, ends[GOAL_SIDE], point, grid.bitmap):
        meeting.units, meeting.hub = units, -1
        meeting.subgoals[START_SIDE] = meeting.subgoals[GOAL_SIDE] = subgoal


cdef inline int climb_to_hub(const Grid* grid, int64_t subgoal, int32_t hub, Scratch* scratch,
                             Buffer* steps) except -1 nogil:
    cdef const Labels* labels = &grid.index.labels
    cdef int64_t entry = labels.spans[2 * subgoal]
    while hub >= 0 and labels.hubs[entry] != hub:
        entry += 1
    while labels.ways[entry].link >= 0:
        subgoal, entry = unpack(grid, labels.ways[entry].link, subgoal, scratch, steps), labels.ways[entry].entry
    return 0
