# The corner graph (a subgoal graph), which the index is built on.
#
# A corner is an open cell at which a shortest path may have to turn round a wall. Some shortest path between any two
# cells is a chain of legs from corner to corner (see jps.pxi), so the corners and the legs between them keep every
# distance. A corridor becomes its bends; an empty room becomes nothing.

cdef struct Corners:
    Bitmap plain            # open cells that are not corners, so that a run stops at corners and walls alike
    Bitmap plain_columns
    const int32_t* before   # how many corners precede each 64 cells
    const Point* points
    int64_t count

# Lengths in the index are whole numbers, so equal paths tie exactly. This ratio is a convergent of the
# square root of 2, and orders any two paths of under 10^7 steps as their true lengths do.
cdef double STRAIGHT_UNITS = 93222358
cdef double DIAGONAL_UNITS = 131836323


cdef inline double leg_units(Point a, Point b, int rule) noexcept nogil:
    cdef int64_t rows = llabs(b.row - a.row), cols = llabs(b.col - a.col)
    if rule == FOUR:
        return (rows + cols) * STRAIGHT_UNITS
    return max(rows, cols) * STRAIGHT_UNITS + min(rows, cols) * (DIAGONAL_UNITS - STRAIGHT_UNITS)


cdef inline bint is_corner(const Search* s, int64_t cell) noexcept nogil:
    cdef unsigned straight = straight_moves(s.bitmap, cell)
    cdef unsigned between_open_sides = straight & next_sides(straight)
    if s.rule >= CUT:
        return (legal_moves(s.bitmap, cell, s.rule) >> 4 & ~between_open_sides) != 0
    return (between_open_sides & ~open_diagonals(s.bitmap, cell)) != 0


cdef int find_corners(Search* s, uint8_t* plain, int32_t* before, Buffer* points, int64_t most) except -1 nogil:
    """Clear the corners from `plain`, a copy of the bitmap, and list them. False if there are over `most`."""
    cdef int64_t word, cell, count = 0
    cdef uint64_t remaining
    for word in range(s.size // 64):
        before[word] = <int32_t>count
        remaining = load_word(plain + 8 * word)
        while remaining:
            cell = 64 * word + lowest_bit(remaining)
            remaining &= remaining - 1
            if is_corner(s, cell):
                plain[cell >> 3] &= ~(1 << (cell & 7))
                (<Point*>extend(points, sizeof(Point)))[0] = point_of(s.bitmap, cell)
                count += 1
        if count > most:
            return False
        beat(&s.pulse, 64)
    return True


cdef inline int64_t corner_number(const Search* s, const Corners* corners, int64_t cell) noexcept nogil:
    cdef uint64_t here = load_word(s.bitmap.bits + (cell >> 6 << 3)) & ~load_word(corners.plain.bits + (cell >> 6 << 3))
    # The cap matters only if another thread is editing the map, and then the answer is thrown away.
    return min(corners.before[cell >> 6] + count_bits(here & ((<uint64_t>1 << (cell & 63)) - 1)), corners.count - 1)


cdef inline int64_t run_to_corner(const Search* s, const Corners* corners, Point point, int direction, int64_t reach,
                                  Stack* found) except -1 nogil:
    """List the corner that a run meets within `reach` steps, if any, and return how many plain cells it passed."""
    cdef Bitmap plain = corners.plain_columns if direction & 1 else corners.plain
    cdef int64_t cell = cell_at(plain, point.col, point.row) if direction & 1 else cell_of(plain, point)
    cdef int64_t steps = 1
    cdef uint64_t stops
    while steps <= reach:
        if direction >= EAST:
            stops = ~cells_from(plain, cell + steps, 0) & SCAN_MASK
        else:
            stops = ~cells_until(plain, cell - steps, 0) & SCAN_MASK << (64 - SCAN)
        if stops:
            steps += lowest_bit(stops) if direction >= EAST else 63 - highest_bit(stops)
            break
        steps += SCAN
    if steps > reach:
        return reach
    cell = cell_of(s.bitmap, moved(point, direction, steps))
    if is_open(s.bitmap, cell):
        push(found, corner_number(s, corners, cell))
    return steps - 1


cdef int corners_in_reach(Search* s, const Corners* corners, Point source, Stack* found) except -1 nogil:
    """List the corners that one leg from `source` reaches, unless another corner lies on a way as short.

    So no run need be longer than the one before it: what lies beyond is reached through the corner that stopped it.
    """
    cdef int direction, one, other
    cdef int64_t cell, one_reach, other_reach
    cdef int64_t[4] reaches
    cdef Point point
    found.size = 0
    if not corners.count:
        return 0
    for direction in range(4):
        if not is_sweep(direction, s.rule):
            reaches[direction] = run_to_corner(s, corners, source, direction, s.size, found)
    for direction in range(4 if s.rule == FOUR else 8):
        if not is_sweep(direction, s.rule):
            continue
        point, cell = source, cell_of(s.bitmap, source)
        one, other = lowest_bit(runs_of(direction)), highest_bit(runs_of(direction))
        one_reach, other_reach = reaches[one], reaches[other]
        while legal_moves(s.bitmap, cell, s.rule) >> direction & 1:
            point = moved(point, direction, 1)
            cell += s.offsets[direction]
            if not is_open(corners.plain, cell):
                push(found, corner_number(s, corners, cell))
                break
            one_reach = run_to_corner(s, corners, point, one, one_reach, found)
            other_reach = run_to_corner(s, corners, point, other, other_reach, found)
            beat(&s.pulse, 8)
    return 0
