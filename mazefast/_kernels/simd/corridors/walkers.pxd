# Walking many corridors at once. A step waits on two loads, but corridors do not wait on each other.
#
# A block is a byte that holds the turns of 2 x 2 rooms, and one look-up in a table crosses it. A walker is one word:
# its block, the length that it has walked, and its state, which is its room in the block and its heading. Crossing adds
# to that word, and a walker that has stopped adds nothing.

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from mazefast._kernels.simd.corridors.doors cimport Doors, Turns, turns_at
from mazefast._kernels.simd.interface cimport CROSSINGS, SimdKernels
from mazefast._kernels.simd.words cimport VECTOR_BYTES, store_words, swap_between
from mazefast._kernels.square.directions cimport COL_STEP, ROW_STEP, Point


cdef enum:
    WALKERS = 10
    BURST = 12       # blocks that each crosses, before those that have stopped are seen to
    LENGTH_AT = 28
    STATE_AT = 60
    STOP = 2         # as a turn
    ALL_STOP = 0xCC  # as a block

cdef struct Walkers:
    uint64_t words[WALKERS]
    uint8_t* blocks
    int64_t pitch
    uint64_t idle         # a walker in a spare block, where it always stops
    uint64_t* crossings   # what a walker adds, by its state and its block


cdef inline void list_crossings(SimdKernels* table) noexcept nogil:
    """For each state and block, work out the way across it. Its change of row is kept apart, as pitches differ."""
    cdef int i, row, col, heading, turn, length
    for i in range(CROSSINGS):
        row, col, heading, length = i >> 11, i >> 10 & 1, i >> 8 & 3, 0
        while length < 4 and not (row | col) & ~1:
            turn = (i >> (4 * row + col) & 1) | (i >> (4 * row + col + 2) & 1) << 1
            if turn == STOP:
                break
            heading ^= turn
            row, col = row + ROW_STEP[heading], col + COL_STEP[heading]
            table.crossing_trails[i][length], length = heading, length + 1
        table.crossing_rows[i] = row >> 1
        table.crossings[i] = (<uint64_t><int64_t>(col >> 1) + (<uint64_t>length << LENGTH_AT)
                              + (<uint64_t><int64_t>(state_of(row, col, heading) - (i >> 8)) << STATE_AT))


cdef inline int state_of(int64_t row, int64_t col, int heading) noexcept nogil:
    return (row & 1) << 3 | (col & 1) << 2 | heading


cdef inline int64_t bytes_for_walkers(Walkers* walkers, const Doors* doors) noexcept nogil:
    walkers.pitch = 4 * doors.width + 64  # an odd number of cache lines
    return 8 * CROSSINGS + (doors.rows // 2 + 2) * walkers.pitch


cdef inline void begin_walkers(Walkers* walkers, const Doors* doors, const SimdKernels* table, uint8_t* block,
                               uint8_t* junctions) noexcept nogil:
    """Write the blocks, and a bitmap of the junctions."""
    cdef uint8_t[4][VECTOR_BYTES] parts
    cdef uint8_t[4 * VECTOR_BYTES] in_order
    cdef uint64_t* crossings = <uint64_t*>block
    cdef int64_t row, i, k, pitch = walkers.pitch
    cdef Turns upper, lower
    walkers.crossings, walkers.blocks, walkers.idle = crossings, block + 8 * CROSSINGS, (doors.rows // 2 + 1) * pitch
    walkers.blocks[walkers.idle] = ALL_STOP
    for i in range(CROSSINGS):
        crossings[i] = table.crossings[i] + <uint64_t><int64_t>(table.crossing_rows[i] * <int>pitch)
    for row in range(0, doors.rows, 2):
        for i in range(0, doors.width, 32):
            upper, lower = turns_at(doors, row * doors.pitch + i), turns_at(doors, (row + 1) * doors.pitch + i)
            store_words(junctions + row * doors.width + i, upper.junctions)
            store_words(junctions + (row + 1) * doors.width + i, lower.junctions)
            swap_between(&upper.low, &upper.high, 0x3333333333333333ULL, 2)
            swap_between(&lower.low, &lower.high, 0x3333333333333333ULL, 2)
            swap_between(&upper.low, &lower.low, 0x0F0F0F0F0F0F0F0FULL, 4)
            swap_between(&upper.high, &lower.high, 0x0F0F0F0F0F0F0F0FULL, 4)
            store_words(parts[0], upper.low)
            store_words(parts[1], upper.high)
            store_words(parts[2], lower.low)
            store_words(parts[3], lower.high)
            for k in range(VECTOR_BYTES):
                in_order[4 * k], in_order[4 * k + 1] = parts[0][k], parts[1][k]
                in_order[4 * k + 2], in_order[4 * k + 3] = parts[2][k], parts[3][k]
            memcpy(walkers.blocks + row // 2 * pitch + 4 * i, in_order, sizeof(in_order))


cdef inline void stop_at(Walkers* walkers, Point room) noexcept nogil:
    cdef uint8_t* block = walkers.blocks + (room.row >> 1) * walkers.pitch + (room.col >> 1)
    cdef int shift = 4 * (room.row & 1) + (room.col & 1)
    block[0] = block[0] & ~(1 << shift) | 4 << shift


cdef inline uint64_t leaving(const Walkers* walkers, int64_t row, int64_t col, int heading,
                             uint64_t length) noexcept nogil:
    """Return a walker that has taken one step from a room, and counts that as `length`."""
    row, col = row + ROW_STEP[heading], col + COL_STEP[heading]
    return ((row >> 1) * walkers.pitch + (col >> 1) + (length << LENGTH_AT)
            + (<uint64_t>state_of(row, col, heading) << STATE_AT))


cdef inline uint32_t block_of(uint64_t walker) noexcept nogil:
    return walker & ((1 << LENGTH_AT) - 1)


cdef inline uint32_t length_of(uint64_t walker) noexcept nogil:
    return <uint32_t>(walker >> LENGTH_AT)


cdef inline uint64_t crossing_for(const uint8_t* blocks, uint64_t walker) noexcept nogil:
    return walker >> STATE_AT << 8 | blocks[block_of(walker)]


cdef inline unsigned stopped(const Walkers* walkers) noexcept nogil:
    cdef unsigned found = 0
    cdef int i
    for i in range(WALKERS):
        found |= <unsigned>(walkers.crossings[crossing_for(walkers.blocks, walkers.words[i])] == 0) << i
    return found


cdef inline void walk(Walkers* walkers) noexcept nogil:
    cdef const uint64_t* crossings = walkers.crossings
    cdef const uint8_t* blocks = walkers.blocks
    cdef uint64_t[WALKERS] words = walkers.words
    cdef int _, i
    for _ in range(BURST):
        for i in range(WALKERS):
            words[i] += crossings[crossing_for(blocks, words[i])]
    walkers.words = words


cdef inline void walk_with_trails(Walkers* walkers, const SimdKernels* table, uint8_t* trail) noexcept nogil:
    """Do as `walk` does, and write each heading to `trail` at its walker's length. It spoils four more bytes."""
    cdef const uint64_t* crossings = walkers.crossings
    cdef const uint8_t* blocks = walkers.blocks
    cdef uint64_t[WALKERS] words = walkers.words
    cdef uint64_t crossing
    cdef int _, i
    for _ in range(BURST):
        for i in range(WALKERS):
            crossing = crossing_for(blocks, words[i])
            memcpy(trail + length_of(words[i]), table.crossing_trails[crossing], 4)
            words[i] += crossings[crossing]
    walkers.words = words
