# Breadth-first search, from one end or both.
#
# Both ends share one queue, so their levels alternate, and the first meeting is a shortest path.
# The queue is a plain array whose live part moves back to the front between batches.

cdef enum:
    LONGEST_BATCH = 4096
    LOOK_AHEAD = 32
    PROBE_SHARE = 1024

cdef enum Purpose:
    ONE_END, BOTH_ENDS, PROBE, DISTANCES, NEAREST_CELL

cdef uint8_t[4] BFS_ORDER = [EAST, SOUTH, WEST, NORTH]

cdef struct Recipe:  # all that the low six bits of an entry, its mark and its cell's parity, decide
    uint8_t half     # of a byte of two marks
    uint8_t mark     # placed in that half
    uint16_t onward

cdef Recipe[64] RECIPES
for _low in range(64):
    RECIPES[_low] = Recipe(15 << (_low >> 5 << 2), (_low & 15) << (_low >> 5 << 2), ONWARD[_low & MARK_MASK])


cdef int bfs(Search* s, Purpose purpose) except -1 nogil:
    cdef Stack* queue = &s.frontiers[0]
    cdef int64_t i, head = 0, batch = 64, taken = 0
    cdef bint both_ends = purpose == BOTH_ENDS or purpose == PROBE
    cdef int found
    cdef Fan fan
    make_fan(&fan, s.bitmap.stride, BFS_ORDER)
    for i in range(s.starts.count):
        push(queue, end_entry(s, s.starts.at[i], START_SIDE))
    if purpose == ONE_END:
        mark_goals(s)
    elif both_ends:
        for i in range(s.goals.count):
            push(queue, end_entry(s, s.goals.at[i], GOAL_SIDE))
    while head < queue.size:
        head = close_up(queue, head)
        if both_ends and not head and not holds_both_sides(queue):
            break
        reserve(queue, 8 * batch)
        if purpose == DISTANCES:
            found = expand_measuring(s, &fan, &head, batch)
        elif s.marks.wide or s.tracing or purpose == NEAREST_CELL:
            found = expand_watching(s, &fan, &head, batch, purpose)
        else:
            found = expand(s, &fan, &head, batch)
        taken += batch
        if purpose == PROBE and (found or taken > s.size // PROBE_SHARE):
            return True
        if found:
            if purpose == ONE_END:
                record(s, queue.data[head] >> MARK_BITS, ENTERED)
            return join(s, queue.data[head])
        beat(&s.pulse, batch)
        batch = min(2 * batch, LONGEST_BATCH)
    return 0


cdef int is_walled_in(Search* s) except -1 nogil:
    """Whether a short search from both ends shows one to be shut in. A search from the other would fill the map."""
    cdef int64_t touch_limit = s.touch_limit
    need_marks(s)
    s.touch_limit = s.size
    cdef int open_ended = bfs(s, PROBE)
    wipe(s, False)
    s.touch_limit = touch_limit
    return not open_ended


cdef int expand(Search* s, const Fan* fan, int64_t* position, int64_t batch) except -1 nogil:
    """Take up to `batch` entries; stop at one that meets the other side. In corridors no branch here is a guess."""
    cdef Stack* queue = &s.frontiers[0]
    cdef Bitmap bitmap = s.bitmap
    cdef Marks marks = s.marks
    cdef int64_t* head = queue.data + position[0]
    cdef int64_t* tail = queue.data + queue.size
    cdef int64_t* stop = head + batch
    cdef const int64_t* shifts = s.seam_shifts
    cdef int64_t entry, cell
    cdef const Recipe* recipe
    cdef uint8_t pair
    while head != tail and head != stop:
        entry = head[0]
        if shifts != NULL:
            entry += shifts[entry >> MARK_BITS & (FOLDED_STRIDE - 1)]
            if tail - head > LOOK_AHEAD:
                prefetch(marks.data + (head[LOOK_AHEAD] >> (MARK_BITS + 1)))
                prefetch(bitmap.bits + (head[LOOK_AHEAD] >> (MARK_BITS + 3)))
        cell = entry >> MARK_BITS
        pair, recipe = marks.data[cell >> 1], &RECIPES[entry & 63]
        if not pair & recipe.half:
            marks.data[cell >> 1] = pair | recipe.mark
            tail = fan_out(fan, tail, entry, straight_moves(bitmap, cell) & recipe.onward)
        elif (pair ^ recipe.mark) & recipe.half & 0x11:
            head[0] = entry
            break
        head += 1
    if s.touched.size < s.touch_limit:
        try_touching(s, queue.data + position[0], head)
    position[0], queue.size = head - queue.data, tail - queue.data
    return head != tail and head != stop


cdef int try_touching(Search* s, const int64_t* entry, const int64_t* end) except -1 nogil:
    while entry != end:
        touch(s, entry[0] >> MARK_BITS)
        entry += 1
    return 0


cdef int expand_measuring(Search* s, const Fan* fan, int64_t* position, int64_t batch) noexcept nogil:
    """`expand` for a field, which has a byte for each mark, plain doubles for distances, and no other side."""
    cdef Stack* queue = &s.frontiers[0]
    cdef Bitmap bitmap = s.bitmap
    cdef uint8_t* marks = s.marks.data
    cdef double* distances = <double*>s.distance
    cdef double distance, limit = s.limit
    cdef int64_t* head = queue.data + position[0]
    cdef int64_t* tail = queue.data + queue.size
    cdef int64_t* stop = head + batch
    cdef int64_t entry, cell
    cdef int mark
    while head != tail and head != stop:
        entry = head[0]
        head += 1
        cell, mark = entry >> MARK_BITS, entry & MARK_MASK
        if not marks[cell]:
            distance = 0 if mark < FIRST_STEP else distances[cell - s.offsets[direction_of(mark)]] + 1
            if distance <= limit:
                marks[cell], distances[cell] = mark, distance
                tail = fan_out(fan, tail, entry, straight_moves(bitmap, cell) & ONWARD[mark])
    position[0], queue.size = head - queue.data, tail - queue.data
    return False


cdef int expand_watching(Search* s, const Fan* fan, int64_t* head, int64_t batch, Purpose purpose) except -1 nogil:
    """`expand` with all the extras: diagonals, a trace, or the cell nearest a goal."""
    cdef Stack* queue = &s.frontiers[0]
    cdef Bitmap bitmap = s.bitmap
    cdef Marks marks = s.marks
    cdef int64_t* entries = queue.data
    cdef int64_t* tail = entries + queue.size
    cdef int64_t i = head[0], stop = i + batch, cell, neighbour
    cdef int mark, seen, direction
    cdef unsigned moves
    while entries + i != tail and i != stop:
        cell, mark = entries[i] >> MARK_BITS, entries[i] & MARK_MASK
        seen = mark_at(marks, cell)
        if seen and (seen ^ mark) & 1:
            break
        i += 1
        if seen:
            continue
        touch(s, cell)
        record(s, cell, ENTERED)
        if purpose == NEAREST_CELL and straight_moves(bitmap, cell) != 15:  # else a neighbour is nearer
            keep_if_nearer(s, point_of(bitmap, cell))
        add_mark(marks, cell, mark)
        moves = legal_moves(bitmap, cell, s.rule) & ONWARD[mark]
        tail = fan_out(fan, tail, entries[i - 1], moves & 15)
        moves &= ~15
        while moves:
            direction = lowest_bit(moves)
            moves &= moves - 1
            neighbour = cell + s.offsets[direction]
            tail[0] = entry_for(neighbour, direction, mark & 1)
            tail += 1
    head[0], queue.size = i, tail - entries
    return entries + i != tail and i != stop


cdef bint holds_both_sides(const Stack* queue) noexcept nogil:
    """Once one side has run dry without a meeting there is no path, however far the other could go."""
    cdef int64_t i
    for i in range(1, queue.size):
        if (queue.data[i] ^ queue.data[0]) & 1:
            return True
    return False


cdef int keep_if_nearer(Search* s, Point point) except -1 nogil:
    """Keep in `first` the point nearest to any goal, and in `limit` the square of that distance."""
    cdef Point in_box
    cdef double squared
    in_box.row = min(max(point.row, s.low_goal.row), s.high_goal.row)
    in_box.col = min(max(point.col, s.low_goal.col), s.high_goal.col)
    if max(squared_distance(point, in_box), 1) < s.limit:
        squared = <double>squared_distance(point, nearest_of(s.goals, point))
        if squared < s.limit:
            s.first, s.limit = point, squared
        beat(&s.pulse, s.goals.count)
    return 0
