# Depth-first search for four neighbors in a fixed order. It enters the cells that general/dfs.pxd does.

from libc.stdint cimport int64_t, uint8_t

from mazefast._kernels.bitmap cimport Bitmap
from mazefast._kernels.grid cimport FOUR, Grid
from mazefast._kernels.interrupts cimport poll_interrupt
from mazefast._kernels.marks cimport GOAL_MARK, START_SIDE
from mazefast._kernels.memory cimport Stack, pop, push, reserve
from mazefast._kernels.query cimport Query, end_cell
from mazefast._kernels.route cimport Route
from mazefast._kernels.scratch cimport Scratch
from mazefast._kernels.square.nibbles cimport (MARK_MASKS, NIBBLE, NIBBLE_BITS, SuccessorTable, add_mark, begin_nibbles,
                                               join_nibbles, list_successors, mark_at, nibble_end, queue_successors)
from mazefast._kernels.square.steps cimport straight_moves


cdef enum:
    BATCH = 256


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return grid.rule == FOUR and not (query.both_ends or query.toward_goal or query.tracing)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* marks = begin_nibbles(grid, query, scratch)
    cdef Stack* stack = &scratch.frontiers[0]
    cdef Bitmap bitmap = grid.bitmap
    cdef uint8_t[4] last_first = [query.order[3], query.order[2], query.order[1], query.order[0]]
    cdef int64_t[16] preferred
    cdef int64_t* top
    cdef int64_t entry, cell, i, _
    cdef unsigned moves
    cdef int seen
    cdef SuccessorTable successors
    list_successors(&successors, bitmap.stride, 1, last_first)
    for i in range(1, 16):
        preferred[i] = successors.offsets[i][successors.counts[i] - 1]
    for i in reversed(range(query.starts.count)):
        push(stack, nibble_end(end_cell(grid, query.starts, i), START_SIDE))
    entry = pop(stack)
    while True:
        reserve(stack, 4 * BATCH)
        top = stack.data + stack.size
        for _ in range(BATCH):
            cell = entry >> NIBBLE_BITS
            seen = mark_at(marks, cell)
            if not seen:
                add_mark(scratch, marks, cell, entry & NIBBLE)
                moves = straight_moves(bitmap, cell) & MARK_MASKS[entry & NIBBLE].not_backward
                if moves:
                    top = queue_successors(&successors, top, entry, moves) - 1
                    entry = (entry & ~NIBBLE) + preferred[moves]  # the top entry, without waiting for its store
                    continue
            elif seen == GOAL_MARK:
                return join_nibbles(grid, marks, entry, 1, scratch, route)
            if top == stack.data:
                return False
            top -= 1
            entry = top[0]
        stack.size = top - stack.data
        poll_interrupt(&scratch.interrupts, BATCH)
