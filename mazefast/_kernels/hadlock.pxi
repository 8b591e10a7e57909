# A* for four neighbours, unit costs and one goal (Hadlock's algorithm), on strips of 64 cells at a time.
#
# A step toward the goal leaves the estimate of the whole path unchanged, and any other, a detour, adds 2. So the search
# goes in rounds with no heap: round n enters all the cells that take n detours. Neighbours' rounds differ by at most
# one, so a bit per cell, whether its round was odd, is enough to find the way back.

cdef struct Strip:  # part of a row; the westernmost cell is bit 0
    uint64_t entered
    uint64_t odd
    uint64_t waiting[2]  # to be entered in the next even round, and in the next odd one

cdef struct Strips:  # a queue names a strip by its place, `row << PLACE_BITS | col // 64`
    Strip* first     # north to south and then west to east, with a spare one above and below the grid
    int64_t height
    Bitmap bitmap

cdef enum:
    PLACE_BITS = 24
    ONE_ROW = 1 << PLACE_BITS
    STRIP_BATCH = 256


cdef inline Strip* strip_at(Strips strips, int64_t place) noexcept nogil:
    return strips.first + (place & (ONE_ROW - 1)) * strips.height + (place >> PLACE_BITS) + 1


cdef inline int64_t place_of(Point point) noexcept nogil:
    return <int64_t>point.row * ONE_ROW + (point.col >> 6)


cdef inline uint64_t free_cells(Strips strips, int64_t place) noexcept nogil:
    """Bits past the end of the row are those of the next, but the wall between keeps them out of reach."""
    cdef int64_t cell = cell_at(strips.bitmap, place >> PLACE_BITS, 64 * (place & (ONE_ROW - 1)))
    return load_word(strips.bitmap.bits + (cell >> 3)) & ~strip_at(strips, place).entered


cdef inline void offer(Strips strips, Stack* queues, int64_t place, uint64_t cells, int parity) noexcept nogil:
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
    offer(strips, queues, place - ONE_ROW, cells, parity ^ (row <= goal.row))
    offer(strips, queues, place + ONE_ROW, cells, parity ^ (row >= goal.row))
    offer(strips, queues, place, cells << 1 | cells >> 1, parity ^ 1)
    if cells >> 63:
        offer(strips, queues, place + 1, 1, parity ^ (goal_bit <= 63))
    if cells & 1 and place & (ONE_ROW - 1):
        offer(strips, queues, place - 1, cells << 63, parity ^ (goal_bit >= 0))


cdef int hadlock(Search* s) except -1 nogil:
    cdef Stack* queues = s.frontiers
    cdef Point start = s.starts.at[0], goal = s.goals.at[0]
    cdef int64_t head = 0, detours = 0, count = (s.cols // 64 + 1) * (s.rows + 2), place, i
    cdef int parity = 0, found = False
    cdef Strips strips
    need_marks(s, count * sizeof(Strip))
    strips.first, strips.height, strips.bitmap = <Strip*>s.marks.data, s.rows + 2, s.bitmap
    reserve(&queues[0], 1)
    offer(strips, queues, place_of(start), <uint64_t>1 << (start.col & 63), 0)
    while queues[parity].size and not found:
        reserve(&queues[0], 5 * STRIP_BATCH)
        reserve(&queues[1], 5 * STRIP_BATCH)
        for i in range(STRIP_BATCH):
            place = queues[parity].data[head]
            if s.touch_limit and not strip_at(strips, place).entered:
                push(&s.touched, place)
            enter_strip(strips, queues, place, goal, parity)
            head += 1
            found = place == place_of(goal) and strip_at(strips, place).entered >> (goal.col & 63) & 1
            if found or head == queues[parity].size:
                break
        head = close_up(&queues[parity], head)
        if not (found or queues[parity].size):
            parity, detours = parity ^ 1, detours + 1
        beat(&s.pulse, 4 * i + 4)
    if found:
        retrace_strips(s, strips, llabs(goal.row - start.row) + llabs(goal.col - start.col) + 2 * detours)
    clear_strips(strips, &queues[0])
    clear_strips(strips, &queues[1])
    clear_strips(strips, &s.touched)
    return found


cdef void clear_strips(Strips strips, Stack* places) noexcept nogil:
    while places.size:
        memset(strip_at(strips, pop(places)), 0, sizeof(Strip))


cdef int retrace_strips(Search* s, Strips strips, int64_t steps) except -1 nogil:
    """Walk back from the goal, straight on where that is as short. It ends even if an edit has spoilt the strips."""
    cdef Point goal = s.goals.at[0], point = goal, before
    cdef uint64_t odd = strip_at(strips, place_of(goal)).odd >> (goal.col & 63) & 1, detour
    cdef const Strip* strip
    cdef int direction = NORTH
    cdef int64_t _
    for _ in range(4 * steps):
        before = moved(point, direction, 1)
        strip = strip_at(strips, place_of(before if before.col >= 0 else point))
        detour = squared_distance(before, goal) < squared_distance(point, goal)
        if (before.col >= 0 and strip.entered >> (before.col & 63) & 1
                and strip.odd >> (before.col & 63) & 1 == odd ^ detour):
            (<uint8_t*>extend(&s.steps, 1))[0] = direction
            point, odd = before, odd ^ detour
            if s.steps.size == steps:
                break
        else:
            direction = (direction + 1) & 3
        beat(&s.pulse, 1)
    s.first = point
    turn_round(s.steps.data, s.steps.size)
    return 0
