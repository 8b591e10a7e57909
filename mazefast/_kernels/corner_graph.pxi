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


cdef inline int64_t plain_run(Bitmap plain, int64_t cell, bint forward, int64_t reach) noexcept nogil:
    """How many plain cells follow this one; any number from `reach` up, if there are that many."""
    cdef int64_t steps = 0
    cdef uint64_t stops
    while True:
        if forward:
            stops = ~cells_from(plain, cell + steps + 1, 0) & SCAN_MASK
        else:
            stops = ~cells_until(plain, cell - steps - 1, 0) & SCAN_MASK << (64 - SCAN)
        if stops:
            return steps + (lowest_bit(stops) if forward else 63 - highest_bit(stops))
        steps += SCAN
        if steps >= reach:
            return steps


cdef inline int64_t run_to_corner(const Search* s, const Corners* corners, Point point, int64_t cell, int direction,
                                  int64_t reach, Stack* found) except -1 nogil:
    """List the corner that a run meets within `reach` steps, if any, and return how many plain cells it passed."""
    cdef int64_t steps
    if direction & 1:
        steps = plain_run(corners.plain_columns, cell_at(corners.plain_columns, point.col, point.row),
                          direction == SOUTH, reach)
    else:
        steps = plain_run(corners.plain, cell, direction == EAST, reach)
    if steps >= reach:
        return reach
    cell += (steps + 1) * s.offsets[direction]
    if is_open(s.bitmap, cell):
        push(found, corner_number(s, corners, cell))
    return steps


cdef inline int sweep_to_corners(const Search* s, const Corners* corners, Point point, int direction, int one,
                                 int other, const int64_t* reaches, Stack* found) except -1 nogil:
    """No run need be longer than the one before it: what lies beyond is reached through the corner that stopped it."""
    cdef int64_t cell = cell_of(s.bitmap, point), one_reach = reaches[one], other_reach = reaches[other]
    while is_open(s.bitmap, cell + s.offsets[direction]):
        if direction >= 4 and not (one_reach and other_reach or legal_moves(s.bitmap, cell, s.rule) >> direction & 1):
            break
        point = moved(point, direction, 1)
        cell += s.offsets[direction]
        if not is_open(corners.plain, cell):
            return push(found, corner_number(s, corners, cell))
        if one_reach:
            one_reach = run_to_corner(s, corners, point, cell, one, one_reach, found)
        if other_reach:
            other_reach = run_to_corner(s, corners, point, cell, other, other_reach, found)
    return 0


cdef int corners_in_reach(Search* s, const Corners* corners, Point source, Stack* found) except -1 nogil:
    """List the corners that one leg from `source` reaches, unless another corner lies on a way as short."""
    cdef int64_t[4] reaches
    cdef int64_t span = 0
    cdef int direction
    found.size = 0
    if not corners.count:
        return 0
    for direction in range(4):
        if not is_sweep(direction, s.rule):
            reaches[direction] = run_to_corner(s, corners, source, cell_of(s.bitmap, source), direction, s.size, found)
            span += reaches[direction]
    if s.rule == FOUR:
        sweep_to_corners(s, corners, source, NORTH, WEST, EAST, reaches, found)
        sweep_to_corners(s, corners, source, SOUTH, WEST, EAST, reaches, found)
    else:
        sweep_to_corners(s, corners, source, NORTH_WEST, WEST, NORTH, reaches, found)
        sweep_to_corners(s, corners, source, NORTH_EAST, EAST, NORTH, reaches, found)
        sweep_to_corners(s, corners, source, SOUTH_EAST, EAST, SOUTH, reaches, found)
        sweep_to_corners(s, corners, source, SOUTH_WEST, WEST, SOUTH, reaches, found)
    return beat(&s.pulse, 16 + span * (1 + span // 256))
