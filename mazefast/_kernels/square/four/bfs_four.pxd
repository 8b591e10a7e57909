# Breadth-first search for four neighbors, straight from the bitmap. It has nothing to set up and no limit on size, so
# it takes the maps that are too small or too large for the room search.
#
# Both ends share one queue, so their levels alternate, and the first meeting is a shortest path. In a tiny
# lattice maze a step goes from room to room, as in square/lattice/rooms.pxd.

from libc.stdint cimport int64_t, uint8_t

from mazefast._kernels.base cimport Stack, compact, poll_interrupt, push, reserve
from mazefast._kernels.model cimport (BACKWARD, BOTH_ENDS, GOAL_SIDE, MANY_ENDS, OBLONG_CELLS, START_SIDE, TINY, Bitmap,
                                      Grid, Query, Route, Scratch, end_cell, has, is_open, lists_touches, needs_only,
                                      side_of, touch)
from mazefast._kernels.square.directions cimport EAST, NORTH, SOUTH, WEST, Point, end_point, straight_moves
from mazefast._kernels.square.four.nibbles cimport (MARK_MASKS, NIBBLE_BITS, MarkMasks, SuccessorTable, begin_nibbles,
                                                    join_nibbles, list_successors, nibble_end, queue_successors)
from mazefast._kernels.square.lattice.rooms cimport Lattice, all_posts_stand, is_door


cdef enum:
    LONGEST_BATCH = 4096


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return needs_only(grid, query, OBLONG_CELLS | BACKWARD | BOTH_ENDS | MANY_ENDS)


cdef inline int64_t span_for(const Grid* grid, const Query* query) noexcept nogil:
    """Return the cells per step: 2 if the map is a tiny lattice in which both ends are rooms, and otherwise 1."""
    cdef Point start = end_point(query.starts, 0), goal = end_point(query.goals, 0)
    cdef Lattice lattice = Lattice(2, Point(start.row & 1, start.col & 1))
    if grid.size > TINY or has(query, MANY_ENDS) or is_door(lattice, goal):
        return 1
    return 2 if all_posts_stand(grid, lattice) else 1


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* parents = begin_nibbles(grid, query, scratch)
    cdef Stack* queue = &scratch.frontiers[0]
    cdef uint8_t[4] order = [EAST, SOUTH, WEST, NORTH]
    cdef int64_t i, first, head = 0, batch = 256, span = span_for(grid, query)
    cdef SuccessorTable successors
    route.accelerator = "bfs_four"
    list_successors(&successors, grid.bitmap.stride, span, order)
    for i in range(query.starts.count):
        push(queue, nibble_end(end_cell(grid, query.starts, i), START_SIDE))
    if has(query, BOTH_ENDS):
        for i in range(query.goals.count):
            push(queue, nibble_end(end_cell(grid, query.goals, i), GOAL_SIDE))
    while head < queue.size:
        first = compact(queue, head)
        if has(query, BOTH_ENDS) and not first and not holds_both_sides(queue):
            break
        reserve(queue, 4 * batch)
        head = expand(grid.bitmap, parents, &successors, span, queue, first, batch)
        if lists_touches(scratch):
            for i in range(first, head):
                touch(scratch, queue.data[i] >> (NIBBLE_BITS + 1))
        if head != queue.size and head != first + batch:
            return join_nibbles(grid, parents, queue.data[head], span, scratch, route)
        poll_interrupt(&scratch.interrupts, batch)
        batch = min(2 * batch, LONGEST_BATCH)
    return False


cdef inline int64_t expand(Bitmap bitmap, uint8_t* parents, const SuccessorTable* successors, int64_t span,
                           Stack* queue, int64_t first, int64_t batch) noexcept nogil:
    """Take up to `batch` entries, or stop at one that meets the other side. In corridors no branch is a guess."""
    cdef int64_t* head = queue.data + first
    cdef int64_t* tail = queue.data + queue.size
    cdef int64_t* stop = head + batch
    cdef int64_t entry, cell
    cdef const MarkMasks* masks
    cdef uint8_t pair
    while head != tail and head != stop:
        entry = head[0]
        cell = entry >> NIBBLE_BITS
        pair, masks = parents[cell >> 1], &MARK_MASKS[entry & 31]
        if not pair & masks.half:
            if span == 1 or is_open(bitmap, cell):  # a door may have a wall behind it
                parents[cell >> 1] = pair | masks.mark
                tail = queue_successors(successors, tail, entry, straight_moves(bitmap, cell) & masks.not_backward)
        elif (pair ^ masks.mark) & masks.half & 0x11:  # the lowest bit of a mark is its side
            break
        head += 1
    queue.size = tail - queue.data
    return head - queue.data


cdef inline bint holds_both_sides(const Stack* queue) noexcept nogil:
    """Return True if both sides have entries in the queue.

    Once one side has run dry without a meeting there is no path, however far the other could go.
    """
    cdef int64_t i
    for i in range(1, queue.size):
        if side_of(queue.data[i]) != side_of(queue.data[0]):
            return True
    return False
