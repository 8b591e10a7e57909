# Breadth-first search, a level at a time, from one end or from both in turn. The first meeting has the fewest steps.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.base cimport Stack, poll_interrupt, rarely, reserve, take_lowest
from mazefast._kernels.general.early_exit cimport should_stop
from mazefast._kernels.general.search_tree cimport AHEAD, begin_parents, entry_after, join, list_entry_steps, look_ahead
from mazefast._kernels.model cimport (BACKWARD, BOTH_ENDS, ENTERED, MARK_BITS, MARK_MASK, MAX_STEPS, START_SIDE, TRACE,
                                      Bitmap, Ends, Grid, Query, Route, Scratch, end_cell, end_entry, has, is_irregular,
                                      is_open, legal_steps, lists_touches, min_edge_cost, needs_only_landing, record,
                                      side_of, touch)


cdef enum:
    GROUP = 64  # cells between checks

cdef struct Level:  # a level of the search, while it is being filled
    int64_t* end
    int64_t meeting  # an entry that has stepped onto a cell of the other side, or 0


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* parents = begin_parents(grid, query, scratch)
    cdef Stack* last = &scratch.frontiers[2]
    cdef int64_t i, first, depth = 1
    cdef Level level
    cdef Ends ends
    cdef int side
    for side in range(1 + has(query, BOTH_ENDS)):
        ends = query.goals if side else query.starts
        reserve(&scratch.frontiers[side], ends.count + 1)
        level = Level(scratch.frontiers[side].data, 0)
        for i in range(ends.count):
            enter(&level, parents, end_entry(end_cell(grid, ends, i), side), not level.meeting)
        if close_level(level, &scratch.frontiers[side], 0, query, scratch, route):
            return join(grid, parents, level.meeting, scratch, route)
    side = START_SIDE
    while scratch.frontiers[side].size and depth * min_edge_cost(grid) <= query.limit:
        last[0], scratch.frontiers[side] = scratch.frontiers[side], last[0]
        scratch.frontiers[side].size = first = 0
        while first < last.size:
            i = min(last.size - first, GROUP)
            reserve(&scratch.frontiers[side], i * MAX_STEPS + 1)
            level = expand(grid, has(query, BACKWARD) ^ side, side, parents, last.data + first, i,
                           &scratch.frontiers[side])
            if close_level(level, &scratch.frontiers[side], depth * min_edge_cost(grid), query, scratch, route):
                return join(grid, parents, level.meeting, scratch, route)
            if has(query, BOTH_ENDS):
                poll_interrupt(&scratch.interrupts, 4 * i)
            elif should_stop(grid, query, scratch, 16 * i):
                return False
            first += i
        side, depth = side ^ has(query, BOTH_ENDS), depth + 1
    return False


cdef inline int close_level(Level level, Stack* cells, double distance, const Query* query, Scratch* scratch,
                            Route* route) except -1 nogil:
    """Record the cells that have been added to a level. Return True if the two sides have met."""
    cdef int64_t i, size = level.end - cells.data
    if has(query, TRACE) or lists_touches(scratch):
        for i in range(cells.size, size):
            touch(scratch, cells.data[i])
            record(query, route, cells.data[i], ENTERED)
    if route.distances != NULL:
        for i in range(cells.size, size):
            route.distances[cells.data[i]] = distance
    cells.size = size
    if level.meeting and not has(query, BOTH_ENDS):
        record(query, route, level.meeting >> MARK_BITS, ENTERED)
    return level.meeting != 0


cdef inline void enter(Level* level, uint8_t* parents, int64_t entry, bint is_legal) noexcept nogil:
    """Add a cell if it has no mark. The writes are made either way, which is quicker than guessing a branch."""
    cdef int64_t cell = entry >> MARK_BITS
    cdef uint8_t mark = parents[cell]
    cdef bint is_new = is_legal & (mark == 0)
    parents[cell], level.end[0] = mark | (entry & MARK_MASK & -is_new), cell
    level.end += is_new
    if rarely(is_legal & (mark != 0) & side_of(mark ^ entry)):
        level.meeting = entry


cdef inline Level expand(const Grid* grid, bint backward, int side, uint8_t* parents, const int64_t* cells,
                         int64_t count, Stack* found) noexcept nogil:
    """Enter the neighbors of some cells, up to the first cell that meets the other side."""
    cdef int64_t[MAX_STEPS] to_entry
    cdef Level level = Level(found.data + found.size, 0)
    cdef Bitmap bitmap = grid.bitmap
    cdef bint is_plain = needs_only_landing(grid, backward)
    cdef int64_t i, cell, entry
    cdef uint64_t steps
    cdef int k, real_count = grid.moves.real_count
    list_entry_steps(grid, to_entry)
    for i in range(count):
        look_ahead(grid, parents, cells[min(i + AHEAD, count - 1)])
        cell = cells[i]
        if is_plain and not is_irregular(grid, cell):
            for k in range(real_count):
                entry = (cell << MARK_BITS | side) + to_entry[k]
                enter(&level, parents, entry, is_open(bitmap, entry >> MARK_BITS))
        else:
            steps = legal_steps(grid, cell, backward)
            while steps:
                enter(&level, parents, entry_after(grid, cell, take_lowest(&steps), side), True)
        if rarely(level.meeting != 0):
            break
    return level
