# A* for four neighbours, unit costs and one goal (Hadlock's algorithm).
#
# A step toward the goal leaves the estimate of the whole path unchanged, and any other adds 2. So two stacks
# replace the heap: `now` for the present estimate and `later` for the next. Their entries hold a row and a column
# where others hold a cell, which spares a division in telling which way the goal lies.

cdef enum:
    COL_BITS = 29
    HADLOCK_BATCH = 256

cdef uint8_t[4] HADLOCK_ORDER = [NORTH, SOUTH, WEST, EAST]


cdef inline int64_t cell_in(Bitmap bitmap, int64_t entry) noexcept nogil:
    return cell_at(bitmap, entry >> (MARK_BITS + COL_BITS), entry >> MARK_BITS & ((1 << COL_BITS) - 1))


cdef int hadlock(Search* s) except -1 nogil:
    cdef Stack* now = &s.frontiers[0]
    cdef Stack* later = &s.frontiers[1]
    cdef Bitmap bitmap = s.bitmap
    cdef Marks marks = s.marks
    cdef Point start = s.starts.at[0], goal = s.goals.at[0]
    cdef int64_t* top
    cdef int64_t* later_top
    cdef int64_t entry, cell, row, col, _
    cdef unsigned moves, toward
    cdef int seen
    cdef Fan fan
    make_fan(&fan, 1 << COL_BITS, HADLOCK_ORDER)
    mark_goals(s)
    push(now, (<int64_t>start.row << COL_BITS | start.col) << MARK_BITS | END_POINT)
    while now.size:
        reserve(now, 4 * HADLOCK_BATCH)
        make_room(s, later)
        top, later_top = now.data + now.size, later.data + later.size
        for _ in range(HADLOCK_BATCH):
            if top == now.data:
                break
            top -= 1
            entry = top[0]
            cell = cell_in(bitmap, entry)
            seen = mark_at(marks, cell)
            if seen & 1:
                record(s, cell, ENTERED)
                return join(s, cell << MARK_BITS | (entry & MARK_MASK))
            if seen:
                continue
            touch(s, cell)
            record(s, cell, ENTERED)
            add_mark(marks, cell, entry & MARK_MASK)
            row, col = entry >> (MARK_BITS + COL_BITS), entry >> MARK_BITS & ((1 << COL_BITS) - 1)
            toward = ((col > goal.col) << WEST | (row > goal.row) << NORTH
                      | (col < goal.col) << EAST | (row < goal.row) << SOUTH)
            moves = straight_moves(bitmap, cell) & ONWARD[entry & MARK_MASK]
            top = fan_out(&fan, top, entry, moves & toward)
            later_top = fan_out(&fan, later_top, entry, moves & ~toward)
        now.size, later.size = top - now.data, later_top - later.data
        if not now.size:
            now, later = later, now
            drop_stale(s, now)
        beat(&s.pulse, HADLOCK_BATCH)
    return 0


cdef void drop_stale(Search* s, Stack* stack) noexcept nogil:
    """Remove, without branching, the entries of cells that have been entered since they were pushed."""
    cdef Bitmap bitmap = s.bitmap
    cdef Marks marks = s.marks
    cdef int64_t* entries = stack.data
    cdef int64_t i, kept = 0
    cdef int seen
    for i in range(stack.size):
        seen = mark_at(marks, cell_in(bitmap, entries[i]))
        entries[kept] = entries[i]
        kept += (seen == 0) | (seen & 1)
    stack.size = kept


cdef inline int make_room(Search* s, Stack* later) except -1 nogil:
    """In an open room most of `later` goes stale; keeping it would take 8 bytes a cell."""
    if later.size + 4 * HADLOCK_BATCH > later.capacity:
        drop_stale(s, later)
        reserve(later, later.size + 8 * HADLOCK_BATCH)
    return 0
