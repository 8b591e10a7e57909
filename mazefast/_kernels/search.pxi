# The state of one search, apart from the map, and what every search does with it.
#
# A mark says how a cell was entered and by which end's search:
#
#     0 not yet       2 + side: it is an end point       4 + 2 * direction + side: by a step
#
# With four neighbours a mark fits half a byte. A frontier holds entries, `cell << 5 | mark`: the mark that the
# cell gets if it is still unmarked when its turn comes. Testing then, not on pushing, keeps pushes free of
# branches. A search from one end marks the goals beforehand, so every search ends by meeting the other side.

cdef enum:
    START_SIDE = 0
    GOAL_SIDE = 1
    END_POINT = 2
    FIRST_STEP = 4
    MARK_BITS = 5
    MARK_MASK = 31

cdef enum:  # states in a trace
    ENTERED = 2
    DEAD_END = 3

cdef enum:
    FEW_GOALS = 8        # up to here an estimate looks at each goal; past it, at the box round them
    BUCKETS = 1024
    FOLDED_STRIDE = 32
    TOUCH_SHARE = 128    # once a query has touched 1 cell in this many, wiping all is as cheap as a list

cdef struct Marks:
    uint8_t* data
    int wide  # 1 for a byte per cell, 0 for half

cdef struct Points:
    const Point* at
    int64_t count

cdef struct Fan:  # for each set of straight moves, what to add to an entry to get its neighbours' entries
    int64_t offsets[16][4]
    uint8_t counts[16]

cdef struct Search:
    # The map
    Bitmap bitmap
    Bitmap columns          # the transpose, for jumps north and south
    int64_t rows, cols, size
    int rule
    const double* cost      # NULL if all steps cost their length
    double least_cost, greatest_cost
    double diagonal_length
    double leaving_share    # how much of a step's price comes from the cell it leaves
    int64_t offsets[8]
    const int64_t* seam_shifts  # on a folded map, by column: what to add to an entry to land it (see folded.pxi)
    # The question
    Points starts, goals
    Point low_goal, high_goal
    const uint8_t* order    # of eight directions; NULL to head for the goal
    bint tracing
    double limit
    # Work space
    Marks marks
    int64_t mark_bytes
    uint64_t* distance
    uint64_t blank          # distances are stored XOR this, so that fresh zero pages can read as infinity
    Stack touched
    int64_t touch_limit
    Stack frontiers[2]
    Heap heaps[2]
    Buffer* buckets
    Buffer nodes
    Pulse pulse
    # The answer
    Point first
    Buffer steps, back_steps
    Stack trace


cdef int need_marks(Search* s, int64_t size=0) except -1 nogil:
    """Between searches the marks are all zero, so a search that keeps none may borrow `size` bytes of them."""
    size = max(size, s.size << s.marks.wide >> 1)
    if size > s.mark_bytes:
        free(s.marks.data)
        s.marks.data, s.mark_bytes = NULL, 0
        size += size // 16  # enough that such a search seldom needs another block
        s.marks.data = <uint8_t*>zeroed(size)
        s.mark_bytes = size
    return 0


cdef inline int mark_at(Marks marks, int64_t cell) noexcept nogil:
    if marks.wide:
        return marks.data[cell]
    return marks.data[cell >> 1] >> (cell << 2 & 4) & 15


cdef inline void add_mark(Marks marks, int64_t cell, int mark) noexcept nogil:
    """Mark a cell that has no mark."""
    if marks.wide:
        marks.data[cell] = mark
    else:
        marks.data[cell >> 1] |= mark << (cell << 2 & 4)


cdef inline int direction_of(int mark) noexcept nogil:
    return (mark - FIRST_STEP) >> 1


cdef inline int64_t landing(const int64_t* shifts, int64_t cell) noexcept nogil:
    return cell + (shifts[cell & (FOLDED_STRIDE - 1)] >> MARK_BITS) if shifts != NULL and cell else cell


cdef inline int64_t parent_of(const Search* s, int64_t cell, int mark) noexcept nogil:
    """For an end point it is 0, a cell in the margin that never has a mark."""
    return landing(s.seam_shifts, cell - s.offsets[direction_of(mark)]) if mark >= FIRST_STEP else 0


cdef inline int64_t entry_for(int64_t cell, int direction, int side) noexcept nogil:
    return cell << MARK_BITS | (FIRST_STEP + 2 * direction + side)


cdef uint8_t[32] ONWARD  # by mark: every direction but the way back
for _mark in range(20):
    ONWARD[_mark] = 255 if _mark < FIRST_STEP else 255 ^ (1 << (direction_of(_mark) ^ 2))


cdef void make_fan(Fan* fan, int64_t stride, const uint8_t* order) noexcept nogil:
    """Lay out each set of moves in the given order of the four straight directions."""
    cdef int k, moves, earlier = 0
    cdef int64_t offset
    memset(fan, 0, sizeof(Fan))
    for k in range(4):
        offset = offset_of(stride, order[k]) * (1 << MARK_BITS) + FIRST_STEP + 2 * order[k]
        for moves in range(16):
            if not moves & ~earlier:
                memcpy(fan.offsets[moves | 1 << order[k]], fan.offsets[moves], 4 * sizeof(int64_t))
                fan.offsets[moves | 1 << order[k]][fan.counts[moves]] = offset
                fan.counts[moves | 1 << order[k]] = fan.counts[moves] + 1
        earlier |= 1 << order[k]


cdef inline int64_t* fan_out(const Fan* fan, int64_t* tail, int64_t entry, unsigned moves) noexcept nogil:
    """Append the entries for `moves`. It writes four whatever their number, so there must be room for four."""
    add_four(tail, entry & ~(MARK_MASK - 1), fan.offsets[moves])
    return tail + fan.counts[moves]


cdef inline double distance_at(const Search* s, int64_t cell) noexcept nogil:
    return double_of(s.distance[cell] ^ s.blank)


cdef inline void set_distance(Search* s, int64_t cell, double distance) noexcept nogil:
    s.distance[cell] = bits_of(distance) ^ s.blank


cdef inline int touch(Search* s, int64_t cell) except -1 nogil:
    """Note a cell that `wipe` has to clear."""
    if s.touched.size < s.touch_limit:
        push(&s.touched, cell)
    return 0


cdef void wipe(Search* s, bint distances) noexcept nogil:
    """Clear what the last search wrote, at a cost in proportion to it."""
    cdef int64_t i, cell
    distances = distances and s.distance != NULL
    if s.touched.size >= s.touch_limit:
        memset(s.marks.data, 0, s.size << s.marks.wide >> 1)
        if distances:
            memset(s.distance, 0, s.size * sizeof(uint64_t))
    else:
        for i in range(s.touched.size):
            cell = s.touched.data[i]
            s.marks.data[cell << s.marks.wide >> 1] = 0
            if distances:
                s.distance[cell] = 0
    s.touched.size = 0


cdef inline int record(Search* s, int64_t cell, int state) except -1 nogil:
    if s.tracing:
        push(&s.trace, cell << 2 | state)
    return 0


cdef int mark_goals(Search* s) except -1 nogil:
    cdef int64_t i, cell
    for i in range(s.goals.count):
        cell = cell_of(s.bitmap, s.goals.at[i])
        touch(s, cell)
        add_mark(s.marks, cell, END_POINT + GOAL_SIDE)
    return 0


cdef inline int64_t end_entry(const Search* s, Point point, int side) noexcept nogil:
    return cell_of(s.bitmap, point) << MARK_BITS | (END_POINT + side)


cdef inline int64_t squared_distance(Point a, Point b) noexcept nogil:
    return <int64_t>(a.row - b.row) * (a.row - b.row) + <int64_t>(a.col - b.col) * (a.col - b.col)


cdef Point nearest_of(Points points, Point to) noexcept nogil:
    cdef int64_t i
    cdef Point nearest = points.at[0]
    for i in range(1, points.count):
        if squared_distance(points.at[i], to) < squared_distance(nearest, to):
            nearest = points.at[i]
    return nearest


cdef inline double free_length(const Search* s, int64_t rows, int64_t cols) noexcept nogil:
    """The length of the shortest way across an empty room."""
    if s.rule == FOUR:
        return <double>(rows + cols)
    return max(rows, cols) + (s.diagonal_length - 1) * min(rows, cols)


cdef inline double length_to_box(const Search* s, Point point) noexcept nogil:
    return free_length(s, max(s.low_goal.row - point.row, point.row - s.high_goal.row, 0),
                       max(s.low_goal.col - point.col, point.col - s.high_goal.col, 0))


# Estimates are stretched by a few parts in 10^12, just past rounding noise, so that of equally promising cells
# the one nearest the goal comes first and an empty room is crossed, not filled.
cdef double STRETCH = 1 + 2.0 ** -38


cdef inline double estimate(const Search* s, Point point) noexcept nogil:
    cdef int64_t i
    cdef double least = INFINITY
    if s.goals.count > FEW_GOALS:
        return STRETCH * length_to_box(s, point)
    for i in range(s.goals.count):
        least = min(least, free_length(s, llabs(s.goals.at[i].row - point.row), llabs(s.goals.at[i].col - point.col)))
    return STRETCH * least


cdef void set_map(Search* s, const uint8_t* bits, int64_t rows, int64_t cols, int rule) noexcept nogil:
    cdef int direction
    s.bitmap.bits, s.bitmap.stride = bits, stride_for(cols)
    s.rows, s.cols, s.size, s.rule = rows, cols, size_for(rows, cols), rule
    s.limit = INFINITY
    for direction in range(8):
        s.offsets[direction] = offset_of(s.bitmap.stride, direction)


cdef void release(Search* s) noexcept nogil:
    cdef int i
    if s.buckets != NULL:
        for i in range(BUCKETS):
            free(s.buckets[i].data)
    for i in range(2):
        free(s.frontiers[i].data)
        free(s.heaps[i].items)
    free(s.buckets)
    free(s.marks.data)
    free(s.distance)
    free(s.touched.data)
    free(s.nodes.data)
    free(s.steps.data)
    free(s.back_steps.data)
    free(s.trace.data)
