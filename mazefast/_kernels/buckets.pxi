# Dijkstra's algorithm where no step is free and the dearest is at most some 700 times the cheapest.
#
# The queue is a ring of buckets, each one cheapest step wide. No cell can improve another in its own bucket, so a
# bucket needs no sorting, and its cells go through each stage together: drop the stale, list offers to neighbours,
# file the best. No stage has a branch to guess, so their cache misses overlap. Only distances are kept, no marks.

cdef enum:
    GROUP = 128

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
        bucket.size = drop_stale(s, <HeapItem*>bucket.data, items_in(bucket)) * sizeof(HeapItem)
        while bucket.size:  # a group leaves the bucket first, since an offer to a wall may move the bucket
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


cdef int64_t drop_stale(const Search* s, HeapItem* items, int64_t count) noexcept nogil:
    cdef const uint64_t* distance = s.distance
    cdef uint64_t blank = s.blank
    cdef int64_t i, live = 0
    cdef HeapItem item
    for i in range(count):
        item = items[i]
        items[live] = item
        live += distance[item.value] ^ blank == item.key
    return live


cdef int settle_group(Search* s, const HeapItem* group, int64_t count, double per_cost, int64_t ring) except -1 nogil:
    cdef HeapItem[8 * GROUP + 1] offers
    cdef HeapItem* last
    cdef HeapItem item
    cdef Buffer* bucket
    cdef Buffer* buckets = s.buckets
    cdef Bitmap bitmap = s.bitmap
    cdef uint64_t* distance = s.distance
    cdef const double* cost = s.cost
    cdef uint64_t old, blank = s.blank
    cdef int64_t i
    # Several calls, so that the compiler makes a leaner loop for each usual case.
    if s.cost != NULL and s.rule == FOUR and s.leaving_share == 1:
        last = relax(s[0], group, count, offers, FOUR, -1, 1)
    elif s.cost != NULL and s.rule == SQUEEZE:
        last = relax(s[0], group, count, offers, SQUEEZE, -1, s.leaving_share)
    elif s.cost != NULL and s.leaving_share == 0:
        last = relax(s[0], group, count, offers, s.rule, -1, 0)
    else:
        last = relax(s[0], group, count, offers, s.rule, 0 if s.cost == NULL else -1, s.leaving_share)
    for i in range(last - &offers[0]):
        item = offers[i]
        if cost != NULL:
            prefetch(cost + item.value)  # for its turn, a bucket or more from now
        bucket = &buckets[<int64_t>(double_of(item.key) * per_cost) & ring]
        old = distance[item.value] ^ blank  # another cell of the group may have offered less
        item.key |= <uint64_t>is_open(bitmap, item.value) - 1
        distance[item.value] = min(item.key, old) ^ blank
        (<HeapItem*>extend(bucket, sizeof(HeapItem)))[0] = item
        bucket.size -= sizeof(HeapItem) * (item.key >= old)
    return beat(&s.pulse, 4 * count)


cdef inline HeapItem* relax(Search s, const HeapItem* group, int64_t count, HeapItem* offers, int rule, int64_t each,
                            double leaving_share) noexcept nogil:
    """List the neighbours that a group would bring nearer. `each` is all ones, or 0 if there is one cost for all."""
    cdef const double* cost = <double*>s.cost if each else &UNIT_COST
    cdef int64_t i, cell, neighbour
    cdef double here, leaving, price
    cdef uint64_t key, moves
    cdef int direction
    for i in range(count):
        cell, here, leaving = group[i].value, double_of(group[i].key), leaving_share * cost[group[i].value & each]
        moves = 255 if rule == FOUR or rule == SQUEEZE else legal_moves(s.bitmap, cell, rule)  # walls are refused later
        for direction in range(8):
            if rule == FOUR and direction == 4:
                break
            neighbour = cell + offset_of(s.bitmap.stride, direction)
            price = leaving if leaving_share == 1 else cost[neighbour & each]
            if 0 < leaving_share < 1:
                price = leaving + (1 - leaving_share) * price
            key = bits_of(here + (price if direction < 4 else s.diagonal_length * price))
            offers.key, offers.value = key, neighbour
            offers += (key < s.distance[neighbour] ^ s.blank) & moves >> direction
    return offers
