# Breadth-first search, a level at a time, from one end or from both in turn. The first meeting has the fewest steps.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.bitmap cimport Bitmap, is_open
from mazefast._kernels.general.trail cimport AHEAD, begin_marks, entry_after, join, list_entry_steps, look_ahead
from mazefast._kernels.grid cimport MOST_STEPS, Grid, cheapest_step, is_irregular, legal_steps, needs_only_landing
from mazefast._kernels.interrupts cimport poll_interrupt
from mazefast._kernels.marks cimport MARK_BITS, MARK_MASK, START_SIDE, end_entry, side_of
from mazefast._kernels.memory cimport Stack, reserve
from mazefast._kernels.portable cimport rarely, take_lowest
from mazefast._kernels.query cimport Ends, Query, end_cell
from mazefast._kernels.route cimport ENTERED, Route, record
from mazefast._kernels.scratch cimport Scratch, lists_touches, touch
from mazefast._kernels.watch cimport should_stop


cdef enum:
    GROUP = 64  # cells between checks

cdef struct Level:  # as it is filled
    int64_t* end
    int64_t meeting  # an entry that has stepped onto a cell of the other side, or 0


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* marks = begin_marks(grid, query, scratch)
    cdef Stack* last = &scratch.spare
    cdef int64_t i, first, depth = 1
    cdef Level level
    cdef Ends ends
    cdef int side
    for side in range(1 + query.both_ends):
        ends = query.goals if side else query.starts
        reserve(&scratch.frontiers[side], ends.count + 1)
        level = Level(scratch.frontiers[side].data, 0)
        for i in range(ends.count):
            enter(&level, marks, end_entry(end_cell(grid, ends, i), side), not level.meeting)
        if close_level(level, &scratch.frontiers[side], 0, query, scratch, route):
            return join(grid, marks, level.meeting, scratch, route)
    side = START_SIDE
    while scratch.frontiers[side].size and depth * cheapest_step(grid) <= query.limit:
        last[0], scratch.frontiers[side] = scratch.frontiers[side], last[0]
        scratch.frontiers[side].size = first = 0
        while first < last.size:
            i = min(last.size - first, GROUP)
            reserve(&scratch.frontiers[side], i * MOST_STEPS + 1)
            level = expand(grid, query.backward ^ side, side, marks, last.data + first, i, &scratch.frontiers[side])
            if close_level(level, &scratch.frontiers[side], depth * cheapest_step(grid), query, scratch, route):
                return join(grid, marks, level.meeting, scratch, route)
            if query.both_ends:
                poll_interrupt(&scratch.interrupts, 4 * i)
            elif should_stop(grid, query, scratch, 16 * i):
                return False
            first += i
        side, depth = side ^ query.both_ends, depth + 1
    return False


cdef inline int close_level(Level level, Stack* cells, double distance, const Query* query, Scratch* scratch,
                            Route* route) except -1 nogil:
    """Note the cells that have been added. True if the sides have met."""
    cdef int64_t i, size = level.end - cells.data
    for i in range(cells.size, size if query.tracing or lists_touches(scratch) else 0):
        touch(scratch, cells.data[i])
        record(query, route, cells.data[i], ENTERED)
    for i in range(cells.size, size if route.distances != NULL else 0):
        route.distances[cells.data[i]] = distance
    cells.size = size
    if level.meeting and not query.both_ends:
        record(query, route, level.meeting >> MARK_BITS, ENTERED)
    return level.meeting != 0


cdef inline void enter(Level* level, uint8_t* marks, int64_t entry, bint is_legal) noexcept nogil:
    """Add a cell if it has no mark. The writes are made either way, which is quicker than guessing a branch."""
    cdef int64_t cell = entry >> MARK_BITS
    cdef uint8_t mark = marks[cell]
    cdef bint is_new = is_legal & (mark == 0)
    marks[cell], level.end[0] = mark | (entry & MARK_MASK & -is_new), cell
    level.end += is_new
    if rarely(is_legal & (mark != 0) & side_of(mark ^ entry)):
        level.meeting = entry


cdef inline Level expand(const Grid* grid, bint backward, int side, uint8_t* marks, const int64_t* cells, int64_t count,
                         Stack* found) noexcept nogil:
    """Enter the neighbors of some cells, up to the first cell that meets the other side."""
    cdef int64_t[MOST_STEPS] to_entry
    cdef Level level = Level(found.data + found.size, 0)
    cdef Bitmap bitmap = grid.bitmap
    cdef bint is_plain = needs_only_landing(grid, backward)
    cdef int64_t i, cell, entry
    cdef uint64_t steps
    cdef int k, real_count = grid.moves.real_count
    list_entry_steps(grid, to_entry)
    for i in range(count):
        look_ahead(grid, marks, cells[min(i + AHEAD, count - 1)])
        cell = cells[i]
        if is_plain and not is_irregular(grid, cell):
            for k in range(real_count):
                entry = (cell << MARK_BITS | side) + to_entry[k]
                enter(&level, marks, entry, is_open(bitmap, entry >> MARK_BITS))
        else:
            steps = legal_steps(grid, cell, backward)
            while steps:
                enter(&level, marks, entry_after(grid, cell, take_lowest(&steps), side), True)
        if rarely(level.meeting != 0):
            break
    return level
