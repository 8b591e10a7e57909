# A distance field by the room search. Each room's level is noted beside it, where the search has the cache. One pass
# in reading order then turns the levels into every cell's distance.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from mazefast._kernels.bitmap cimport cells_from
from mazefast._kernels.grid cimport Grid, cheapest_step
from mazefast._kernels.interrupts cimport poll_interrupt
from mazefast._kernels.marks cimport START_SIDE
from mazefast._kernels.portable cimport prefetch
from mazefast._kernels.query cimport Query, end_cell
from mazefast._kernels.route cimport Route
from mazefast._kernels.scratch cimport Scratch
from mazefast._kernels.square.room_search cimport queue_successors
from mazefast._kernels.square.rooms cimport (INNER, LONGEST_BATCH, SIDE_BIT, STRIP, TAG_BITS, Lattice, Rooms, Rule,
                                             all_posts_stand, are_alike, begin_rooms, each_cell, enter, fits, is_door,
                                             lattice_near, make_space, rooms_beside, take_root)
from mazefast._kernels.square.steps cimport cell_at, end_point, is_plain_four


cdef enum:
    # A level counts in fours, so that its lowest bit lines up with an entry's side bit. 0 is out of reach.
    ROOT_LEVEL = SIDE_BIT


cdef inline Lattice lattice_for(const Grid* grid, const Query* query) noexcept nogil:
    cdef Lattice lattice = lattice_near(grid, end_point(query.starts, 0))
    if lattice.span == 2 and are_alike(lattice, query.starts) and all_posts_stand(grid, lattice):
        return lattice
    return each_cell()


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return is_plain_four(grid) and query.initial == NULL and fits(grid, lattice_for(grid, query))


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef Rooms rooms
    cdef int64_t[2] beside
    cdef int64_t i, k
    cdef uint32_t level = ROOT_LEVEL
    begin_rooms(&rooms, grid, lattice_for(grid, query), True, scratch)
    cdef uint32_t* levels = <uint32_t*>(rooms.states + rooms.size)
    for i in range(query.starts.count):
        for k in range(rooms_beside(&rooms, end_point(query.starts, i), beside)):
            if rooms.states[beside[k]] >= INNER:
                take_root(&rooms, beside[k], START_SIDE, True)
                levels[beside[k]] = ROOT_LEVEL
    cdef double level_length = rooms.lattice.span * cheapest_step(grid)
    while rooms.head != rooms.tail and (level // SIDE_BIT - 1) * level_length <= query.limit:
        make_space(&rooms, LONGEST_BATCH)
        level = expand(&rooms, levels, level)
        poll_interrupt(&scratch.interrupts, LONGEST_BATCH)
    write_distances(&rooms, levels, cheapest_step(grid), query, scratch, route.distances)
    for i in range(query.starts.count):
        route.distances[end_cell(grid, query.starts, i)] = 0
    return False


cdef inline uint32_t expand(Rooms* rooms, uint32_t* levels, uint32_t level) noexcept nogil:
    """As in room_search.pxd. A room that is not new has its level written to a spare place."""
    cdef uint8_t* states = rooms.states
    cdef const Rule* table = rooms.rules
    cdef uint32_t* head = rooms.head
    cdef uint32_t* tail = rooms.tail
    cdef uint32_t* stop = head + LONGEST_BATCH
    cdef uint32_t[4] entries
    cdef const Rule* rules[4]
    cdef int k
    while head < stop and head != tail:
        if tail - head < 4:
            entries[0] = head[0]
            rules[0] = enter(rooms, states, table, entries[0])
            level = note_level(levels, level, entries[0], rules[0])
            head, tail = head + 1, queue_successors(tail, entries[0], rules[0])
            continue
        for k in range(4):
            entries[k] = head[k]
        for k in range(4):
            rules[k] = enter(rooms, states, table, entries[k])
        for k in range(4):
            level = note_level(levels, level, entries[k], rules[k])
            tail = queue_successors(tail, entries[k], rules[k])
        head += 4
    rooms.head, rooms.tail = head, tail
    return level


cdef inline uint32_t note_level(uint32_t* levels, uint32_t level, uint32_t entry, const Rule* rule) noexcept nogil:
    """The spare place is the one before the first, in the padding that ends the states."""
    level += (level ^ entry) & SIDE_BIT
    levels[<int64_t>(entry >> TAG_BITS) | (<int64_t>rule.is_new - 1)] = level
    return level


cdef inline int write_distances(const Rooms* rooms, const uint32_t* levels, double step, const Query* query,
                                Scratch* scratch, double* distances) except -1 nogil:
    cdef int64_t span = rooms.lattice.span, row, col
    cdef int64_t head_start = is_door(rooms.lattice, end_point(query.starts, 0))
    cdef double* out
    for row in range(rooms.rows):
        out = distances + cell_at(rooms.bitmap, row, 0)
        if span == 1:
            write_cells(rooms, levels + row * STRIP, step, out)
        else:
            write_lattice_row(rooms, levels, row, head_start, step, out)
        for col in range(rooms.cols if query.limit < INFINITY else 0):
            out[col] = out[col] if out[col] <= query.limit else INFINITY
        poll_interrupt(&scratch.interrupts, rooms.cols)
    return 0


cdef inline double distance_of(int64_t steps, bint is_reached, double step) noexcept nogil:
    cdef double[2] penalties = [INFINITY, 0]  # a table, so that there is no branch to guess
    return steps * step + penalties[is_reached]


cdef inline void write_cells(const Rooms* rooms, const uint32_t* levels, double step, double* out) noexcept nogil:
    cdef int64_t strip, col
    cdef double distance
    for strip in range((rooms.cols + STRIP - 1) // STRIP):
        prefetch(levels + 2 * STRIP)
        for col in range(min(rooms.cols - strip * STRIP, STRIP)):
            distance = (<int>(levels[col] // SIDE_BIT) - 1) * step
            out[col] = distance if distance >= 0 else INFINITY
        levels, out = levels + rooms.pitch, out + STRIP


cdef inline uint32_t rank_of(const Rooms* rooms, const uint32_t* levels, int64_t row, int64_t col) noexcept nogil:
    """The steps from room to room that reach this one. Out of reach, it wraps round to the greatest number."""
    return levels[(col >> 4) * rooms.pitch + row * STRIP + (col & (STRIP - 1))] // SIDE_BIT - 1


cdef inline void write_lattice_row(const Rooms* rooms, const uint32_t* levels, int64_t row, int64_t head_start,
                                   double step, double* out) noexcept nogil:
    """A door is one step farther than the nearer of its rooms. The last write may fall on the wall after the row."""
    cdef int64_t odd = rooms.lattice.first.col, count = (rooms.cols - odd + 1) // 2, col
    cdef int64_t above = (row - rooms.lattice.first.row) >> 1, first = cell_at(rooms.bitmap, row, odd)
    cdef bint has_rooms = not (row - rooms.lattice.first.row) & 1
    cdef uint32_t nowhere = <uint32_t>-1, here, nearer, beside = rank_of(rooms, levels, max(above, 0), 0)
    cdef uint64_t cells = cells_from(rooms.bitmap, first - 1, 0)
    out[0] = distance_of(2 * <int64_t>beside + head_start + 1, has_rooms & (beside != nowhere) & cells & 1, step)
    out += odd
    for col in range(count):
        if not col & (STRIP - 1):
            cells = cells_from(rooms.bitmap, first + 2 * col, 0)
            prefetch(levels + (col >> 4) * rooms.pitch + (above + 3) * STRIP)
        if has_rooms:
            here, beside = beside, rank_of(rooms, levels, above, col + 1) if col + 1 < count else nowhere
            nearer = min(here, beside)
            out[2 * col] = distance_of(2 * <int64_t>here + head_start, here != nowhere, step)
            out[2 * col + 1] = distance_of(2 * <int64_t>nearer + head_start + 1, (nearer != nowhere) & cells >> 1, step)
        else:
            nearer = min(rank_of(rooms, levels, max(above, 0), col), rank_of(rooms, levels, above + 1, col))
            out[2 * col] = distance_of(2 * <int64_t>nearer + head_start + 1, (nearer != nowhere) & cells, step)
            out[2 * col + 1] = INFINITY
        cells >>= 2
