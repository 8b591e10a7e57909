# Breadth-first search from both ends, in many small maps at once. One alone keeps the processor waiting, since each
# entry of its queue comes from the last; with a queue shared, there is always other work. The maps lie end to end in
# one bitmap, and each one's entries keep their order, so its path is the one that bfs_four.pxd finds.

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from mazefast._kernels.bitmap cimport Bitmap
from mazefast._kernels.grid cimport FOUR, Grid
from mazefast._kernels.memory cimport Stack, compact, reserve
from mazefast._kernels.sample cimport TINY
from mazefast._kernels.square.bfs_four cimport expand
from mazefast._kernels.square.nibbles cimport NIBBLE_BITS, SuccessorTable, list_successors
from mazefast._kernels.square.steps cimport EAST, NORTH, SOUTH, WEST


cdef enum:
    TOGETHER = 16
    BATCH = 512


cdef inline bint applies(const Grid* grid) noexcept nogil:
    return grid.rule == FOUR and grid.size <= TINY


cdef inline int search(const Grid* grid, uint8_t* bits, uint8_t* marks, Stack* queue,
                       int64_t* meetings) except -1 nogil:
    """The queue holds each map's two ends. The entry at which they meet is noted, and that map's bits are cleared."""
    cdef uint8_t[4] order = [EAST, SOUTH, WEST, NORTH]
    cdef int64_t first, number, head = 0
    cdef SuccessorTable successors
    list_successors(&successors, grid.bitmap.stride, order)
    while head < queue.size:
        first = compact(queue, head)
        reserve(queue, 4 * BATCH)
        head = expand(Bitmap(bits, grid.bitmap.stride), marks, &successors, queue, first, BATCH)
        if head != queue.size and head != first + BATCH:
            number = <unsigned>(queue.data[head] >> NIBBLE_BITS) // <unsigned>grid.size
            if not meetings[number]:
                meetings[number] = queue.data[head]
                memset(bits + number * (grid.size >> 3), 0, grid.size >> 3)
            head += 1
    return 0
