# Maze generators. They carve a canvas of bytes: the grid with all its doors shut, and a spare row of wall above and
# below, so that two cells on from any room is either a room or a wall. A room that a mask leaves out is wall.
#
# Hexagons have two more doors to a room. Every second row of them begins one room farther left, so that each direction
# is one offset on every row; spare cells at the end of each line keep the rows apart. In a round maze, the first and
# last columns are the same doors, and a step across them lands on a post that is marked as the seam.
#
# A seed must give the same maze forever and on both back ends: every draw here has its twin, in the same order, in
# _fallback/generate.py.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport (Interrupts, Stack, poll_interrupt, pop, prefetch, push, quotient, root_of,
                                     splitmix64, zeroed)
from mazefast._kernels.square.directions cimport offset_of


cdef enum:
    CARVED = 0
    SOLID = 1
    UNVISITED = 2
    FRINGE = 3     # Prim: next to the maze
    LEFT_BY = 4    # Wilson: plus the direction in which the walk last left this room
    SEAM = 16

cdef enum:
    AHEAD = 16      # Kruskal: how many doors ahead to prefetch
    HEX_MARGIN = 5  # cells of a line beyond two for each room, as in _grid/codes.py

cdef struct Canvas:
    uint8_t* cells
    int64_t rows, cols, width
    int64_t offsets[6]
    int sides
    int64_t shear  # 1 for hexagons, or else 0
    bint is_round
    uint64_t state
    Stack stack
    void* doors
    void* parents
    Interrupts interrupts


cdef inline uint64_t draw(Canvas* c, uint64_t bound) noexcept nogil:
    return splitmix64(&c.state) % bound


cdef inline int64_t room_at(const Canvas* c, int64_t row, int64_t col) noexcept nogil:
    return (2 * row + 2) * c.width + 2 * (col - c.shear * (row >> 1)) + 1


cdef inline int64_t slanted_cols(const Canvas* c) noexcept nogil:
    """Return the width of the parallelogram round the rooms. Seeds pick their first room from that."""
    return c.cols + c.shear * ((c.rows - 1) >> 1)


cdef inline int64_t slanted_room(const Canvas* c, int64_t row, int64_t col) noexcept nogil:
    """Return the room in a row and column of that parallelogram; or, if there is none, cell 0, which is solid."""
    col -= slanted_cols(c) - c.cols - c.shear * (row >> 1)
    return room_at(c, row, col) if 0 <= col < c.cols else 0


cdef inline int64_t beyond(const Canvas* c, int64_t room, int64_t offset) noexcept nogil:
    """Return the room on the other side of a door."""
    room += 2 * offset
    return room - 2 * c.cols * offset if c.is_round and c.cells[room] == SEAM else room


cdef inline int64_t go_through(Canvas* c, int64_t room, int64_t offset) noexcept nogil:
    """Open a door, and return the room beyond it."""
    c.cells[room + offset] = CARVED
    room = beyond(c, room, offset)
    c.cells[room - offset] = CARVED
    return room


cdef inline int64_t pick_door(Canvas* c, int64_t room, uint8_t kind) noexcept nogil:
    """Return the offset of a random shut door to a room of this kind, or 0 if there is none."""
    cdef int64_t[6] choices
    cdef int64_t offset
    cdef int direction, count = 0
    if c.sides == 4 and not c.is_round:  # the same loop, in a form that compilers unroll
        for direction in range(4):
            choices[count] = offset = c.offsets[direction]
            count += (c.cells[room + 2 * offset] == kind) & (c.cells[room + offset] == SOLID)
    else:
        for direction in range(c.sides):
            choices[count] = offset = c.offsets[direction]
            count += (c.cells[beyond(c, room, offset)] == kind) & (c.cells[room + offset] == SOLID)
    return choices[draw(c, count)] if count else 0


cdef inline int64_t take_any(Canvas* c) noexcept nogil:
    cdef int64_t place = draw(c, c.stack.size), room = c.stack.data[place]
    c.stack.data[place] = pop(&c.stack)
    return room


cdef inline int64_t any_room(Canvas* c) except -1 nogil:
    cdef int64_t number, room = 0
    while c.cells[room] == SOLID:
        number = draw(c, c.rows * slanted_cols(c))
        room = slanted_room(c, number // slanted_cols(c), number % slanted_cols(c))
        poll_interrupt(&c.interrupts, 4)
    return room


cdef int backtracker(Canvas* c) except -1 nogil:
    cdef int64_t room = any_room(c), offset
    c.cells[room] = CARVED
    while True:
        offset = pick_door(c, room, UNVISITED)
        if offset:
            push(&c.stack, room)
            room = go_through(c, room, offset)
            c.cells[room] = CARVED
        elif c.stack.size:
            room = pop(&c.stack)
        else:
            return 0
        poll_interrupt(&c.interrupts, 2)


cdef int prim(Canvas* c) except -1 nogil:
    cdef int64_t room, neighbor
    cdef int direction
    push(&c.stack, any_room(c))
    while c.stack.size:
        room = take_any(c)
        go_through(c, room, pick_door(c, room, CARVED))
        c.cells[room] = CARVED
        for direction in range(c.sides):
            neighbor = beyond(c, room, c.offsets[direction])
            if c.cells[neighbor] == UNVISITED:
                c.cells[neighbor] = FRINGE
                push(&c.stack, neighbor)
        poll_interrupt(&c.interrupts, 4)
    return 0


cdef int kruskal(Canvas* c) except -1 nogil:
    """Carve a maze by Kruskal's algorithm.

    A door is four times its room's number, plus a code for the column of the room beyond it: 0 the next in the same
    row, 1 the same in the row below, 2 the one before that, and 3 the one after that or, in a ring, the first.
    """
    cdef int64_t[4] onward = [1, c.cols, c.cols - 1, c.cols + 1 if c.shear else 1 - c.cols]
    cdef int64_t[8] offsets = [1, c.width, c.width - 1, 1, 1, c.width - 1, 0, c.width]  # then from a shifted row
    cdef int[6] ways = [0, 1, 2, 0, 3, 1]  # east, south and southwest; then from a shifted row
    cdef int64_t rooms = c.rows * c.cols, count = 0, room, row, col, i, place
    if c.doors == NULL:
        c.doors = zeroed(c.sides // 2 * rooms * sizeof(uint32_t))
        c.parents = zeroed(rooms * sizeof(int32_t))
    cdef uint32_t* doors = <uint32_t*>c.doors
    cdef int32_t* parents = <int32_t*>c.parents
    cdef int32_t one, other
    cdef int side, way
    for row in range(c.rows):
        for col in range(c.cols):
            room = row * c.cols + col
            parents[room] = <int32_t>room
            if c.cells[room_at(c, row, col)] == SOLID:
                continue
            c.cells[room_at(c, row, col)] = CARVED
            for side in range(c.sides // 2):
                if c.cells[beyond(c, room_at(c, row, col), offsets[side])] != SOLID:
                    way = ways[3 * (row & c.shear) + side]
                    count += 1
                    place = draw(c, count)
                    doors[count - 1] = doors[place]
                    doors[place] = <uint32_t>(4 * room + (3 if way == 0 and col == c.cols - 1 else way))
            poll_interrupt(&c.interrupts, 4)
    for i in range(count):
        if i + 2 * AHEAD < count:
            prefetch(&parents[doors[i + 2 * AHEAD] >> 2])
            prefetch(&parents[far_room(onward, doors[i + 2 * AHEAD])])
            prefetch(&parents[parents[doors[i + AHEAD] >> 2]])
            prefetch(&parents[parents[far_room(onward, doors[i + AHEAD])]])
        room = doors[i] >> 2
        one, other = root_of(parents, <int32_t>room), root_of(parents, far_room(onward, doors[i]))
        if one != other:
            parents[max(one, other)] = min(one, other)
            row = quotient(room, c.cols)
            go_through(c, room_at(c, row, room - row * c.cols), offsets[4 * (row & c.shear) + (doors[i] & 3)])
        poll_interrupt(&c.interrupts, 4)
    return 0


cdef inline int32_t far_room(const int64_t* onward, uint32_t door) noexcept nogil:
    return <int32_t>((door >> 2) + onward[door & 3])


cdef inline int any_side(Canvas* c) noexcept nogil:
    return <int>(draw(c, 4) if c.sides == 4 else draw(c, 6))


cdef int wilson(Canvas* c) except -1 nogil:
    """Carve a maze by Wilson's algorithm. Each room remembers only its last exit, which erases the walk's loops."""
    cdef int64_t row, col, room, offset
    cdef int direction
    room = slanted_room(c, c.rows // 2, slanted_cols(c) // 2)
    c.cells[room if c.cells[room] != SOLID else any_room(c)] = CARVED
    for row in range(c.rows):
        for col in range(c.cols):
            room = room_at(c, row, col)
            if c.cells[room] == SOLID:
                continue
            while c.cells[room] != CARVED:
                direction = any_side(c)
                if c.cells[beyond(c, room, c.offsets[direction])] != SOLID:
                    c.cells[room] = LEFT_BY + direction
                    room = beyond(c, room, c.offsets[direction])
                poll_interrupt(&c.interrupts, 1)
            room = room_at(c, row, col)
            while c.cells[room] != CARVED:
                offset = c.offsets[c.cells[room] - LEFT_BY]
                c.cells[room] = CARVED
                room = go_through(c, room, offset)
    return 0


cdef int aldous_broder(Canvas* c) except -1 nogil:
    cdef int64_t row, col, offset, neighbor, room = any_room(c), remaining = 0
    c.cells[room] = CARVED
    for row in range(c.rows):
        for col in range(c.cols):
            remaining += c.cells[room_at(c, row, col)] == UNVISITED
    while remaining:
        offset = c.offsets[any_side(c)]
        neighbor = beyond(c, room, offset)
        if c.cells[neighbor] == UNVISITED:
            c.cells[go_through(c, room, offset)] = CARVED
            remaining -= 1
        if c.cells[neighbor] != SOLID:
            room = neighbor
        poll_interrupt(&c.interrupts, 1)
    return 0


cdef int hunt_and_kill(Canvas* c) except -1 nogil:
    """Carve a maze by hunt-and-kill. Each hunt goes on from where the last stopped; only a mask makes it start over."""
    cdef int64_t row, col, room, offset
    cdef bint is_first = True, has_skipped = True
    while has_skipped:
        has_skipped = False
        for row in range(c.rows):
            for col in range(c.cols):
                room = room_at(c, row, col)
                if c.cells[room] == UNVISITED:
                    offset = pick_door(c, room, CARVED)
                    if offset or is_first:
                        go_through(c, room, offset)
                        wander(c, room)
                    has_skipped |= not (offset or is_first)
                    is_first = False
            poll_interrupt(&c.interrupts, c.cols)
    return 0


cdef inline int wander(Canvas* c, int64_t room) except -1 nogil:
    cdef int64_t offset = 1
    while offset:
        c.cells[room] = CARVED
        offset = pick_door(c, room, UNVISITED)
        room = go_through(c, room, offset)
        poll_interrupt(&c.interrupts, 2)
    return 0


cdef int growing_tree(Canvas* c) except -1 nogil:
    """Carve a maze that grows from the newest room half of the time, and otherwise from a random one."""
    cdef int64_t room = any_room(c), offset
    c.cells[room] = CARVED
    push(&c.stack, room)
    while c.stack.size:
        room = pop(&c.stack) if draw(c, 2) else take_any(c)
        offset = pick_door(c, room, UNVISITED)
        if offset:
            push(&c.stack, room)
            room = go_through(c, room, offset)
            c.cells[room] = CARVED
            push(&c.stack, room)
        poll_interrupt(&c.interrupts, 4)
    return 0


cdef int eller(Canvas* c) except -1 nogil:
    """Carve a maze by Eller's algorithm.

    A row's joined rooms form a ring, from left to right. Rings never cross, so one look tells if two rooms are joined.
    """
    cdef int64_t row, col, room
    cdef bint is_last
    if c.parents == NULL:
        c.parents = zeroed(2 * c.cols * sizeof(int64_t))
    cdef int64_t* left = <int64_t*>c.parents
    cdef int64_t* right = left + c.cols
    for col in range(c.cols):
        left[col] = right[col] = col
    for row in range(c.rows):
        is_last = row == c.rows - 1
        for col in range(c.cols):
            room = room_at(c, row, col)
            c.cells[room] = CARVED
            if col + 1 < c.cols and right[col] != col + 1 and (is_last or draw(c, 2)):
                right[left[col + 1]] = right[col]
                left[right[col]] = left[col + 1]
                right[col], left[col + 1] = col + 1, col
                c.cells[room + 1] = CARVED
            if right[col] != col and (is_last or draw(c, 2)):
                left[right[col]] = left[col]
                right[left[col]] = right[col]
                left[col] = right[col] = col
            elif not is_last:
                c.cells[room + c.width] = CARVED
        poll_interrupt(&c.interrupts, c.cols)
    return 0


cdef int division(Canvas* c) except -1 nogil:
    """Carve a maze by recursive division.

    All walls stand from the start, so dividing a chamber means opening one door in the dividing line.
    """
    cdef int64_t room = room_at(c, 0, 0), rows = c.rows, cols = c.cols, split, i
    while True:
        if rows == 1 or cols == 1:
            for i in range(2 * (rows + cols) - 3):
                c.cells[room + i * (1 if rows == 1 else c.width)] = CARVED
            if not c.stack.size:
                return 0
            cols = pop(&c.stack)
            rows = pop(&c.stack)
            room = pop(&c.stack)
        elif rows > cols or (rows == cols and draw(c, 2)):
            split = 1 + draw(c, rows - 1)
            c.cells[room + (2 * split - 1) * c.width + 2 * draw(c, cols)] = CARVED
            push_chamber(c, room + 2 * split * c.width, rows - split, cols)
            rows = split
        else:
            split = 1 + draw(c, cols - 1)
            c.cells[room + 2 * split - 1 + 2 * draw(c, rows) * c.width] = CARVED
            push_chamber(c, room + 2 * split, rows, cols - split)
            cols = split


cdef inline int push_chamber(Canvas* c, int64_t room, int64_t rows, int64_t cols) except -1 nogil:
    push(&c.stack, room)
    push(&c.stack, rows)
    push(&c.stack, cols)
    return poll_interrupt(&c.interrupts, 8)


cdef inline bint is_dead_end(const Canvas* c, int64_t room) noexcept nogil:
    cdef int shut = c.cells[room - 1] + c.cells[room + 1] + c.cells[room - c.width] + c.cells[room + c.width]
    if c.sides == 6:
        shut += c.cells[room + c.width - 1] + c.cells[room - c.width + 1]
    return shut == (c.sides - 1) * SOLID


cdef int open_dead_ends(Canvas* c, double share) except -1 nogil:
    cdef int64_t row, col, room, offset, remaining
    for row in range(c.rows):
        for col in range(c.cols):
            if is_dead_end(c, room_at(c, row, col)):
                push(&c.stack, room_at(c, row, col))
        poll_interrupt(&c.interrupts, c.cols)
    remaining = (<int64_t>(share * (2 * c.stack.size)) + 1) // 2
    while remaining > 0 and c.stack.size:
        room = take_any(c)
        offset = pick_door(c, room, CARVED) if is_dead_end(c, room) else 0
        if offset:
            remaining -= 1 + is_dead_end(c, beyond(c, room, offset))
            go_through(c, room, offset)
        poll_interrupt(&c.interrupts, 8)
    return 0


ctypedef int (*Generator)(Canvas*) except -1 nogil


cdef Generator generator_named(str name) except NULL:
    if name == "dfs":
        return backtracker
    if name == "prim":
        return prim
    if name == "kruskal":
        return kruskal
    if name == "wilson":
        return wilson
    if name == "division":
        return division
    if name == "aldous-broder":
        return aldous_broder
    if name == "hunt-and-kill":
        return hunt_and_kill
    if name == "growing-tree":
        return growing_tree
    if name == "eller":
        return eller
    raise KeyError(name)


def carve(uint8_t[:, :, ::1] grids, const uint8_t[:, ::1] mask, str method, str shape, uint64_t seed, double loops,
          const uint8_t[::1] cancelled):
    cdef Canvas c
    cdef int direction
    cdef int64_t i, size = grids.shape[1] * grids.shape[2]
    cdef Generator generator = NULL if method is None else generator_named(method)
    cdef const uint8_t* rooms = NULL if mask is None else &mask[0, 0]
    memset(&c, 0, sizeof(Canvas))
    c.shear, c.rows, c.width = shape == "hex", grids.shape[1] // 2, grids.shape[2]
    c.cols = (c.width - c.shear * HEX_MARGIN) // 2
    c.interrupts.cancelled = &cancelled[0]
    for direction in range(4):
        c.offsets[direction] = offset_of(c.width, direction)
    c.offsets[4], c.offsets[5] = c.width - 1, 1 - c.width
    c.sides, c.is_round = 6 if shape == "hex" else 4, shape == "round"
    try:
        with nogil:
            c.cells = <uint8_t*>zeroed(size + 2 * c.width)
            for i in range(grids.shape[0]):
                shut_doors(&c, rooms)
                c.state, c.stack.size = seed + i, 0
                if generator == NULL:
                    memcpy(c.cells + c.width, &grids[i, 0, 0], size)
                else:
                    generator(&c)
                if loops:
                    open_dead_ends(&c, loops)
                memcpy(&grids[i, 0, 0], c.cells + c.width, size)
    finally:
        free(c.cells)
        free(c.stack.data)
        free(c.doors)
        free(c.parents)


cdef int shut_doors(Canvas* c, const uint8_t* mask) except -1 nogil:
    cdef int64_t row, col, cols = c.cols
    cdef uint8_t* rooms
    memset(c.cells, SOLID, (2 * c.rows + 3) * c.width)
    for row in range(c.rows):
        rooms = c.cells + room_at(c, row, 0)
        for col in range(cols):
            rooms[2 * col] = UNVISITED if mask == NULL or mask[row * cols + col] else SOLID
        if c.is_round:
            c.cells[room_at(c, row, -1)] = c.cells[room_at(c, row, cols)] = SEAM
        poll_interrupt(&c.interrupts, c.cols)
    return 0
