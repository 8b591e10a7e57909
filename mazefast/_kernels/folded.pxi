# Breadth-first search right across a very large map. Each row that the frontier crosses there has its own cache lines
# and pages, too many to keep. So the map is cut into narrow bands, which are stacked into one tall, thin map:
#
#     a b c d        # a b c        Each band has a copy of the column on either side. A step onto such a copy
#     e f g h   ->   # e f g        lands on the original, one band up or down.
#                    b c d #
#                    f g h #

cdef enum:
    BAND = FOLDED_STRIDE - 2
    ROWS_AT_ONCE = 64
    FOLD_FROM = 1 << 25  # cells; on fewer, folding costs more than it saves


cdef inline bint is_worth_folding(const Search* s) noexcept nogil:
    """Whether the search will be so long that a pass over the map is little beside it, and the tall map's rows fit."""
    cdef int64_t squared = squared_distance(s.starts.at[0], s.goals.at[0])
    return FOLD_FROM <= s.size <= 16 * min(squared, <int64_t>INT32_MAX) and s.cols > 16 * BAND


cdef inline Point folded_point(const Search* s, Point point) noexcept nogil:
    return Point(<int32_t>(point.col // BAND * (s.rows + 1) + point.row), point.col % BAND + 1)


cdef int fold(Search* s, Bitmap tall) except -1 nogil:
    cdef int64_t block, band, row, byte
    cdef uint64_t cells
    cdef uint8_t* target
    for block in range((s.rows - 1) // ROWS_AT_ONCE + 1):
        for band in range((s.cols - 1) // BAND + 1):
            for row in range(block * ROWS_AT_ONCE, min((block + 1) * ROWS_AT_ONCE, s.rows)):
                cells = cells_from(s.bitmap, cell_at(s.bitmap, row, band * BAND - 1), 0)
                target = <uint8_t*>tall.bits + (cell_at(tall, band * (s.rows + 1) + row, 0) >> 3)
                for byte in range(FOLDED_STRIDE // 8):
                    target[byte] = cells >> 8 * byte & 255
            beat(&s.pulse, ROWS_AT_ONCE)
    return 0


cdef int bfs_folded(Search* s, Purpose purpose) except -1 nogil:
    """For four neighbours, one start, one goal and no trace. It finds the same path as `bfs`."""
    cdef int64_t rows = ((s.cols - 1) // BAND + 1) * (s.rows + 1)
    cdef Point start = folded_point(s, s.starts.at[0]), goal = folded_point(s, s.goals.at[0])
    cdef int64_t[FOLDED_STRIDE] shifts
    cdef Search tall
    memset(&tall, 0, sizeof(Search))
    set_map(&tall, <uint8_t*>zeroed(size_for(rows, BAND) >> 3), rows, BAND, FOUR)
    tall.starts, tall.goals, tall.pulse = Points(&start, 1), Points(&goal, 1), s.pulse
    memset(shifts, 0, sizeof(shifts))
    shifts[BAND + 1] = ((s.rows + 1) * FOLDED_STRIDE - BAND) << MARK_BITS
    shifts[0], tall.seam_shifts = -shifts[BAND + 1], shifts
    try:
        need_marks(&tall)
        fold(s, tall.bitmap)
        found = bfs(&tall, purpose)
        s.first = s.starts.at[0]
        s.steps, tall.steps = tall.steps, s.steps
        return found
    finally:
        free(<void*>tall.bitmap.bits)
        release(&tall)
