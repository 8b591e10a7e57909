# A distance field by the room search. Each room's level is noted beside it, where the search has the cache. One pass
# in reading order then turns the levels into every cell's distance.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from mazefast._kernels.base cimport extend, fill, poll_interrupt, prefetch
from mazefast._kernels.model cimport (BACKWARD, FIELD, MANY_ENDS, START_SIDE, Bitmap, Grid, Query, Route, Scratch,
                                      cells_from, end_cell, min_edge_cost, needs_only)
from mazefast._kernels.square.directions cimport Point, cell_at, end_point
from mazefast._kernels.square.lattice.room_search cimport queue_successors
from mazefast._kernels.square.lattice.rooms cimport (INNER, LONGEST_BATCH, SIDE_BIT, STRIP, TAG_BITS, Lattice, Rooms,
                                                     Transition, all_posts_stand, are_alike, begin_rooms, each_cell,
                                                     enter, fits, is_door, lattice_near, make_space, rooms_beside,
                                                     take_root)


cdef enum:
    # A level counts in fours, so that its lowest bit lines up with an entry's side bit. 0 is out of reach.
    ROOT_LEVEL = SIDE_BIT


cdef inline Lattice lattice_for(const Grid* grid, const Query* query) noexcept nogil:
    cdef Lattice lattice = lattice_near(grid, end_point(query.starts, 0))
    if lattice.span == 2 and are_alike(lattice, query.starts) and all_posts_stand(grid, lattice):
        return lattice
    return each_cell()


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return needs_only(grid, query, BACKWARD | MANY_ENDS | FIELD) and fits(grid, lattice_for(grid, query))


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef Rooms rooms
    cdef int64_t[2] beside
    cdef int64_t i, k
    cdef uint32_t level = ROOT_LEVEL
    route.accelerator = "room_field"
    begin_rooms(&rooms, grid, lattice_for(grid, query), True, scratch)
    cdef uint32_t* levels = <uint32_t*>(rooms.states + rooms.size)
    for i in range(query.starts.count):
        for k in range(rooms_beside(&rooms, end_point(query.starts, i), beside)):
            if rooms.states[beside[k]] >= INNER:
                take_root(&rooms, beside[k], START_SIDE, True)
                levels[beside[k]] = ROOT_LEVEL
    cdef double level_length = rooms.lattice.span * min_edge_cost(grid)
    while rooms.head != rooms.tail and (level // SIDE_BIT - 1) * level_length <= query.limit:
        make_space(&rooms, LONGEST_BATCH)
        level = expand(&rooms, levels, level)
        poll_interrupt(&scratch.interrupts, LONGEST_BATCH)
    write_distances(&rooms, levels, min_edge_cost(grid), query, scratch, route.distances)
    for i in range(query.starts.count):
        route.distances[end_cell(grid, query.starts, i)] = 0
    return False


cdef inline uint32_t expand(Rooms* rooms, uint32_t* levels, uint32_t level) noexcept nogil:
    """Take a batch of entries as square/lattice/room_search.pxd does, and return the level reached.

    A room that is not new has its level written to a spare slot.
    """
    cdef uint8_t* states = rooms.states
    cdef const Transition* table = rooms.transitions
    cdef uint32_t* head = rooms.head
    cdef uint32_t* tail = rooms.tail
    cdef uint32_t* stop = head + LONGEST_BATCH
    cdef uint32_t[4] entries
    cdef const Transition* transitions[4]
    cdef int k
    while head < stop and head != tail:
        if tail - head < 4:
            entries[0] = head[0]
            transitions[0] = enter(rooms, states, table, entries[0])
            level = note_level(levels, level, entries[0], transitions[0])
            head, tail = head + 1, queue_successors(tail, entries[0], transitions[0])
            continue
        for k in range(4):
            entries[k] = head[k]
        for k in range(4):
            transitions[k] = enter(rooms, states, table, entries[k])
        for k in range(4):
            level = note_level(levels, level, entries[k], transitions[k])
            tail = queue_successors(tail, entries[k], transitions[k])
        head += 4
    rooms.head, rooms.tail = head, tail
    return level


cdef inline uint32_t note_level(uint32_t* levels, uint32_t level, uint32_t entry,
                                const Transition* transition) noexcept nogil:
    """Write the level of an entry's room, and return that level.

    If the room is not new, the write goes to a spare slot: the one before the first, in the padding that ends the
    states.
    """
    level += (level ^ entry) & SIDE_BIT
    levels[<int64_t>(entry >> TAG_BITS) | (<int64_t>transition.is_new - 1)] = level
    return level


cdef inline int write_distances(const Rooms* rooms, const uint32_t* levels, double step, const Query* query,
                                Scratch* scratch, double* distances) except -1 nogil:
    cdef Point first = rooms.lattice.first
    cdef int64_t row, col, count = (rooms.cols - first.col) // 2 + 1  # the last room may lie just off the map
    cdef double head_start = is_door(rooms.lattice, end_point(query.starts, 0))
    scratch.room_distances.size = 0
    cdef double* above = <double*>extend(&scratch.room_distances, 2 * (count + 1) * sizeof(double)) + 1
    cdef double* below = above + count + 1
    cdef double* out
    fill(above - 1, 2 * (count + 1), INFINITY)
    for row in range(rooms.rows):
        out = distances + cell_at(rooms.bitmap, row, 0)
        if rooms.lattice.span == 1:
            measure_rooms(rooms, levels + row * STRIP, rooms.cols, step, 0, out)
        else:
            if (row & 1) != first.row or row == 0:
                above, below = below, above
                measure_rooms(rooms, levels + (row + 1 - first.row) // 2 * STRIP, count, 2, head_start, below)
            write_lattice_row(rooms.bitmap, cell_at(rooms.bitmap, row, first.col - 1), count, (row & 1) == first.row,
                              above, below, step, distances)
        if query.limit < INFINITY:
            for col in range(rooms.cols):
                out[col] = out[col] if out[col] <= query.limit else INFINITY
        poll_interrupt(&scratch.interrupts, rooms.cols)
    return 0


cdef inline void measure_rooms(const Rooms* rooms, const uint32_t* levels, int64_t count, double length, double least,
                               double* out) noexcept nogil:
    """Write to `out` the distances of a row of rooms that are `length` apart."""
    cdef int64_t strip, col
    cdef double distance
    for strip in range((count + STRIP - 1) // STRIP):
        prefetch(levels + 2 * STRIP)
        for col in range(min(count - strip * STRIP, STRIP)):
            distance = (<int>(levels[col] // SIDE_BIT) - 1) * length + least
            out[col] = distance if distance >= 0 else INFINITY
        levels, out = levels + rooms.pitch, out + STRIP


cdef inline void write_lattice_row(Bitmap bitmap, int64_t cell, int64_t count, bint has_rooms, const double* above,
                                   const double* below, double step, double* distances) noexcept nogil:
    """Write the distances of one row of a lattice.

    The cells go in pairs: a door and the room east of it, or a post and the door east of it. The ends may fall on the
    padding. `above` and `below` count the steps to the rooms over and under a row of doors; a row of rooms is `below`.
    """
    cdef double[2] through = [INFINITY, 1]  # a door is one step farther than the nearer of its rooms, if it is open
    cdef uint64_t cells = 0
    cdef int64_t i
    for i in range(count):
        cells = cells >> 2 if i % STRIP else cells_from(bitmap, cell, 0)
        if has_rooms:
            distances[cell] = (min(below[i - 1], below[i]) + through[cells & 1]) * step
            distances[cell + 1] = below[i] * step
        else:
            distances[cell] = INFINITY
            distances[cell + 1] = (min(above[i], below[i]) + through[cells >> 1 & 1]) * step
        cell += 2
