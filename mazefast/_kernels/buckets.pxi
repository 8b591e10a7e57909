# Dijkstra's algorithm where no step is free and the dearest is under about a thousand times the cheapest.
#
# The queue is a ring of buckets, each one cheapest step wide. No cell can improve another in its own bucket, so a
# bucket needs no sorting, and its cells can go through each stage in groups: drop the stale, relax, file the improved.
# No stage has a branch to guess, so the cache misses of a whole group overlap. Only distances are kept, no marks.

cdef enum:
    GROUP = 64

cdef double UNIT_COST = 1


cdef inline bint fits_buckets(const Search* s) noexcept nogil:
    return 1e-280 < s.least_cost < 1e280 and s.greatest_cost * s.diagonal_length < (BUCKETS - 4) * s.least_cost


cdef int by_buckets(Search* s) except -1 nogil:
    cdef double per_cost = (1 + 1e-6) / s.least_cost  # a shade narrower than a step, whatever the rounding
    cdef int64_t reach = <int64_t>(s.greatest_cost * s.diagonal_length * per_cost) + 2
    cdef int64_t ring = (<int64_t>2 << highest_bit(reach)) - 1, level = 0, idle = 0, unchecked = 0, goal, count, i
    cdef Buffer* bucket
    seed_distances(s)
    if s.buckets == NULL:
        s.buckets = <Buffer*>zeroed(BUCKETS * sizeof(Buffer))
    for i in range(s.starts.count):
        (<HeapItem*>extend(s.buckets, sizeof(HeapItem)))[0] = HeapItem(0, cell_of(s.bitmap, s.starts.at[i]))
    while idle <= reach and level <= s.limit * per_cost:
        bucket = &s.buckets[level & ring]
        idle = 0 if bucket.size else idle + 1
        unchecked += items_in(bucket)
        if unchecked >= s.goals.count > 0:  # no oftener, so that many goals cost no more than the search does
            goal, unchecked = nearest_goal(s), 0
            if distance_at(s, goal) * per_cost < level + 1:
                break
        touch_bucket(s, bucket)
        while bucket.size:
            count = min(items_in(bucket), GROUP)
            bucket.size -= count * sizeof(HeapItem)
            settle_group(s, <HeapItem*>(bucket.data + bucket.size), count, per_cost, ring)
        level += 1
    for i in range(ring + 1):
        touch_bucket(s, &s.buckets[i])
        s.buckets[i].size = 0
    goal = nearest_goal(s)
    return join_straight(s, goal << MARK_BITS) if distance_at(s, goal) < INFINITY else 0


cdef inline int64_t items_in(const Buffer* bucket) noexcept nogil:
    return bucket.size // <int64_t>sizeof(HeapItem)


cdef inline int touch_bucket(Search* s, const Buffer* bucket) except -1 nogil:
    cdef int64_t i
    for i in range(min(items_in(bucket), s.touch_limit - s.touched.size)):
        touch(s, (<HeapItem*>bucket.data)[i].value)
    return 0


cdef int64_t nearest_goal(const Search* s) noexcept nogil:
    """If no goal has been reached it is 0, a cell in the margin that is infinitely far."""
    cdef int64_t nearest = 0, i
    for i in range(s.goals.count):
        if distance_at(s, cell_of(s.bitmap, s.goals.at[i])) < distance_at(s, nearest):
            nearest = cell_of(s.bitmap, s.goals.at[i])
    return nearest


cdef int settle_group(Search* s, HeapItem* group, int64_t count, double per_cost, int64_t ring) except -1 nogil:
    cdef HeapItem[8 * GROUP + 1] improved
    cdef HeapItem* last
    cdef HeapItem item
    cdef int64_t i, live = 0, stride = s.bitmap.stride
    for i in range(count):
        item = group[i]
        group[live] = item
        live += s.distance[item.value] ^ s.blank == item.key
        prefetch(s.distance + item.value - stride)
        prefetch(s.distance + item.value + stride)
    if s.rule == FOUR:
        last = relax(s[0], group, live, improved, FOUR)
    else:
        last = relax(s[0], group, live, improved, s.rule)
    for i in range(last - &improved[0]):
        item = improved[i]
        (<HeapItem*>extend(&s.buckets[<int64_t>(double_of(item.key) * per_cost) & ring], sizeof(HeapItem)))[0] = item
    return beat(&s.pulse, 4 * count)


cdef inline HeapItem* relax(Search s, const HeapItem* group, int64_t count, HeapItem* improved,
                            int rule) noexcept nogil:
    cdef const double* cost = &UNIT_COST if s.cost == NULL else <double*>s.cost
    cdef int64_t each = 0 if s.cost == NULL else -1, i, cell, neighbour
    cdef double here, leaving, price, entering_share = 1 - s.leaving_share
    cdef uint64_t key, old, moves
    cdef int direction
    for i in range(count):
        cell, here = group[i].value, double_of(group[i].key)
        moves, leaving = legal_moves(s.bitmap, cell, rule), s.leaving_share * cost[cell & each]
        for direction in range(4):
            neighbour = cell + offset_of(s.bitmap.stride, direction)
            price = leaving + entering_share * cost[neighbour & each]
            key, old = bits_of(here + price) | ((moves >> direction & 1) - 1), s.distance[neighbour] ^ s.blank
            s.distance[neighbour] = min(key, old) ^ s.blank
            improved.key, improved.value = key, neighbour
            improved += key < old
        if rule != FOUR:
            for direction in range(4, 8):
                neighbour = cell + offset_of(s.bitmap.stride, direction)
                price = s.diagonal_length * (leaving + entering_share * cost[neighbour & each])
                key, old = bits_of(here + price) | ((moves >> direction & 1) - 1), s.distance[neighbour] ^ s.blank
                s.distance[neighbour] = min(key, old) ^ s.blank
                improved.key, improved.value = key, neighbour
                improved += key < old
    return improved
