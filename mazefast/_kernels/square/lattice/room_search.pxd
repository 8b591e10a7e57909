# Breadth-first search on rooms, from one end or both. Both share one queue, so their levels alternate, and the first
# meeting is a shortest path.

from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint32_t
from libc.stdlib cimport llabs

from mazefast._kernels.base cimport Buffer, add_four_short, append, append_byte, extend, poll_interrupt, rarely
from mazefast._kernels.general.early_exit cimport should_stop
from mazefast._kernels.model cimport (BACKWARD, BOTH_ENDS, FOUR, GOAL_SIDE, MANY_ENDS, OBLONG_CELLS, START_SIDE, TINY,
                                      Ends, Grid, Query, Route, Scratch, end_cell, has, needs_only, reverse_steps)
from mazefast._kernels.simd.interface cimport GAVE_UP
from mazefast._kernels.square.directions cimport WEST, Point, cell_of, end_point
from mazefast._kernels.square.legs cimport leg_between
from mazefast._kernels.square.lattice.rooms cimport (INNER, LONGEST_BATCH, MEETS, OVER_SEAM, ROOT, SEEN, SIDE_BIT,
                                                     STATES, STRIP, TAG_BITS, Lattice, Rooms, Transition,
                                                     all_posts_stand, are_alike, begin_rooms, each_cell, end_rooms,
                                                     enter, fits, is_door, lattice_near, make_space, point_of_room,
                                                     room_offset, rooms_beside, take_root)


cdef enum:
    MAX_PAIRS = 4096      # of ends that are compared one by one
    PROOF_SHARE = 2048     # once a search has taken 1 entry per this many cells, checking every post is cheap beside it


cdef inline Lattice lattice_for(const Grid* grid, const Query* query) noexcept nogil:
    cdef Lattice lattice = lattice_near(grid, end_point(query.starts, 0))
    cdef int64_t i, j
    if not (are_alike(lattice, query.starts) and are_alike(lattice, query.goals)):
        return each_cell()
    if is_door(lattice, end_point(query.starts, 0)) and is_door(lattice, end_point(query.goals, 0)):
        if query.starts.count * query.goals.count > MAX_PAIRS:
            return each_cell()
        for i in range(query.starts.count):  # a door that is both ends needs no room
            for j in range(query.goals.count):
                if end_cell(grid, query.starts, i) == end_cell(grid, query.goals, j):
                    return each_cell()
    return lattice


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    if not needs_only(grid, query, OBLONG_CELLS | BACKWARD | BOTH_ENDS | MANY_ENDS) or grid.size <= TINY:
        return False
    if fits(grid, each_cell()):
        return True
    cdef Lattice lattice = lattice_for(grid, query)
    return fits(grid, lattice) and all_posts_stand(grid, lattice)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route,
                       int64_t most) except -1 nogil:
    """Return FOUND or NOT_FOUND; or GAVE_UP, once it has taken `most` entries."""
    cdef Rooms rooms
    cdef int found = search_on(&rooms, lattice_for(grid, query), grid, query, scratch, route, most)
    route.accelerator = "room_search"
    if rooms.is_broken:
        route.steps.size = 0
        return search_on(&rooms, each_cell(), grid, query, scratch, route, INT64_MAX)
    return found


cdef inline int search_on(Rooms* rooms, Lattice lattice, const Grid* grid, const Query* query, Scratch* scratch,
                          Route* route, int64_t most) except -1 nogil:
    cdef int64_t batch = 64, taken = 0, proof_after = grid.size // PROOF_SHARE
    begin_rooms(rooms, grid, lattice, False, scratch)
    take_roots(rooms, query.starts, START_SIDE, True)
    cdef int64_t shared = take_roots(rooms, query.goals, GOAL_SIDE, has(query, BOTH_ENDS)) - 1
    cdef bint found = shared >= 0
    while not (found or rooms.is_broken or rooms.head == rooms.tail):
        if taken > most and lattice.span == 2:
            end_rooms(rooms, scratch)
            return GAVE_UP
        if make_space(rooms, batch) and has(query, BOTH_ENDS) and not holds_both_sides(rooms):
            break
        found = expand(rooms, batch)
        if lattice.span == 2 and taken <= proof_after < taken + batch and not found:
            rooms.is_broken |= not all_posts_stand(grid, lattice)
        if has(query, BOTH_ENDS):
            poll_interrupt(&scratch.interrupts, batch)
        elif not found and should_stop(grid, query, scratch, 2 * batch):
            break
        taken, batch = taken + batch, min(2 * batch, LONGEST_BATCH)
    if found and not rooms.is_broken:
        join_rooms(rooms, query, shared, scratch, route)
    end_rooms(rooms, scratch)
    return found


cdef inline int64_t take_roots(Rooms* rooms, Ends ends, int side, bint spreads) except -1 nogil:
    """Make the ends' rooms roots of one side. Return 1 + a room that is already a root of the other side, or 0."""
    cdef int64_t[2] beside
    cdef int64_t i, k
    for i in range(ends.count):
        for k in range(rooms_beside(rooms, end_point(ends, i), beside)):
            if rooms.states[beside[k]] >= INNER:
                take_root(rooms, beside[k], side, spreads)
            elif rooms.states[beside[k]] != ROOT + side:
                return 1 + beside[k]
    return 0


cdef inline bint holds_both_sides(const Rooms* rooms) noexcept nogil:
    """Return True if both sides have entries in the queue.

    Once one side has run dry without a meeting there is no path, however far the other could go.
    """
    cdef int64_t i
    for i in range(1, rooms.tail - rooms.head):
        if (rooms.head[i] ^ rooms.head[0]) & SIDE_BIT:
            return True
    return False


cdef inline bint expand(Rooms* rooms, int64_t batch) noexcept nogil:
    """Take about `batch` entries, or stop with `head` at one that meets the other side.

    Four go together if they can, loads first, so that no load waits to learn where a store will go.
    """
    cdef uint8_t* states = rooms.states
    cdef const Transition* table = rooms.transitions
    cdef uint32_t* head = rooms.head
    cdef uint32_t* tail = rooms.tail
    cdef uint32_t* stop = head + batch
    cdef uint32_t[4] entries
    cdef const Transition* transitions[4]
    cdef int k
    while head < stop and head != tail:
        if tail - head < 4:
            entries[0] = head[0]
            transitions[0] = enter(rooms, states, table, entries[0])
            if rarely(transitions[0].size == MEETS):
                rooms.head = head
                return True
            head, tail = head + 1, queue_successors(tail, entries[0], transitions[0])
            continue
        for k in range(4):
            entries[k] = head[k]
        for k in range(4):
            transitions[k] = enter(rooms, states, table, entries[k])
        for k in range(4):
            if rarely(transitions[k].size == MEETS):
                rooms.head = head + k
                return True
            tail = queue_successors(tail, entries[k], transitions[k])
        head += 4
    rooms.head, rooms.tail = head, tail
    return False


cdef inline uint32_t* queue_successors(uint32_t* tail, uint32_t entry, const Transition* transition) noexcept nogil:
    cdef int64_t size = transition.size
    add_four_short(tail, entry, <const uint32_t*>transition)
    return <uint32_t*>(<uint8_t*>tail + size)


cdef inline int join_rooms(Rooms* rooms, const Query* query, int64_t shared, Scratch* scratch,
                           Route* route) except -1 nogil:
    """Build the route through a root that both sides share, or else through the entry at `head`."""
    cdef int64_t[2] at = [shared, shared]
    cdef Buffer* trails[2]
    cdef int side, back, _
    cdef uint32_t entry = rooms.head[0] if shared < 0 else 0
    trails[START_SIDE], trails[GOAL_SIDE] = &route.steps, rooms.queue
    rooms.queue.size = 0
    if shared < 0:
        side, back, at[0] = (entry & SIDE_BIT) != 0, (entry & 3) ^ 2, entry >> TAG_BITS
        at[1] = at[0]
        at[side] += room_offset(rooms, back, at[0] % STRIP == (0 if back == WEST else STRIP - 1))
        for _ in range(rooms.lattice.span):
            append_byte(trails[side], back)
    walk_both_back(rooms, at, trails, scratch)
    route.first = step_to_end(rooms, at[START_SIDE], query.starts, trails[START_SIDE])
    step_to_end(rooms, at[GOAL_SIDE], query.goals, trails[GOAL_SIDE])
    reverse_steps(route.steps.data, route.steps.size)
    return append(&route.steps, rooms.queue.data, rooms.queue.size)


cdef inline int64_t step_to_end(const Rooms* rooms, int64_t root, Ends ends, Buffer* steps) except -1 nogil:
    """Return the cell of the end that a root stands for. If that end is a door, add the step to it."""
    cdef Point end, point = point_of_room(rooms, root)
    cdef int64_t i
    if is_door(rooms.lattice, end_point(ends, 0)):
        for i in range(ends.count):
            end = end_point(ends, i)
            if llabs(end.row - point.row) + llabs(end.col - point.col) == 1:
                append_byte(steps, leg_between(point, end, FOUR).directions[end.row == point.row])
                return cell_of(rooms.bitmap, end)
    return cell_of(rooms.bitmap, point)


cdef inline int walk_both_back(const Rooms* rooms, int64_t* at, Buffer** trails, Scratch* scratch) except -1 nogil:
    """Follow the marks from two rooms to their roots: both at once, since each step waits on a load."""
    cdef int64_t[STATES] back, advance
    cdef int64_t batch = 64, state, _
    cdef const uint8_t* one = rooms.states + at[0]
    cdef const uint8_t* other = rooms.states + at[1]
    cdef uint8_t* one_trail
    cdef uint8_t* other_trail
    cdef int64_t one_state, other_state
    back[ROOT] = back[ROOT + 1] = advance[ROOT] = advance[ROOT + 1] = 0
    for state in range(SEEN, STATES):
        back[state], advance[state] = room_offset(rooms, (state & 3) ^ 2, state & OVER_SEAM), rooms.lattice.span
    while (one[0] | other[0]) >= SEEN:
        one_trail, other_trail = <uint8_t*>extend(trails[0], 2 * batch + 2), <uint8_t*>extend(trails[1], 2 * batch + 2)
        for _ in range(batch):
            one_state, other_state = one[0], other[0]
            if (one_state | other_state) < SEEN:
                break
            one_trail[0] = one_trail[1] = (one_state & 3) ^ 2
            other_trail[0] = other_trail[1] = (other_state & 3) ^ 2
            one_trail, other_trail = one_trail + advance[one_state], other_trail + advance[other_state]
            one, other = one + back[one_state], other + back[other_state]
        trails[0].size, trails[1].size = one_trail - trails[0].data, other_trail - trails[1].data
        poll_interrupt(&scratch.interrupts, batch)
        batch = min(2 * batch, 1 << 16)
    at[0], at[1] = one - rooms.states, other - rooms.states
    return 0
