# The map is one bit per cell, set where the cell is open: four million cells fit a level-2 cache.
#
#     margin | a row of walls | row 0, walls | row 1, walls | ... | a row of walls | margin
#                               ^ origin       ^ origin + stride
#
# A row is padded with at least one wall to a whole number of bytes, so no kernel tests a bound, and
# the margins let a 64-bit load start or end at any cell. A "cell" is a flat index into this layout, which
# costs, distances and marks share. A "point" is a (row, col). `_layout.py` describes the same layout.

cdef struct Bitmap:
    const uint8_t* bits
    int64_t stride

cdef struct Point:
    int32_t row
    int32_t col

cdef enum:
    MARGIN = 64
    SCAN = 56  # the cells that one load is sure to hold, wherever in a byte it starts

cdef enum:  # direction d ^ 2 is the opposite of d; diagonal 4 + k lies between k and (k + 1) % 4
    WEST, NORTH, EAST, SOUTH, NORTH_WEST, NORTH_EAST, SOUTH_EAST, SOUTH_WEST

cdef enum:  # corner rules
    FOUR, STRICT, CUT, SQUEEZE

cdef int32_t[8] ROW_STEP = [0, -1, 0, 1, -1, -1, 1, 1]
cdef int32_t[8] COL_STEP = [-1, 0, 1, 0, -1, 1, 1, -1]
# Tables stand in for shifts by a variable count, which take three operations each on many x86 processors.
cdef uint64_t[8] BESIDE = [5, 5 << 1, 5 << 2, 5 << 3, 5 << 4, 5 << 5, 5 << 6, 5 << 7]
cdef uint64_t[8] IN_LINE = [2, 2 << 1, 2 << 2, 2 << 3, 2 << 4, 2 << 5, 2 << 6, 2 << 7]
cdef uint64_t SCAN_MASK = (<uint64_t>1 << SCAN) - 1


cdef inline int64_t stride_for(int64_t cols) noexcept nogil:
    return (cols | 7) + 1


cdef inline int64_t size_for(int64_t rows, int64_t cols) noexcept nogil:
    return (rows + 2) * stride_for(cols) + 3 * MARGIN


cdef inline int64_t cell_at(Bitmap bitmap, int64_t row, int64_t col) noexcept nogil:
    return MARGIN + (row + 1) * bitmap.stride + col


cdef inline int64_t cell_of(Bitmap bitmap, Point point) noexcept nogil:
    return cell_at(bitmap, point.row, point.col)


cdef inline Point point_of(Bitmap bitmap, int64_t cell) noexcept nogil:
    cdef Point point
    point.row = <int32_t>((cell - MARGIN) // bitmap.stride - 1)
    point.col = <int32_t>((cell - MARGIN) % bitmap.stride)
    return point


cdef inline Point moved(Point point, int direction, int64_t count) noexcept nogil:
    point.row += <int32_t>(ROW_STEP[direction] * count)
    point.col += <int32_t>(COL_STEP[direction] * count)
    return point


cdef inline int64_t offset_of(int64_t stride, int direction) noexcept nogil:
    return ROW_STEP[direction] * stride + COL_STEP[direction]


cdef inline bint is_open(Bitmap bitmap, int64_t cell) noexcept nogil:
    return bitmap.bits[cell >> 3] >> (cell & 7) & 1


cdef inline uint64_t cells_from(Bitmap bitmap, int64_t cell, int rows_down) noexcept nogil:
    """A run of cells eastward, the first in bit 0."""
    return load_word(bitmap.bits + (cell >> 3) + rows_down * (bitmap.stride >> 3)) >> (cell & 7)


cdef inline uint64_t cells_until(Bitmap bitmap, int64_t cell, int rows_down) noexcept nogil:
    """A run of cells westward, the first in bit 63."""
    return load_word(bitmap.bits + (cell >> 3) + rows_down * (bitmap.stride >> 3) - 7) << (~cell & 7)


cdef inline unsigned straight_moves(Bitmap bitmap, int64_t cell) noexcept nogil:
    """Bit d is set if the neighbour in direction d is open."""
    cdef const uint8_t* west = bitmap.bits + ((cell - 1) >> 3)
    cdef int64_t down = bitmap.stride >> 3, place = (cell - 1) & 7
    return <unsigned>(((load_word(west) & BESIDE[place]) | (load_word(west - down) & IN_LINE[place])
                       | (load_word(west + down) & IN_LINE[place]) << 2) >> place)


cdef inline unsigned open_diagonals(Bitmap bitmap, int64_t cell) noexcept nogil:
    """Bit k is set if the neighbour in direction 4 + k is open."""
    cdef uint64_t above = cells_from(bitmap, cell - 1, -1), below = cells_from(bitmap, cell - 1, 1)
    return <unsigned>((above & 1) | (above >> 1 & 2) | (below & 4) | (below & 1) << 3)


cdef inline unsigned next_sides(unsigned straight) noexcept nogil:
    """Bit k becomes that of side k + 1, so that both sides of each diagonal line up."""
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


cdef void pack_row(const uint8_t* cells, int64_t cols, uint8_t* bits) noexcept nogil:
    cdef int64_t block, col
    cdef unsigned sixteen
    for block in range(cols >> 4):
        sixteen = zero_bytes(cells + 16 * block)
        bits[2 * block], bits[2 * block + 1] = sixteen & 255, sixteen >> 8
    sixteen = 0
    for col in range(cols & 15):
        sixteen |= <unsigned>(cells[(cols & ~15) + col] == 0) << col
    bits[cols >> 4 << 1] = sixteen & 255
    if cols & 8:
        bits[cols >> 3] = sixteen >> 8


def pack(const uint8_t[:, ::1] grid, uint8_t[:, ::1] bits):
    cdef Py_ssize_t row
    with nogil:
        for row in range(grid.shape[0]):
            pack_row(&grid[row, 0], grid.shape[1], &bits[row, 0])


cdef inline uint64_t swap_bits(uint64_t word, uint64_t mask, int shift) noexcept nogil:
    cdef uint64_t differing = (word ^ word >> shift) & mask
    return word ^ differing ^ differing << shift


def transpose(const uint8_t[:, ::1] source, uint8_t[:, ::1] target):
    cdef Py_ssize_t band, byte, k
    cdef uint64_t tile
    with nogil:
        for band in range((source.shape[0] + 7) // 8):
            for byte in range((target.shape[0] + 7) // 8):
                tile = 0
                for k in range(min(8, source.shape[0] - 8 * band)):
                    tile |= <uint64_t>source[8 * band + k, byte] << 8 * k
                # Mirror the 8 x 8 tile by swapping the off-diagonal quarters of its 2 x 2, 4 x 4 and 8 x 8 blocks.
                tile = swap_bits(tile, 0x00AA00AA00AA00AAULL, 7)
                tile = swap_bits(tile, 0x0000CCCC0000CCCCULL, 14)
                tile = swap_bits(tile, 0x00000000F0F0F0F0ULL, 28)
                for k in range(min(8, target.shape[0] - 8 * byte)):
                    target[8 * byte + k, band] = tile >> 8 * k & 255
