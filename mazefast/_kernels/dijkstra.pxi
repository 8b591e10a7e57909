# Dijkstra's algorithm and A*, for any costs and corner rule.
#
# Where no step is free and the dearest is under about a thousand times the cheapest, Dijkstra's queue is a ring of
# buckets, each one cheapest step wide. No cell can improve another in its own bucket, so a bucket needs no sorting.
# It is emptied last in, first out, so a cell's best entry is its first. Every other case takes the heap.

cdef enum:
    LOOK_AHEAD = 8


cdef int seed_distances(Search* s) except -1 nogil:
    cdef int64_t i, cell
    if s.distance == NULL:
        s.distance, s.blank = <uint64_t*>zeroed(s.size * sizeof(uint64_t)), bits_of(INFINITY)
    mark_goals(s)
    for i in range(s.starts.count):
        cell = cell_of(s.bitmap, s.starts.at[i])
        touch(s, cell)
        set_distance(s, cell, 0)
    return 0


cdef inline bint fits_buckets(const Search* s) noexcept nogil:
    return 1e-290 < s.least_cost < 1e290 and s.greatest_cost * s.diagonal_length < (BUCKETS - 4) * s.least_cost


cdef int dijkstra(Search* s) except -1 nogil:
    return by_buckets(s) if fits_buckets(s) else by_heap(s, 0)


cdef int by_heap(Search* s, double guidance) except -1 nogil:
    """`guidance` is what a unit of length costs at the least, which makes this A*; or 0."""
    cdef Heap* heap = &s.heaps[0]
    cdef int64_t i, entry, cell, neighbour
    cdef double distance, here
    cdef unsigned moves
    cdef int seen, direction
    cdef Point point
    seed_distances(s)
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


cdef int by_buckets(Search* s) except -1 nogil:
    cdef double per_cost = (1 + 1e-6) / s.least_cost  # a shade narrower than a step, whatever the rounding
    cdef int64_t reach = <int64_t>(s.greatest_cost * s.diagonal_length * per_cost) + 2
    cdef int64_t ring = (<int64_t>2 << highest_bit(reach)) - 1, level = 0, idle = 0, best = 0, i, entry, cell
    cdef Stack* bucket
    cdef int seen
    seed_distances(s)
    if s.buckets == NULL:
        s.buckets = <Stack*>zeroed(BUCKETS * sizeof(Stack))
    for i in range(ring + 1):
        s.buckets[i].size = 0
    for i in range(s.starts.count):
        push(s.buckets, end_entry(s, s.starts.at[i], START_SIDE))
    while idle <= reach and not best:
        bucket = &s.buckets[level & ring]
        idle = 0 if bucket.size else idle + 1
        beat(&s.pulse, 1 + 4 * bucket.size)
        while bucket.size:
            if bucket.size > LOOK_AHEAD:
                prefetch_round(s, bucket.data[bucket.size - LOOK_AHEAD] >> MARK_BITS)
            entry = pop(bucket)
            cell = entry >> MARK_BITS
            seen = mark_at(s.marks, cell)
            if not seen:
                add_mark(s.marks, cell, entry & MARK_MASK)
                record(s, cell, ENTERED)
                relax(s, cell, legal_moves(s.bitmap, cell, s.rule) & ONWARD[entry & MARK_MASK], per_cost, ring)
            elif seen & 1 and (not best or distance_at(s, cell) < distance_at(s, best >> MARK_BITS)):
                best = entry  # a nearer goal may still be in this bucket
        level += 1
    return join_straight(s, best) if best else 0


cdef inline void prefetch_round(const Search* s, int64_t cell) noexcept nogil:
    cdef int row
    for row in range(-1, 2):
        prefetch(s.distance + cell + row * s.bitmap.stride)
        if s.cost != NULL:
            prefetch(s.cost + cell + row * s.bitmap.stride)


cdef inline int relax(Search* s, int64_t cell, unsigned moves, double per_cost, int64_t ring) except -1 nogil:
    cdef double here = distance_at(s, cell), distance
    cdef int64_t neighbour
    cdef int direction
    while moves:
        direction = lowest_bit(moves)
        moves &= moves - 1
        neighbour = cell + s.offsets[direction]
        distance = here + step_cost(s, cell, neighbour, direction)
        if distance < distance_at(s, neighbour) and distance <= s.limit:
            touch(s, neighbour)
            set_distance(s, neighbour, distance)
            push(&s.buckets[<int64_t>(distance * per_cost) & ring], entry_for(neighbour, direction, START_SIDE))
    return 0


cdef int straightest_mark(const Search* s, int64_t cell, int mark) noexcept nogil:
    """Of the equally cheap ways into a cell, the first in a fixed order, which turns a zigzag into two lines."""
    cdef unsigned moves = legal_moves(s.bitmap, cell, s.rule)
    cdef double here = distance_at(s, cell), before, step
    cdef int64_t neighbour
    cdef int direction
    while moves and mark >= FIRST_STEP:
        direction = lowest_bit(moves)
        moves &= moves - 1
        neighbour = cell + s.offsets[direction]
        before, step = distance_at(s, neighbour), step_cost(s, neighbour, cell, direction)
        # Only a strictly nearer cell will do: free steps could otherwise form a loop.
        if before < here and before + step <= here + min(1e-12 * here, 1e-9 * step) and is_settled(s, neighbour):
            return FIRST_STEP + 2 * (direction ^ 2)
    return mark


cdef int join_straight(Search* s, int64_t entry) except -1 nogil:
    cdef int64_t cell = entry >> MARK_BITS
    cdef int mark = entry & MARK_MASK
    record(s, cell, ENTERED)
    while mark >= FIRST_STEP:
        mark = straightest_mark(s, cell, mark)
        (<uint8_t*>extend(&s.steps, 1))[0] = direction_of(mark) ^ 2
        cell -= s.offsets[direction_of(mark)]
        mark = mark_at(s.marks, cell)
        beat(&s.pulse, 4)
    s.first = point_of(s.bitmap, cell)
    turn_round(s.steps.data, s.steps.size)
    return 1
