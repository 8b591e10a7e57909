# Points and the eight directions on a flat map of squares. A direction is also its step's row in the table of moves.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from mazefast._kernels.base cimport load_word
from mazefast._kernels.model cimport CUT, FOUR, MARGIN, STRICT, Bitmap, Ends, Place, cells_from


cdef extern from "square/tables.h":
    const int32_t[8] ROW_STEP "MF_ROW_STEP"
    const int32_t[8] COL_STEP "MF_COL_STEP"
    const uint64_t[8] BESIDE "MF_BESIDE"
    const uint64_t[8] IN_LINE "MF_IN_LINE"

cdef struct Point:
    int32_t row
    int32_t col

cdef enum:  # direction d ^ 2 is the opposite of d; diagonal 4 + k lies between k and (k + 1) % 4
    WEST, NORTH, EAST, SOUTH, NORTH_WEST, NORTH_EAST, SOUTH_EAST, SOUTH_WEST


cdef inline int64_t cell_at(Bitmap bitmap, int64_t row, int64_t col) noexcept nogil:
    return MARGIN + (row + 1) * bitmap.stride + col


cdef inline int64_t cell_of(Bitmap bitmap, Point point) noexcept nogil:
    return cell_at(bitmap, point.row, point.col)


cdef inline Point point_of(Bitmap bitmap, int64_t cell) noexcept nogil:
    return Point(<int32_t>((cell - MARGIN) // bitmap.stride - 1), <int32_t>((cell - MARGIN) % bitmap.stride))


cdef inline Point end_point(Ends ends, int64_t number) noexcept nogil:
    return Point(ends.coordinates[2 * number], ends.coordinates[2 * number + 1])


cdef inline Place as_place(Point point) noexcept nogil:
    cdef Place place
    place.at[0], place.at[1], place.at[2] = 0, point.row, point.col
    return place


cdef inline Point moved(Point point, int direction, int64_t count) noexcept nogil:
    point.row += <int32_t>(ROW_STEP[direction] * count)
    point.col += <int32_t>(COL_STEP[direction] * count)
    return point


cdef inline int64_t offset_of(int64_t stride, int direction) noexcept nogil:
    return ROW_STEP[direction] * stride + COL_STEP[direction]


cdef inline unsigned straight_moves(Bitmap bitmap, int64_t cell) noexcept nogil:
    """Return a mask in which bit d is set if the neighbor in direction d is open."""
    cdef const uint8_t* west = bitmap.bits + ((cell - 1) >> 3)
    cdef int64_t down = bitmap.stride >> 3, place = (cell - 1) & 7
    return <unsigned>(((load_word(west) & BESIDE[place]) | (load_word(west - down) & IN_LINE[place])
                       | (load_word(west + down) & IN_LINE[place]) << 2) >> place)


cdef inline unsigned open_diagonals(Bitmap bitmap, int64_t cell) noexcept nogil:
    """Return a mask in which bit k is set if the neighbor in direction 4 + k is open."""
    cdef uint64_t above = cells_from(bitmap, cell - 1, -1), below = cells_from(bitmap, cell - 1, 1)
    return <unsigned>((above & 1) | (above >> 1 & 2) | (below & 4) | (below & 1) << 3)


cdef inline unsigned next_sides(unsigned straight) noexcept nogil:
    """Rotate four bits so that bit k is that of side k + 1, which lines up the two sides of each diagonal."""
    return (straight >> 1 | straight << 3) & 15


cdef inline unsigned last_sides(unsigned straight) noexcept nogil:
    return (straight << 1 | straight >> 3) & 15


cdef inline unsigned legal_moves(Bitmap bitmap, int64_t cell, int rule) noexcept nogil:
    cdef unsigned straight = straight_moves(bitmap, cell), diagonals
    if rule == FOUR:
        return straight
    diagonals = open_diagonals(bitmap, cell)
    if rule == STRICT:
        diagonals &= straight & next_sides(straight)
    elif rule == CUT:
        diagonals &= straight | next_sides(straight)
    return straight | diagonals << 4
