# Every search answers with a route: a first point and one direction byte per step.

cdef void turn_round(uint8_t* steps, int64_t count) noexcept nogil:
    """Make a run of steps lead the other way."""
    cdef int64_t i
    for i in range((count + 1) // 2):
        steps[i], steps[count - 1 - i] = steps[count - 1 - i] ^ 2, steps[i] ^ 2


cdef int join(Search* s, int64_t entry) except -1 nogil:
    """Build the route through an entry that has stepped onto a cell of the other side."""
    cdef int side = entry & 1, mark = entry & MARK_MASK
    cdef int64_t met = entry >> MARK_BITS
    cdef int64_t[2] cells
    cdef Buffer* trails[2]
    trails[START_SIDE], trails[GOAL_SIDE] = &s.steps, &s.back_steps
    s.steps.size = s.back_steps.size = 0
    cells[0] = cells[1] = met
    if mark >= FIRST_STEP:
        (<uint8_t*>extend(trails[side], 1))[0] = direction_of(mark) ^ 2
    cells[side] = parent_of(s, met, mark)
    walk_back(s, cells)
    s.first = point_of(s.bitmap, cells[START_SIDE] or met)
    turn_round(s.steps.data, s.steps.size)
    if s.back_steps.size:
        memcpy(extend(&s.steps, s.back_steps.size), s.back_steps.data, s.back_steps.size)
    return 1


cdef int walk_back(Search* s, int64_t* cells) except -1 nogil:
    """Follow the marks from two cells to their end points: both at once, since each step waits on a load."""
    cdef Marks marks = s.marks
    cdef int64_t one = cells[0], other = cells[1], batch = 64, i
    cdef const int64_t* shifts = s.seam_shifts
    cdef int64_t[32] back
    cdef int one_mark, other_mark
    cdef uint8_t* one_trail
    cdef uint8_t* other_trail
    for i in range(20):
        back[i] = s.offsets[direction_of(i)] if i >= FIRST_STEP else 0
    while mark_at(marks, one) >= FIRST_STEP or mark_at(marks, other) >= FIRST_STEP:
        one_trail, other_trail = <uint8_t*>extend(&s.steps, batch), <uint8_t*>extend(&s.back_steps, batch)
        for i in range(batch):
            one_mark, other_mark = mark_at(marks, one), mark_at(marks, other)
            if (one_mark | other_mark) < FIRST_STEP:
                break
            one_trail[0], other_trail[0] = direction_of(one_mark) ^ 2, direction_of(other_mark) ^ 2
            one_trail += one_mark >= FIRST_STEP
            other_trail += other_mark >= FIRST_STEP
            one, other = landing(shifts, one - back[one_mark]), landing(shifts, other - back[other_mark])
        s.steps.size, s.back_steps.size = one_trail - s.steps.data, other_trail - s.back_steps.data
        beat(&s.pulse, batch)
        batch = min(2 * batch, 1 << 16)
    cells[0], cells[1] = one, other
    return 0


cdef struct Leg:  # the way between two points that is tried first: one direction, then another
    int directions[2]
    int64_t counts[2]


cdef inline Leg leg_between(Point a, Point b, int rule) noexcept nogil:
    """Diagonally and then straight; with four neighbours, along the column and then the row."""
    cdef Leg leg
    cdef int64_t rows = llabs(b.row - a.row), cols = llabs(b.col - a.col)
    cdef int vertical = SOUTH if b.row > a.row else NORTH, horizontal = EAST if b.col > a.col else WEST
    if rule == FOUR:
        leg.directions[0], leg.directions[1] = vertical, horizontal
        leg.counts[0], leg.counts[1] = rows, cols
    else:
        leg.directions[0] = 4 + (horizontal if vertical == horizontal + 1 else vertical)
        leg.directions[1] = vertical if rows > cols else horizontal
        leg.counts[0], leg.counts[1] = min(rows, cols), llabs(rows - cols)
    return leg


cdef bint leg_is_clear(const Search* s, Point a, Point b, Bitmap passable) noexcept nogil:
    """Whether every step from a to b is legal, and every cell between them is set in `passable`."""
    cdef Leg leg = leg_between(a, b, s.rule)
    cdef int64_t cell = cell_of(s.bitmap, a), last = cell_of(s.bitmap, b), _
    cdef int part
    for part in range(2):
        for _ in range(leg.counts[part]):
            if leg.directions[part] >= 4 and not legal_moves(s.bitmap, cell, s.rule) >> leg.directions[part] & 1:
                return False
            cell += s.offsets[leg.directions[part]]
            if cell != last and not is_open(passable, cell):
                return False
    return True


cdef inline int add_leg(Search* s, Point a, Point b) except -1 nogil:
    cdef Leg leg = leg_between(a, b, s.rule)
    cdef uint8_t* steps = <uint8_t*>extend(&s.steps, leg.counts[0] + leg.counts[1])
    memset(steps, leg.directions[0], leg.counts[0])
    memset(steps + leg.counts[0], leg.directions[1], leg.counts[1])
    return 0


cdef int go_direct(Search* s) except -1 nogil:
    """Take the plain leg from the one start to the one goal, if nothing is in its way."""
    if not leg_is_clear(s, s.starts.at[0], s.goals.at[0], s.bitmap):
        return 0
    s.first = s.starts.at[0]
    add_leg(s, s.first, s.goals.at[0])
    return 1


cdef inline double step_cost(const Search* s, int64_t left, int64_t entered, int direction) noexcept nogil:
    cdef double length = s.diagonal_length if direction >= 4 else 1
    if s.cost == NULL:
        return length
    return length * (s.leaving_share * s.cost[left] + (1 - s.leaving_share) * s.cost[entered])


cdef double route_cost(const Search* s) noexcept nogil:
    cdef int64_t i, diagonals = 0, cell = cell_of(s.bitmap, s.first)
    cdef double total = 0
    if s.cost != NULL:
        for i in range(s.steps.size):
            total += step_cost(s, cell, cell + s.offsets[s.steps.data[i]], s.steps.data[i])
            cell += s.offsets[s.steps.data[i]]
        return total
    if s.rule != FOUR:
        for i in range(s.steps.size):
            diagonals += s.steps.data[i] >> 2
    return (s.steps.size - diagonals) + diagonals * s.diagonal_length


cdef void write_points(Point point, const uint8_t* steps, int64_t count, Point* path) noexcept nogil:
    """A point is moved as one word. Neither half ever goes below zero, so nothing is borrowed from the other."""
    cdef uint64_t[8] moves
    cdef uint64_t word = word_of(point)
    cdef int64_t i
    for i in range(8):
        moves[i] = word_of(moved(Point(1, 1), i, 1)) - word_of(Point(1, 1))
    for i in range(count):
        memcpy(path + i, &word, 8)
        word += moves[steps[i]]
    memcpy(path + count, &word, 8)


cdef inline uint64_t word_of(Point point) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, &point, 8)
    return word
