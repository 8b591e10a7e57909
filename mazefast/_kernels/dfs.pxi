# Depth-first search, from one end or from both in turn.
#
# Entering a cell pushes its neighbours, the preferred one on top. That visits cells in the order of the
# textbook recursion, but backing out of a dead end is one pop, however long it was.

cdef int dfs(Search* s, bint both_ends) except -1 nogil:
    cdef int64_t i, entry, cell
    cdef int64_t[2] tips  # the last cell that each side entered
    cdef int side = START_SIDE, seen
    cdef bint taking_turns = both_ends
    cdef Stack* stack
    tips[0] = tips[1] = 0
    for i in reversed(range(s.starts.count)):
        push(&s.frontiers[START_SIDE], end_entry(s, s.starts.at[i], START_SIDE))
    for i in reversed(range(s.goals.count)):
        push(&s.frontiers[GOAL_SIDE], end_entry(s, s.goals.at[i], GOAL_SIDE))
    if not both_ends:
        mark_goals(s)
        if s.rule == FOUR and s.order != NULL and not s.tracing:
            return dive(s)
    while True:
        stack = &s.frontiers[side]
        if not stack.size:
            back_out(s, tips[side], 0)
            if not taking_turns or (s.starts if side else s.goals).count == 1:
                return 0
            side, taking_turns = 1 - side, False  # this side may have passed an end that the other has yet to try
            continue
        entry = pop(stack)
        cell = entry >> MARK_BITS
        seen = mark_at(s.marks, cell)
        if seen and seen & 1 == side:
            continue
        back_out(s, tips[side], parent_of(s, cell, entry & MARK_MASK))
        if seen:
            if not both_ends:
                record(s, cell, ENTERED)
            return join(s, entry)
        touch(s, cell)
        add_mark(s.marks, cell, entry & MARK_MASK)
        record(s, cell, ENTERED)
        push_neighbours(s, stack, cell, side)
        tips[side] = cell
        side ^= taking_turns
        beat(&s.pulse, 4)


cdef inline int back_out(Search* s, int64_t cell, int64_t fork) except -1 nogil:
    while s.tracing and cell != fork:
        record(s, cell, DEAD_END)
        cell = parent_of(s, cell, mark_at(s.marks, cell))
    return 0


cdef uint8_t[8] TIE_ORDER = [EAST, SOUTH, WEST, NORTH, NORTH_EAST, SOUTH_EAST, SOUTH_WEST, NORTH_WEST]


cdef int order_by_goal(Search* s, Point point, Points targets, uint8_t* order) except -1 nogil:
    cdef Point target = nearest_of(targets, point)
    cdef int64_t[8] keys
    cdef int64_t key
    cdef int i, j
    for i in range(8):
        key, j = squared_distance(moved(point, TIE_ORDER[i], 1), target), i
        while j and keys[j - 1] > key:
            keys[j], order[j] = keys[j - 1], order[j - 1]
            j -= 1
        keys[j], order[j] = key, TIE_ORDER[i]
    return beat(&s.pulse, targets.count)


cdef inline int push_neighbours(Search* s, Stack* stack, int64_t cell, int side) except -1 nogil:
    cdef unsigned moves = legal_moves(s.bitmap, cell, s.rule)
    cdef uint8_t[8] by_goal
    cdef const uint8_t* order = s.order
    cdef int i, seen
    if order == NULL:
        order_by_goal(s, point_of(s.bitmap, cell), s.starts if side else s.goals, by_goal)
        order = by_goal
    for i in reversed(range(8)):
        if moves >> order[i] & 1:
            seen = mark_at(s.marks, cell + s.offsets[order[i]])
            if not seen or seen & 1 != side:
                push(stack, entry_for(cell + s.offsets[order[i]], order[i], side))
    return 0


cdef int dive(Search* s) except -1 nogil:
    """The common case on its own: one end, four neighbours, a fixed order, no trace."""
    cdef Stack* stack = &s.frontiers[START_SIDE]
    cdef Bitmap bitmap = s.bitmap
    cdef Marks marks = s.marks
    cdef int64_t[16] preferred
    cdef uint8_t[4] last_first
    cdef int64_t* top
    cdef int64_t entry = pop(stack), cell, _
    cdef unsigned moves
    cdef int i, seen
    cdef Fan fan
    for i in range(4):
        last_first[i] = s.order[3 - i]
    make_fan(&fan, bitmap.stride, last_first)
    for i in range(1, 16):
        preferred[i] = fan.offsets[i][fan.counts[i] - 1]
    while True:
        reserve(stack, 4 * 256)
        top = stack.data + stack.size
        for _ in range(256):
            cell = entry >> MARK_BITS
            seen = mark_at(marks, cell)
            if not seen:
                touch(s, cell)
                add_mark(marks, cell, entry & MARK_MASK)
                moves = straight_moves(bitmap, cell) & ONWARD[entry & MARK_MASK]
                if moves:
                    top = fan_out(&fan, top, entry, moves) - 1
                    entry = (entry & ~MARK_MASK) + preferred[moves]  # the top entry, without waiting for its store
                    continue
            elif seen & 1:
                return join(s, entry)
            if top == stack.data:
                return 0
            top -= 1
            entry = top[0]
        stack.size = top - stack.data
        beat(&s.pulse, 256)
