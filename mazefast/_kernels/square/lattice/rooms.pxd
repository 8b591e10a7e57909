# The graph that the room search runs on. In a lattice maze every post is a wall, so a step can go from room to room:
#
#     post  door  post        Any other map is searched by the same loop, with each cell as a room.
#     door  ROOM  door
#     post  door  post
#
# A room is one byte, in strips 16 rooms wide, so that its neighbors to the north and south are near it in memory. A
# block of a strip is packed from the bitmap when the search first comes to it. An entry in the queue is
# `room << 3 | tag`, and a tag is `side << 2 | the direction of arrival`. A table, by the room's byte and the tag, gives
# the room's new byte and the entries to append, so the loop has no branch to guess.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memmove, memset

from mazefast._kernels.base cimport Buffer, Stack, bit, extend, load_word, quotient, rarely, reserve, spread_bits
from mazefast._kernels.model cimport Bitmap, Ends, Grid, Scratch, begin_search, cells_from, left_clean
from mazefast._kernels.square.directions cimport COL_STEP, EAST, NORTH, ROW_STEP, SOUTH, WEST, Point, cell_at, end_point


cdef enum:  # a room's byte
    UNPACKED = 0
    ROOT = 1           # plus the side: where a search began
    INNER = 16         # plus a bit for each direction with an exit; likewise the next two
    FIRST_COLUMN = 32  # of its strip
    LAST_COLUMN = 48
    SEEN = 64          # plus the tag
    OVER_SEAM = 8      # added to SEEN if it was entered from another strip
    STATES = 80

cdef enum:
    STRIP = 16
    BLOCK_ROWS = 16
    TAG_BITS = 3
    SIDE_BIT = 4
    MEETS = 255             # in place of a transition's size: the room belongs to the other side
    MAX_CELLS = 500000000  # as rooms, with their padding, so that an entry fits 32 bits
    LONGEST_BATCH = 4096

cdef struct Transition:
    uint32_t successors[3]  # to add to the entry
    uint8_t size            # of those in use, in bytes
    uint8_t state           # the room's new byte
    uint8_t is_new
    uint8_t unused

cdef struct Lattice:
    int64_t span  # cells from one room to the next: 2, or 1 if each cell is a room
    Point first   # room (0, 0)

cdef struct Rooms:
    Bitmap bitmap
    int64_t rows, cols  # of cells
    Lattice lattice
    int64_t pitch       # from one strip to the next
    int64_t size
    uint8_t* states
    const Transition* transitions
    Stack* packed       # the blocks
    bint is_broken      # a post has turned out to be open
    Buffer* queue
    uint32_t* head
    uint32_t* tail
    void (*pack_block)(Rooms*, int64_t) noexcept nogil  # a pointer, so that it is not inlined into the search's loop


cdef inline Lattice each_cell() noexcept nogil:
    return Lattice(1, Point(0, 0))


cdef inline uint64_t alternate_cells(int64_t first) noexcept nogil:
    return <uint64_t>0x5555555555555555ULL << first


cdef inline Lattice lattice_near(const Grid* grid, Point point) noexcept nogil:
    """Guess the lattice from the cells around a point: posts have the row and column parity with no open cell."""
    cdef int64_t row, left = max(point.col - 16, 0) & ~1
    cdef uint64_t[2] opened = [0, 0]
    cdef int odd_row, odd_col
    for row in range(max(point.row - 6, 0), min(point.row + 6, grid.shape[1])):
        opened[row & 1] |= cells_from(grid.bitmap, cell_at(grid.bitmap, row, left), 0)
    for odd_row in range(2):
        for odd_col in range(2):
            if not opened[odd_row] & alternate_cells(odd_col) & (bit(min(grid.shape[2] - left, 32)) - 1):
                return Lattice(2, Point(1 - odd_row, 1 - odd_col))
    return each_cell()


cdef inline bint all_posts_stand(const Grid* grid, Lattice lattice) noexcept nogil:
    cdef const uint8_t* cells
    cdef int64_t i, row = 1 - lattice.first.row
    cdef int64_t words = grid.bitmap.stride >> 6
    cdef uint64_t opened = 0, posts = alternate_cells(1 - lattice.first.col)
    while row < grid.shape[1] and not opened & posts:
        cells = grid.bitmap.bits + (cell_at(grid.bitmap, row, 0) >> 3)
        for i in range(words):
            opened |= load_word(cells + 8 * i)
        opened |= load_word(cells + 8 * words) & (bit(grid.bitmap.stride & 63) - 1)
        row += 2
    return not opened & posts


cdef inline bint is_door(Lattice lattice, Point point) noexcept nogil:
    return ((point.row - lattice.first.row) | (point.col - lattice.first.col)) & (lattice.span - 1)


cdef inline bint are_alike(Lattice lattice, Ends ends) noexcept nogil:
    """Return True if the ends are all in rooms or all in doors, so that the rooms they lead to are equally far."""
    cdef int64_t i
    for i in range(1, ends.count):
        if is_door(lattice, end_point(ends, i)) != is_door(lattice, end_point(ends, 0)):
            return False
    return True


cdef inline int64_t pitch_for(int64_t room_rows) noexcept nogil:
    """Return the pitch of a strip: an odd number of cache lines, so that the strips do not crowd the same sets."""
    return (room_rows + BLOCK_ROWS - 1) // BLOCK_ROWS * BLOCK_ROWS * STRIP + 64


cdef inline int64_t size_with(const Grid* grid, Lattice lattice) noexcept nogil:
    return (grid.shape[2] // lattice.span // STRIP + 1) * pitch_for(grid.shape[1] // lattice.span + 1)


cdef inline bint fits(const Grid* grid, Lattice lattice) noexcept nogil:
    """Return True if the map's rooms fit the size limits. A long thin map does not: it would be mostly padding."""
    return size_with(grid, lattice) <= min(MAX_CELLS, 2 * grid.size + 4096)


cdef inline int begin_rooms(Rooms* rooms, const Grid* grid, Lattice lattice, bint is_field,
                            Scratch* scratch) except -1 nogil:
    """Set up the rooms and the transitions for a search. A field also gets four bytes per room, after the states."""
    rooms.bitmap, rooms.rows, rooms.cols, rooms.lattice = grid.bitmap, grid.shape[1], grid.shape[2], lattice
    rooms.pitch, rooms.size = pitch_for(grid.shape[1] // lattice.span + 1), size_with(grid, lattice)
    rooms.states = begin_search(scratch, rooms.size * (5 if is_field else 1))
    rooms.packed, rooms.queue, rooms.is_broken = &scratch.dirty, &scratch.room_queue, False
    rooms.pack_block = pack_block
    rooms.head = rooms.tail = <uint32_t*>extend(rooms.queue, 0)
    if scratch.room_transitions_key != 2 * rooms.pitch + is_field:
        scratch.room_transitions.size = 0
        write_transitions(rooms,
                          <Transition*>extend(&scratch.room_transitions, (STATES << TAG_BITS) * sizeof(Transition)),
                          is_field)
        scratch.room_transitions_key = 2 * rooms.pitch + is_field
    rooms.transitions = <const Transition*>scratch.room_transitions.data
    return 0


cdef inline void end_rooms(Rooms* rooms, Scratch* scratch) noexcept nogil:
    cdef int64_t i
    if scratch.reused or rooms.is_broken:
        for i in range(rooms.packed.size):
            memset(rooms.states + rooms.packed.data[i], 0, BLOCK_ROWS * STRIP)
        left_clean(scratch)


cdef inline bint leaves_strip(int state, int direction) noexcept nogil:
    return (state & ~15) == (FIRST_COLUMN if direction == WEST else LAST_COLUMN if direction == EAST else 0)


cdef inline int64_t room_offset(const Rooms* rooms, int direction, bint over_seam) noexcept nogil:
    return ROW_STEP[direction] * STRIP + COL_STEP[direction] * (rooms.pitch - STRIP + 1 if over_seam else 1)


cdef inline void write_transitions(const Rooms* rooms, Transition* transitions, bint is_field) noexcept nogil:
    """Fill in the table of transitions.

    A field has no other side, so there the side bit changes with each step, and tells one level from the next.
    """
    cdef int state, tag, direction, side, count
    cdef Transition* transition
    memset(transitions, 0, (STATES << TAG_BITS) * sizeof(Transition))
    for state in range(STATES):
        for tag in range(1 << TAG_BITS):
            transition, side, count = &transitions[state << TAG_BITS | tag], tag & SIDE_BIT, 0
            transition.state, transition.is_new = state, INNER <= state < SEEN
            if not transition.is_new:
                if not is_field and side != (state & SIDE_BIT if state >= SEEN else (state - ROOT) * SIDE_BIT):
                    transition.size = MEETS
                continue
            for direction in range(4):
                if state >> direction & 1 and direction != (tag & 3) ^ 2:
                    transition.successors[count] = <uint32_t>(
                        room_offset(rooms, direction, leaves_strip(state, direction)) * (1 << TAG_BITS)
                        + ((side ^ SIDE_BIT * is_field) | direction) - tag)
                    count += 1
            transition.size, transition.state = 4 * count, SEEN + tag + OVER_SEAM * leaves_strip(state, (tag & 3) ^ 2)


cdef inline uint64_t cells_of_row(const Rooms* rooms, int64_t row, int64_t left) noexcept nogil:
    """Return the bits of a row's cells, with the cell in column `left` as bit 2; or 0 if the row is off the map."""
    return cells_from(rooms.bitmap, cell_at(rooms.bitmap, row, left - 2), 0) if 0 <= row < rooms.rows else 0


cdef inline void pack_block(Rooms* rooms, int64_t room) noexcept nogil:
    """Pack the block that holds a room. The span is passed as a constant, so that each span gets its own loop."""
    if rooms.lattice.span == 2:
        pack_rows(rooms, room, 2)
    else:
        pack_rows(rooms, room, 1)


cdef inline void pack_rows(Rooms* rooms, int64_t room, int64_t span) noexcept nogil:
    """Pack a block's rooms from the bitmap, and check the posts at their corners.

    An exit needs both its door and the room behind the door to be open.
    """
    cdef uint8_t[STRIP] columns
    cdef uint32_t[4] exits
    cdef int64_t strip = quotient(room, rooms.pitch), i
    cdef int64_t top = (room - strip * rooms.pitch) // (BLOCK_ROWS * STRIP) * BLOCK_ROWS
    cdef int64_t row = span * top + rooms.lattice.first.row, left = span * STRIP * strip + rooms.lattice.first.col
    cdef uint8_t* block = rooms.states + strip * rooms.pitch + top * STRIP
    cdef uint64_t here = cells_of_row(rooms, row, left), doors = cells_of_row(rooms, row - 1, left), posts = doors
    cdef uint64_t beyond = cells_of_row(rooms, row - span, left)
    cdef Bitmap bitmap = rooms.bitmap
    cdef int64_t first = cell_at(bitmap, 0, left - 2), last_row = rooms.rows  # which is padding, and all wall
    memset(columns, INNER, STRIP)
    columns[0], columns[STRIP - 1] = FIRST_COLUMN, LAST_COLUMN
    exits[NORTH] = <uint32_t>((doors & beyond) >> 2)
    for i in range(BLOCK_ROWS):
        doors = cells_from(bitmap, first, <int>min(row + 1, last_row))
        beyond = cells_from(bitmap, first, <int>min(row + span, last_row))
        exits[WEST] = <uint32_t>(here >> 1 & here >> (2 - span))
        exits[EAST] = <uint32_t>(here >> 3 & here >> (2 + span))
        exits[SOUTH] = <uint32_t>((doors & beyond) >> 2)
        spread_bits(block + STRIP * i, columns, exits, span)
        exits[NORTH], here, posts, row = <uint32_t>((doors & here) >> 2), beyond, posts | doors, row + span
    rooms.is_broken |= span == 2 and (posts & alternate_cells(1) & (bit(min(rooms.cols - left + 2, 34)) - 1)) != 0
    rooms.packed.data[rooms.packed.size] = block - rooms.states
    rooms.packed.size += 1


cdef inline const Transition* enter(Rooms* rooms, uint8_t* states, const Transition* transitions,
                                    uint32_t entry) noexcept nogil:
    cdef uint64_t room = entry >> TAG_BITS, state = states[room]
    if rarely(state == UNPACKED):
        rooms.pack_block(rooms, room)
        state = states[room]
    cdef const Transition* transition = &transitions[state << TAG_BITS | (entry & 7)]
    states[room] = transition.state
    return transition


cdef inline int make_space(Rooms* rooms, int64_t entries) except -1 nogil:
    """Make space to take `entries` more entries. Return True if the queue's live part is now at its front."""
    cdef int64_t live = rooms.tail - rooms.head, taken = rooms.head - <uint32_t*>rooms.queue.data
    if taken >= live:
        memmove(rooms.queue.data, rooms.head, 4 * live)
        taken = 0
    rooms.queue.size = 4 * (taken + live)
    rooms.tail = <uint32_t*>extend(rooms.queue, 16 * (entries + 4))
    rooms.head = rooms.tail - live
    reserve(rooms.packed, entries + 4)
    return not taken


cdef inline int64_t room_at(const Rooms* rooms, Point point) noexcept nogil:
    cdef int64_t row = point.row >> (rooms.lattice.span - 1), col = point.col >> (rooms.lattice.span - 1)
    return col // STRIP * rooms.pitch + row * STRIP + col % STRIP


cdef inline Point point_of_room(const Rooms* rooms, int64_t room) noexcept nogil:
    cdef int64_t strip = quotient(room, rooms.pitch)
    cdef int64_t row = (room - strip * rooms.pitch) // STRIP, col = strip * STRIP + room % STRIP
    return Point(row * rooms.lattice.span + rooms.lattice.first.row, col * rooms.lattice.span + rooms.lattice.first.col)


cdef inline int rooms_beside(Rooms* rooms, Point end, int64_t* found) except -1 nogil:
    """List the open rooms at which a search from an end begins: its own, or those on either side of its door."""
    cdef int count = 0, hand
    cdef Point point
    cdef bint in_door = is_door(rooms.lattice, end), upright = (end.row - rooms.lattice.first.row) & 1
    make_space(rooms, 2)
    for hand in range(1 + in_door):
        point = Point(end.row + in_door * upright * (2 * hand - 1), end.col + in_door * (not upright) * (2 * hand - 1))
        if 0 <= point.row < rooms.rows and 0 <= point.col < rooms.cols:
            found[count] = room_at(rooms, point)
            if rooms.states[found[count]] == UNPACKED:
                rooms.pack_block(rooms, found[count])
            count += cells_of_row(rooms, point.row, point.col) >> 2 & 1
    if in_door and (not count or (end.col - rooms.lattice.first.col) & upright):  # it may lead only to posts, or be one
        rooms.is_broken = True
    return count


cdef inline void take_root(Rooms* rooms, int64_t room, int side, bint spreads) noexcept nogil:
    """Mark a room that no search has marked, and queue its neighbors if it `spreads`."""
    cdef int direction, state = rooms.states[room]
    rooms.states[room] = ROOT + side
    if spreads:
        for direction in range(4):
            rooms.tail[0] = <uint32_t>((room + room_offset(rooms, direction,
                                                           leaves_strip(state, direction))) << TAG_BITS
                                       | side * SIDE_BIT | direction) if state >> direction & 1 else 0
            rooms.tail += state >> direction & 1
