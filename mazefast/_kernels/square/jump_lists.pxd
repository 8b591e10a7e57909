# The jumps that a work space remembers, for eight neighbors with no corner cut.
#
# What a jump point leads to depends only on the map and on the direction of arrival. So the first query to take one
# scans the bitmap and keeps the list, and later ones read it. A list is the same whichever query made it. It also keeps
# the box that its scans covered: only there can the goal be reached directly, and only there can an edit change it.
#
# A "corner" is a numbered jump point, and a "slot" is `corner << 2 | the direction of arrival`.

from libc.stdint cimport INT64_MAX, UINT32_MAX, int16_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport extend, hash_of, room_for, take_lowest
from mazefast._kernels.model cimport Grid, JumpMemory, is_open
from mazefast._kernels.square.directions cimport EAST, Point, cell_at, cell_of, moved
from mazefast._kernels.square.jps cimport run_backward, run_forward


cdef enum:
    IN_PLACE = 5         # successors that fit in a list itself, which is half a cache line
    FROM_THE_START = -1  # as a direction of arrival
    MAX_BYTES = 32 << 20

cdef struct Corner:
    uint32_t length  # from the start, during a search; UINT32_MAX between searches
    int16_t row, col

cdef struct JumpList:
    int16_t top, left, bottom, right
    uint16_t is_scanned, count
    uint32_t slots[IN_PLACE]  # If there are more, the first says where they begin in `JumpMemory.slots`.


cdef inline int64_t bytes_kept(const JumpMemory* memory) noexcept nogil:
    return memory.corners.size + memory.lists.size + memory.slots.size + (4LL << memory.hash_bits)


cdef inline int forget_all(JumpMemory* memory) except -1 nogil:
    """Leave only corner 0, which stands for the start of a search."""
    memory.corners.size = memory.lists.size = memory.slots.size = 0
    extend(&memory.corners, sizeof(Corner))
    memset(extend(&memory.lists, 4 * sizeof(JumpList)), 0, 4 * sizeof(JumpList))
    return rehash(memory, 8)


cdef inline void forget_near(JumpMemory* memory, Point low, Point high) noexcept nogil:
    """Forget the lists that an edit within this box may have changed."""
    cdef JumpList* each = <JumpList*>memory.lists.data
    cdef int64_t i
    for i in range(memory.lists.size // <int64_t>sizeof(JumpList)):
        each[i].is_scanned &= ((each[i].top > high.row + 1) | (each[i].bottom < low.row - 1)
                               | (each[i].left > high.col + 1) | (each[i].right < low.col - 1))


cdef inline int rehash(JumpMemory* memory, int bits) except -1 nogil:
    cdef const Corner* corners = <Corner*>memory.corners.data
    cdef uint32_t number
    memset(room_for(&memory.hashed, 4LL << bits), 0, 4LL << bits)
    memory.hash_bits = bits
    for number in range(1, memory.corners.size // sizeof(Corner)):
        hashed_at(memory, Point(corners[number].row, corners[number].col))[0] = number
    return 0


cdef inline uint32_t* hashed_at(const JumpMemory* memory, Point point) noexcept nogil:
    """Return the place in the hash table that has a point's corner, or that is to have it."""
    cdef const Corner* corners = <Corner*>memory.corners.data
    cdef uint32_t* table = <uint32_t*>memory.hashed.data
    cdef uint64_t i = hash_of(<uint64_t>point.row << 16 | point.col, memory.hash_bits)
    while table[i] and (corners[table[i]].row != point.row or corners[table[i]].col != point.col):
        i = (i + 1) & ((1ULL << memory.hash_bits) - 1)
    return table + i


cdef inline uint32_t corner_at(JumpMemory* memory, Point point) except 0 nogil:
    cdef uint32_t* known = hashed_at(memory, point)
    cdef uint32_t number = <uint32_t>(memory.corners.size // sizeof(Corner))
    if known[0]:
        return known[0]
    (<Corner*>extend(&memory.corners, sizeof(Corner)))[0] = Corner(UINT32_MAX, <int16_t>point.row, <int16_t>point.col)
    memset(extend(&memory.lists, 4 * sizeof(JumpList)), 0, 4 * sizeof(JumpList))
    known[0] = number
    if 2 * number >> memory.hash_bits:
        rehash(memory, memory.hash_bits + 2)
    return number


cdef inline int scan(const Grid* grid, JumpMemory* memory, uint32_t slot, Point point, int arrival) except -1 nogil:
    """Fill in a slot's list. Sweep k lies between the directions k and k + 1."""
    cdef JumpList made = JumpList(<int16_t>point.row, <int16_t>point.col, <int16_t>point.row, <int16_t>point.col, True,
                                  0, [0, 0, 0, 0, 0])
    cdef const int64_t* offsets = grid.moves.offsets
    cdef int64_t cell = cell_of(grid.bitmap, point), first = memory.slots.size
    cdef uint64_t runs = 15, sweeps = 15, is_forced
    cdef int hand, side
    if arrival != FROM_THE_START:
        runs, sweeps = 1 << arrival, 0
        for hand in range(2):
            side = (arrival + 1 + 2 * hand) & 3
            is_forced = (is_open(grid.bitmap, cell + offsets[side])
                         and not is_open(grid.bitmap, cell + offsets[side] - offsets[arrival]))
            runs, sweeps = runs | is_forced << side, sweeps | is_forced << (side if hand else arrival)
    while runs:
        add_run(grid, memory, &made, point, take_lowest(&runs))
    while sweeps:
        add_sweep(grid, memory, &made, point, take_lowest(&sweeps))
    made.count, made.slots[0] = (memory.slots.size - first) // 4, <uint32_t>(first // 4)
    if 0 < made.count <= IN_PLACE:
        memcpy(made.slots, memory.slots.data + first, 4 * made.count)
        memory.slots.size = first
    (<JumpList*>memory.lists.data)[slot] = made
    return 0


cdef inline int add_sweep(const Grid* grid, JumpMemory* memory, JumpList* made, Point point, int one) except -1 nogil:
    cdef int other = (one + 1) & 3
    cdef int64_t cell = cell_of(grid.bitmap, point), by_one = grid.moves.offsets[one]
    cdef int64_t by_other = grid.moves.offsets[other]
    while (is_open(grid.bitmap, cell + by_one) & is_open(grid.bitmap, cell + by_other)
           & is_open(grid.bitmap, cell + by_one + by_other)):
        cell, point = cell + by_one + by_other, moved(point, 4 + one, 1)
        add_run(grid, memory, made, point, one)
        add_run(grid, memory, made, point, other)
    return 0


cdef inline int add_run(const Grid* grid, JumpMemory* memory, JumpList* made, Point point,
                        int direction) except -1 nogil:
    cdef int64_t cell = cell_at(grid.columns, point.col, point.row) if direction & 1 else cell_of(grid.bitmap, point)
    cdef int64_t steps
    cdef uint32_t slot
    if direction >= EAST:
        steps = run_forward(grid.columns if direction & 1 else grid.bitmap, cell, 0, INT64_MAX)
    else:
        steps = run_backward(grid.columns if direction & 1 else grid.bitmap, cell, 0, INT64_MAX)
    point = moved(point, direction, steps if steps > 0 else -steps)
    made.top, made.bottom = min(made.top, <int16_t>point.row), max(made.bottom, <int16_t>point.row)
    made.left, made.right = min(made.left, <int16_t>point.col), max(made.right, <int16_t>point.col)
    if steps > 0:
        slot = corner_at(memory, point) << 2 | direction
        (<uint32_t*>extend(&memory.slots, 4))[0] = slot
    return 0
