# Dijkstra's algorithm and A* on a heap, for any costs and corner rule; and the route back down the distances.

cdef int seed_distances(Search* s) except -1 nogil:
    cdef int64_t i, cell
    if s.distance == NULL:
        s.distance, s.blank = <uint64_t*>zeroed(s.size * sizeof(uint64_t)), bits_of(INFINITY)
    for i in range(s.starts.count):
        cell = cell_of(s.bitmap, s.starts.at[i])
        touch(s, cell)
        set_distance(s, cell, 0)
    return 0


cdef int dijkstra(Search* s) except -1 nogil:
    cdef double leaving_share = s.leaving_share
    cdef int found
    if s.tracing or not fits_buckets(s):
        return by_heap(s, 0)
    if s.rule == FOUR and s.starts.count == 1 == s.goals.count:
        s.leaving_share = 1  # paying for the cell left shifts every path's cost alike, and reads one cost, not four
    found = by_buckets(s)
    s.leaving_share = leaving_share
    return found


cdef int by_heap(Search* s, double guidance) except -1 nogil:
    """`guidance` is what a unit of length costs at the least, which makes this A*; or 0."""
    cdef Heap* heap = &s.heaps[0]
    cdef int64_t i, entry, cell, neighbour
    cdef double distance, here
    cdef unsigned moves
    cdef int seen, direction
    cdef Point point
    seed_distances(s)
    mark_goals(s)
    for i in range(s.starts.count):
        heap_push(heap, 0, end_entry(s, s.starts.at[i], START_SIDE))
    while heap.size:
        entry = heap_pop(heap)
        cell = entry >> MARK_BITS
        seen = mark_at(s.marks, cell)
        if seen & 1:
            return join_straight(s, entry)
        if seen:
            continue
        add_mark(s.marks, cell, entry & MARK_MASK)
        record(s, cell, ENTERED)
        here, point = distance_at(s, cell), point_of(s.bitmap, cell)
        moves = legal_moves(s.bitmap, cell, s.rule) & ONWARD[entry & MARK_MASK]
        while moves:
            direction = lowest_bit(moves)
            moves &= moves - 1
            neighbour = cell + s.offsets[direction]
            distance = here + step_cost(s, cell, neighbour, direction)
            if distance < distance_at(s, neighbour) and distance <= s.limit and not is_settled(s, neighbour):
                touch(s, neighbour)
                set_distance(s, neighbour, distance)
                if guidance:
                    distance += guidance * estimate(s, moved(point, direction, 1))
                heap_push(heap, distance, entry_for(neighbour, direction, START_SIDE))
        beat(&s.pulse, 8)
    return 0


cdef inline bint is_settled(const Search* s, int64_t cell) noexcept nogil:
    cdef int mark = mark_at(s.marks, cell)
    return mark != 0 and not mark & 1


cdef int straightest_mark(const Search* s, int64_t cell, int mark) noexcept nogil:
    """Of the equally cheap ways into a cell, the first in a fixed order, which turns a zigzag into two lines.

    `mark` is the way that the search took, or 0 if it kept no marks.
    """
    cdef unsigned moves = legal_moves(s.bitmap, cell, s.rule)
    cdef double here = distance_at(s, cell), before, step
    cdef int64_t neighbour
    cdef int direction
    while moves and mark != END_POINT:
        direction = lowest_bit(moves)
        moves &= moves - 1
        neighbour = cell + s.offsets[direction]
        before, step = distance_at(s, neighbour), step_cost(s, neighbour, cell, direction)
        # Only a strictly nearer cell will do: free steps could otherwise form a loop.
        if before < here and before + step <= here + min(1e-12 * here, 1e-9 * step):
            if not mark or is_settled(s, neighbour):
                return FIRST_STEP + 2 * (direction ^ 2)
    return mark or END_POINT


cdef int join_straight(Search* s, int64_t entry) except -1 nogil:
    cdef int64_t cell = entry >> MARK_BITS
    cdef int mark = straightest_mark(s, cell, entry & MARK_MASK)
    cdef bint has_marks = entry & MARK_MASK != 0
    record(s, cell, ENTERED)
    while mark >= FIRST_STEP:
        (<uint8_t*>extend(&s.steps, 1))[0] = direction_of(mark) ^ 2
        cell -= s.offsets[direction_of(mark)]
        mark = straightest_mark(s, cell, mark_at(s.marks, cell) if has_marks else 0)
        beat(&s.pulse, 4)
    s.first = point_of(s.bitmap, cell)
    turn_round(s.steps.data, s.steps.size)
    return 1
