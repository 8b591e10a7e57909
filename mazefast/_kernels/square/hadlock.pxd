# A* for four neighbors, unit costs and one goal (Hadlock's algorithm), on strips of 64 cells at a time.
#
# A step toward the goal leaves the f-value unchanged, and any other, a detour, adds 2. So the search
# goes in rounds with no heap: round n enters all the cells that take n detours. Neighbors' rounds differ by at most
# one, so a bit per cell, whether its round was odd, is enough to find the way back.

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport llabs
from libc.string cimport memset

from mazefast._kernels.base cimport Stack, append_byte, bit, compact, load_word, poll_interrupt, pop, push, reserve
from mazefast._kernels.general.early_exit cimport lags, should_stop
from mazefast._kernels.model cimport (HEURISTIC, Bitmap, Grid, Query, Route, Scratch, begin_search, left_clean,
                                      needs_only, reverse_steps, squared_gap)
from mazefast._kernels.square.directions cimport NORTH, Point, as_place, cell_at, cell_of, end_point, moved


cdef struct Strip:  # part of a row; the westernmost cell is bit 0
    uint64_t entered
    uint64_t odd
    uint64_t waiting[2]  # to be entered in the next even round, and in the next odd one

cdef struct Strips:  # a queue names a strip by the key `row << PLACE_BITS | col // 64`
    Strip* first     # north to south and then west to east, with a spare one above and below the grid
    int64_t height
    Bitmap bitmap

cdef enum:
    PLACE_BITS = 24
    ONE_ROW = 1 << PLACE_BITS
    STRIP_BATCH = 256


cdef inline Strip* strip_at(Strips strips, int64_t place) noexcept nogil:
    return strips.first + (place & (ONE_ROW - 1)) * strips.height + (place >> PLACE_BITS) + 1


cdef inline int64_t strip_place(Point point) noexcept nogil:
    return <int64_t>point.row * ONE_ROW + (point.col >> 6)


cdef inline int64_t strip_gap(int64_t place, Point goal) noexcept nogil:
    return llabs(goal.row - (place >> PLACE_BITS)) + llabs(goal.col - 64 * (place & (ONE_ROW - 1)))


cdef inline uint64_t free_cells(Strips strips, int64_t place) noexcept nogil:
    """Return a strip's open cells that have not been entered.

    Bits past the end of the row are those of the next row, but the wall between keeps them out of reach.
    """
    cdef int64_t cell = cell_at(strips.bitmap, place >> PLACE_BITS, 64 * (place & (ONE_ROW - 1)))
    return load_word(strips.bitmap.bits + (cell >> 3)) & ~strip_at(strips, place).entered


cdef inline void relax_to(Strips strips, Stack* queues, int64_t place, uint64_t cells, int parity) noexcept nogil:
    """Add cells to a round, and queue their strip unless it is queued already."""
    cdef uint64_t* waiting = &strip_at(strips, place).waiting[parity]
    cells &= free_cells(strips, place)
    queues[parity].data[queues[parity].size] = place
    queues[parity].size += (cells != 0) & (waiting[0] == 0)
    waiting[0] |= cells


cdef inline uint64_t slide_to(int64_t goal_bit, uint64_t cells, uint64_t free) noexcept nogil:
    """Spread cells along their row toward the goal's column. Eastward the carry of a sum does it:

        free     0 1 1 1 1 0 1        (west is on the right)
        cells    0 0 0 1 0 0 0
        sum      1 0 0 0 1 0 1        differs from `free` along the run
    """
    cdef uint64_t way, west
    cdef int k
    if goal_bit > 0:
        way = free if goal_bit >= 63 else free & ((<uint64_t>2 << goal_bit) - 1)
        cells |= ((way + (cells & way)) ^ way) & way
    if goal_bit < 63:
        way = free if goal_bit <= 0 else free >> goal_bit << goal_bit
        west = cells & way
        for k in range(6):
            west |= way & west >> (1 << k)
            way &= way >> (1 << k)
        cells |= west
    return cells


cdef inline void enter_strip(Strips strips, Stack* queues, int64_t place, Point goal, int parity) noexcept nogil:
    cdef Strip* strip = strip_at(strips, place)
    cdef int64_t row = place >> PLACE_BITS, goal_bit = goal.col - 64 * (place & (ONE_ROW - 1))
    cdef uint64_t free = free_cells(strips, place), cells = slide_to(goal_bit, strip.waiting[parity] & free, free)
    strip.waiting[parity] = 0
    strip.entered |= cells
    strip.odd |= cells * parity
    relax_to(strips, queues, place - ONE_ROW, cells, parity ^ (row <= goal.row))
    relax_to(strips, queues, place + ONE_ROW, cells, parity ^ (row >= goal.row))
    relax_to(strips, queues, place, cells << 1 | cells >> 1, parity ^ 1)
    if cells >> 63:
        relax_to(strips, queues, place + 1, 1, parity ^ (goal_bit <= 63))
    if cells & 1 and place & (ONE_ROW - 1):
        relax_to(strips, queues, place - 1, cells << 63, parity ^ (goal_bit >= 0))


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return needs_only(grid, query, HEURISTIC)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef int64_t head = 0, detours = 0, height = grid.shape[1] + 2, place, taken = 0
    cdef Strips strips = Strips(<Strip*>begin_search(scratch, (grid.shape[2] // 64 + 1) * height * sizeof(Strip)),
                                height, grid.bitmap)
    cdef Stack* queues = scratch.frontiers
    cdef Point start = end_point(query.starts, 0), goal = end_point(query.goals, 0)
    cdef int64_t gap = llabs(goal.row - start.row) + llabs(goal.col - start.col), nearest = gap
    cdef int parity = 0, found = False
    route.accelerator = "hadlock"
    reserve(&queues[0], 1)
    relax_to(strips, queues, strip_place(start), bit(start.col & 63), 0)
    while queues[parity].size and not found and not should_stop(grid, query, scratch, 8 * taken):
        if lags(query, scratch, 1 - nearest / (gap + 1.0)):
            break
        reserve(&queues[0], 5 * STRIP_BATCH)
        reserve(&queues[1], 5 * STRIP_BATCH)
        taken = 0
        while taken < STRIP_BATCH and head < queues[parity].size and not found:
            place = queues[parity].data[head]
            if scratch.reused and not strip_at(strips, place).entered:
                push(&scratch.dirty, place)
            enter_strip(strips, queues, place, goal, parity)
            head, taken = head + 1, taken + 1
            if taken & 15 == 0:
                nearest = min(nearest, strip_gap(place, goal))
            found = place == strip_place(goal) and strip_at(strips, place).entered >> (goal.col & 63) & 1
        head = compact(&queues[parity], head)
        if not (found or queues[parity].size):
            parity, detours = parity ^ 1, detours + 1
    if found:
        retrace(grid, strips, goal, gap + 2 * detours, scratch, route)
    if scratch.reused:
        clear_strips(strips, &queues[0])
        clear_strips(strips, &queues[1])
        clear_strips(strips, &scratch.dirty)
        left_clean(scratch)
    return found


cdef inline void clear_strips(Strips strips, Stack* places) noexcept nogil:
    while places.size:
        memset(strip_at(strips, pop(places)), 0, sizeof(Strip))


cdef inline int retrace(const Grid* grid, Strips strips, Point goal, int64_t steps, Scratch* scratch,
                        Route* route) except -1 nogil:
    """Walk back from the goal, straight on where that is as short."""
    cdef Point point = goal, before
    cdef uint64_t odd = strip_at(strips, strip_place(goal)).odd >> (goal.col & 63) & 1, detour
    cdef const Strip* strip
    cdef int direction = NORTH
    while route.steps.size < steps:
        before = moved(point, direction, 1)
        strip = strip_at(strips, strip_place(before if before.col >= 0 else point))
        detour = squared_gap(as_place(before), as_place(goal)) < squared_gap(as_place(point), as_place(goal))
        if (before.col >= 0 and strip.entered >> (before.col & 63) & 1
                and (strip.odd >> (before.col & 63) & 1) == (odd ^ detour)):
            append_byte(&route.steps, direction)
            point, odd = before, odd ^ detour
        else:
            direction = (direction + 1) & 3
        poll_interrupt(&scratch.interrupts, 1)
    route.first = cell_of(grid.bitmap, point)
    reverse_steps(route.steps.data, route.steps.size)
    return 0
