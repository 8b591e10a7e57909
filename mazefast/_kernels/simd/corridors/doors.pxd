# A lattice maze as two planes with a bit for each room, its west door and its north door; and filling its dead ends.
#
# A pass closes the door of every room that has only one, 256 rooms at a time. The rooms at the ends are spared, so no
# shortest path is lost. Passes go down and up in turn, over a band of rows that stays in the cache. No bit crosses from
# one word to the next, so every other pair of passes is shifted by half a word.

from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport count_bits, load_word, rarely, store_word
from mazefast._kernels.model cimport Grid
from mazefast._kernels.simd.words cimport (VECTOR_BYTES, Words, both, differing, down, either, load_words, store_words,
                                           swapped_within, up, without, words_of)
from mazefast._kernels.square.directions cimport EAST, NORTH, SOUTH, WEST, Point, cell_at


cdef enum:
    BAND = 32
    PASSES = 32
    MAX_END_ROOMS = 4  # An end in a door has a room on either side.

cdef struct Doors:
    int64_t rows, cols     # of rooms
    Point first            # the cell of room (0, 0)
    int64_t width, pitch   # the bytes of one plane's row; and from one row to the next
    uint8_t* west
    uint8_t* north
    uint8_t* spared        # rows with a bit for each room at an end; the first is blank
    uint8_t* spared_rows   # for each row of rooms, which of those it has
    uint8_t* lines         # room for three rows of cells and two of doors, as they are packed

cdef struct Turns:  # for 256 rooms
    Words low, high        # the two bits that a walker's heading is XORed with. No corridor has 2, so that stops.
    Words junctions


cdef inline int64_t bytes_for_doors(Doors* doors) noexcept nogil:
    doors.width = (doors.cols + 255) // 256 * VECTOR_BYTES
    doors.pitch = 2 * (doors.width + VECTOR_BYTES)
    return (doors.rows + 9 + MAX_END_ROOMS) * doors.pitch + (doors.rows + 63 & ~63)


cdef inline void begin_doors(Doors* doors, uint8_t* block) noexcept nogil:
    doors.west, doors.north = block, block + doors.pitch // 2
    doors.spared = doors.west + (doors.rows + 2) * doors.pitch
    doors.lines = doors.spared + (1 + MAX_END_ROOMS) * doors.pitch + VECTOR_BYTES
    doors.spared_rows = doors.west + (doors.rows + 9 + MAX_END_ROOMS) * doors.pitch
    memset(doors.west + doors.rows * doors.pitch, 0, (9 + MAX_END_ROOMS) * doors.pitch + doors.rows)


cdef inline void spare(Doors* doors, Point room, int number) noexcept nogil:
    doors.spared_rows[room.row] = doors.spared_rows[room.row] or 1 + number
    doors.spared[doors.spared_rows[room.row] * doors.pitch + (room.col >> 3)] |= 1 << (room.col & 7)


cdef inline unsigned exits_of(const Doors* doors, int64_t row, int64_t col) noexcept nogil:
    cdef int64_t byte = row * doors.pitch + (col >> 3)
    cdef uint64_t level = load_word(doors.west + byte) >> (col & 7)
    return ((level & 1) << WEST | (level >> 1 & 1) << EAST | (doors.north[byte] >> (col & 7) & 1) << NORTH
            | (doors.north[byte + doors.pitch] >> (col & 7) & 1) << SOUTH)


cdef inline void pack_band(Doors* doors, const Grid* grid, int64_t band) noexcept nogil:
    """Read the doors of a band of rows from the map. A door counts only if the rooms on both sides are open too."""
    cdef int64_t row, i, line = grid.bitmap.stride >> 3
    cdef uint8_t* here = doors.lines
    cdef uint8_t* pairs = here + doors.pitch
    cdef const uint8_t* cells
    cdef const uint8_t* above
    cdef Words rooms, mixed, evens = words_of(0x5555555555555555ULL)
    cdef uint64_t one, other
    cdef int odd = doors.first.col
    line = min(line, 2 * doors.width)
    for row in range(band, min(band + BAND, doors.rows)):
        cells = grid.bitmap.bits + (cell_at(grid.bitmap, 2 * row + doors.first.row, 0) >> 3)
        above = cells - (grid.bitmap.stride >> 3)
        memcpy(here, cells, line)
        memcpy(here + 2 * doors.pitch, above, line)
        memcpy(here + 3 * doors.pitch, above - (grid.bitmap.stride >> 3) if row else above, line * (row > 0))
        for i in range(0, 2 * doors.width, 32):
            rooms = both(down(load_words(here + i), odd), evens)
            mixed = both(both(load_words(here + 2 * doors.pitch + i), load_words(here + 3 * doors.pitch + i)),
                         load_words(here + i))
            mixed = either(both(rooms, both(cells_west(here + i, 1 - odd), cells_west(here + i, 2 - odd))),
                           up(both(down(mixed, odd), evens), 1))
            store_words(pairs + i, unshuffled(mixed))
        for i in range(doors.width >> 3):
            one, other = load_word(pairs + 16 * i), load_word(pairs + 16 * i + 8)
            store_word(doors.west + row * doors.pitch + 8 * i, (one & 0xFFFFFFFFULL) | other << 32)
            store_word(doors.north + row * doors.pitch + 8 * i, one >> 32 | (other & ~0xFFFFFFFFULL))
        store_words(doors.west + row * doors.pitch + doors.width, words_of(0))
        store_words(doors.north + row * doors.pitch + doors.width, words_of(0))


cdef inline Words cells_west(const uint8_t* cells, int by) noexcept nogil:
    """Return, for each cell, the one that lies up to two columns west of it."""
    return either(up(load_words(cells), by), down(load_words(cells - 1), 8 - by))


cdef inline Words unshuffled(Words words) noexcept nogil:
    """Gather each word's even bits in its low half, and its odd bits in its high half."""
    words = swapped_within(swapped_within(words, 0x2222222222222222ULL, 1), 0x0C0C0C0C0C0C0C0CULL, 2)
    words = swapped_within(swapped_within(words, 0x00F000F000F000F0ULL, 4), 0x0000FF000000FF00ULL, 8)
    return swapped_within(words, 0x00000000FFFF0000ULL, 16)


cdef inline void fill_band(Doors* doors, int64_t band) noexcept nogil:
    """Fill dead ends above the last row of a band. The window slides up with each pass, so that two bands join up."""
    cdef int64_t low, high, byte
    cdef int number
    for number in range(PASSES):
        low = band - 1 - number * BAND // PASSES
        low, high = max(low, 0), min(low + BAND, doors.rows)
        for byte in range(2 * (number & 2), doors.width if low < high else 0, 32):
            if number & 1:
                fill_column(doors[0], byte, high - 1, low - 1, -1)
            else:
                fill_column(doors[0], byte, low, high, 1)


cdef inline void fill_column(Doors doors, int64_t byte, int64_t row, int64_t end, int step) noexcept nogil:
    """Make one pass over a column of 256 rooms. The doors between a row and the next stay in a register."""
    cdef int64_t ahead_at = doors.north - doors.west + (doors.pitch if step > 0 else 0), move = step * doors.pitch
    cdef uint8_t* west = doors.west + row * doors.pitch + byte
    cdef Words behind = load_words(west + ahead_at - move), ahead, w, e, upright, level, spared
    while row != end:
        w, ahead = load_words(west), load_words(west + ahead_at)
        # A door in another word counts as open, and so do all those of a spared room.
        e, upright = either(down(w, 1), words_of(1ULL << 63)), either(behind, ahead)
        if rarely(doors.spared_rows[row]):
            spared = load_words(doors.spared + doors.spared_rows[row] * doors.pitch + byte)
            e, upright = either(e, spared), either(upright, spared)
        level = either(w, e)
        store_words(west, both(both(w, either(e, upright)), either(up(either(w, upright), 1), words_of(1))))
        store_words(west + ahead_at - move, both(behind, either(level, ahead)))
        behind, west, row = both(ahead, either(level, behind)), west + move, row + step
    store_words(west + ahead_at - move, behind)


cdef inline Turns turns_at(const Doors* doors, int64_t byte) noexcept nogil:
    cdef Words w = load_words(doors.west + byte), e = either(down(w, 1), up(load_words(doors.west + byte + 8), 63))
    cdef Words n = load_words(doors.north + byte), s = load_words(doors.north + byte + doors.pitch)
    cdef Words has_two = without(either(differing(n, s), differing(n, e)), differing(differing(n, s), differing(e, w)))
    cdef Turns turns
    turns.low = both(differing(e, w), has_two)
    turns.high = without(words_of(~0ULL), both(differing(s, e), has_two))
    turns.junctions = either(both(both(n, s), either(e, w)), both(both(e, w), either(n, s)))
    return turns


cdef inline int64_t count_junctions(const Doors* doors, int64_t top, int64_t bottom) noexcept nogil:
    cdef uint8_t[VECTOR_BYTES] junctions
    cdef int64_t row, i, k, count = 0
    for row in range(top, bottom):
        for i in range(0, doors.width, 32):
            store_words(junctions, turns_at(doors, row * doors.pitch + i).junctions)
            for k in range(4):
                count += count_bits(load_word(junctions + 8 * k))
    return count
