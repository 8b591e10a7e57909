# Jump point search: A* that stops only where a shortest path may have to turn round a wall.
#
# Of equal paths it follows the one that sweeps first (diagonally; with four neighbours, north or south) and runs
# second (straight; with four neighbours, east or west). A run is scanned 56 cells at a time. Going east, it stops
# at x, where the side opens after a wall, or one cell sooner if corners may be cut:
#
#     # # # . .        side & ~(side << 1)
#     > > > x .
#
# A sweep queues the ends of its runs directly. Sweeps and runs also pause when they stray far from the present
# estimate, so that a short query on a vast empty map does not scan to its edge.

cdef struct Jump:
    Point point
    double length    # from the start
    int64_t parent   # its place in `nodes`, shifted up by 4, and the direction of arrival

cdef enum:
    NO_DIRECTION = 8


cdef inline int64_t run_forward(Bitmap bitmap, int64_t cell, int early, int64_t reach) noexcept nogil:
    """Steps to the next stop; if a wall comes first, minus the steps that are free."""
    cdef int64_t done = 0
    cdef uint64_t walls, above, below, stops
    while True:
        walls = ~cells_from(bitmap, cell + done, 0)
        above, below = cells_from(bitmap, cell + done + early, -1), cells_from(bitmap, cell + done + early, 1)
        stops = (walls | (above & ~(above << 1)) | (below & ~(below << 1))) >> 1 & SCAN_MASK
        if stops:
            done += lowest_bit(stops) + 1
            return 1 - done if walls >> 1 & stops & (0 - stops) else done
        done += SCAN
        if done >= reach:
            return done


cdef inline int64_t run_backward(Bitmap bitmap, int64_t cell, int early, int64_t reach) noexcept nogil:
    cdef int64_t done = 0
    cdef uint64_t walls, above, below, stops
    while True:
        walls = ~cells_until(bitmap, cell - done, 0)
        above, below = cells_until(bitmap, cell - done - early, -1), cells_until(bitmap, cell - done - early, 1)
        stops = (walls | (above & ~(above >> 1)) | (below & ~(below >> 1))) << 1 & SCAN_MASK << (64 - SCAN)
        if stops:
            done += 64 - highest_bit(stops)
            return 1 - done if walls << 1 >> highest_bit(stops) & 1 else done
        done += SCAN
        if done >= reach:
            return done


cdef inline int queue_jump(Search* s, Point point, double length, int64_t parent, int direction) except -1 nogil:
    cdef Jump* jump
    if is_settled(s, cell_of(s.bitmap, point)):
        return 0
    jump = <Jump*>extend(&s.nodes, sizeof(Jump))
    jump.point, jump.length, jump.parent = point, length, parent << 4 | direction
    return heap_push(&s.heaps[0], length + estimate(s, point), jump - <Jump*>s.nodes.data)


cdef inline int run(Search* s, Point point, int direction, double length, int64_t parent,
                    int64_t reach) except -1 nogil:
    cdef Bitmap bitmap = s.columns if direction & 1 else s.bitmap
    cdef int64_t cell = cell_at(bitmap, point.col, point.row) if direction & 1 else cell_of(bitmap, point)
    cdef int64_t steps, ahead, i
    cdef Point goal
    if direction >= EAST:
        steps = run_forward(bitmap, cell, s.rule >= CUT, reach)
    else:
        steps = run_backward(bitmap, cell, s.rule >= CUT, reach)
    if s.low_goal.col <= point.col <= s.high_goal.col if direction & 1 else (
            s.low_goal.row <= point.row <= s.high_goal.row):
        for i in range(s.goals.count):
            goal = s.goals.at[i]
            ahead = (goal.row - point.row) * ROW_STEP[direction] + (goal.col - point.col) * COL_STEP[direction]
            if 0 < ahead <= llabs(steps) and (goal.col == point.col if direction & 1 else goal.row == point.row):
                steps = ahead
        beat(&s.pulse, s.goals.count)
    if steps > 0:
        queue_jump(s, moved(point, direction, steps), length + steps, parent, direction)
    return 0


cdef inline unsigned runs_of(int sweep_direction) noexcept nogil:
    """The two directions that branch off a sweep."""
    if sweep_direction < 4:
        return 1 << WEST | 1 << EAST
    return 1 << (sweep_direction & 3) | 1 << ((sweep_direction + 1) & 3)


cdef inline bint is_sweep(int direction, int rule) noexcept nogil:
    return direction & 1 if rule == FOUR else direction >= 4


cdef inline unsigned forced_moves(const Search* s, int64_t cell, int direction, unsigned moves) noexcept nogil:
    """The turns that no other path as short could make in this one's place."""
    cdef unsigned forced = 0
    cdef int hand, side, diagonal
    if s.rule < CUT and is_sweep(direction, s.rule):
        return 0
    for hand in range(2):
        if direction >= 4:
            side, diagonal = (direction + 2 + hand) & 3, 4 + ((direction + 1 + 2 * hand) & 3)
        else:
            side, diagonal = (direction + 1 + 2 * hand) & 3, 4 + ((direction + 3 * hand) & 3)
        if s.rule >= CUT:
            forced |= (~moves >> side & 1) << diagonal
        else:
            forced |= (not is_open(s.bitmap, cell + s.offsets[side] - s.offsets[direction])) * (
                1 << side | 1 << diagonal)
    return forced & moves


cdef inline int sweep(Search* s, Point point, int direction, double length, int64_t parent,
                      double bound) except -1 nogil:
    cdef int64_t cell = cell_of(s.bitmap, point), steps = 0
    cdef unsigned moves, runs = runs_of(direction)
    cdef int one = lowest_bit(runs), other = highest_bit(runs)
    cdef double step = s.diagonal_length if direction >= 4 else 1
    while True:
        steps += 1
        point = moved(point, direction, 1)
        cell += s.offsets[direction]
        moves = legal_moves(s.bitmap, cell, s.rule)
        if (mark_at(s.marks, cell) or forced_moves(s, cell, direction, moves)
                or (steps & 3 == 0 and length + steps * step + estimate(s, point) > bound)):
            return queue_jump(s, point, length + steps * step, parent, direction)
        if moves >> one & 1:
            run(s, point, one, length + steps * step, parent, <int64_t>bound)
        if moves >> other & 1:
            run(s, point, other, length + steps * step, parent, <int64_t>bound)
        beat(&s.pulse, 8)
        if not moves >> direction & 1:
            return 0


cdef int jps(Search* s) except -1 nogil:
    cdef int64_t i, node, cell
    cdef unsigned moves, natural
    cdef int seen, direction
    cdef double bound
    cdef Jump jump
    mark_goals(s)
    for i in range(s.starts.count):
        queue_jump(s, s.starts.at[i], 0, 0, NO_DIRECTION)
    while s.heaps[0].size:
        bound = 1.125 * heap_least(&s.heaps[0])
        node = heap_pop(&s.heaps[0])
        jump = (<Jump*>s.nodes.data)[node]
        cell = cell_of(s.bitmap, jump.point)
        seen = mark_at(s.marks, cell)
        if seen and not seen & 1:
            continue
        record(s, cell, ENTERED)
        if seen:
            return join_jumps(s, node)
        touch(s, cell)
        add_mark(s.marks, cell, END_POINT)
        moves, direction = legal_moves(s.bitmap, cell, s.rule), jump.parent & 15
        if direction != NO_DIRECTION:
            natural = 1 << direction | (runs_of(direction) if is_sweep(direction, s.rule) else 0)
            moves = (moves & natural) | forced_moves(s, cell, direction, moves)
        while moves:
            direction = lowest_bit(moves)
            moves &= moves - 1
            if is_sweep(direction, s.rule):
                sweep(s, jump.point, direction, jump.length, node, bound)
            else:
                run(s, jump.point, direction, jump.length, node, <int64_t>bound)
        beat(&s.pulse, 16)
    return 0


cdef int join_jumps(Search* s, int64_t node) except -1 nogil:
    cdef const Jump* jumps = <Jump*>s.nodes.data
    cdef Stack* chain = &s.frontiers[0]
    while jumps[node].parent & 15 != NO_DIRECTION:
        push(chain, node)
        node = jumps[node].parent >> 4
    s.first = jumps[node].point
    while chain.size:
        node = pop(chain)
        add_leg(s, jumps[jumps[node].parent >> 4].point, jumps[node].point)
    return 1
