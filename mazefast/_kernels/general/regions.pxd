# Connected regions, by flood fill. A one-way move joins its two cells, so one region is needed for a path, but is not
# always enough.

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint64_t

from mazefast._kernels.base cimport (WORK_BETWEEN_CHECKS, Stack, compact, out_of_memory, poll_interrupt, push,
                                     take_lowest)
from mazefast._kernels.model cimport Grid, Query, Scratch, end_cell, follow, is_open, legal_steps


cdef inline int label(const Grid* grid, Scratch* scratch, int32_t* labels) except -1 nogil:
    cdef Stack* queue = &scratch.frontiers[0]
    cdef int64_t first, head, cell, neighbor
    cdef int32_t count = 0
    cdef uint64_t steps
    for first in range(grid.size):
        poll_interrupt(&scratch.interrupts, 1)
        if labels[first] or not is_open(grid.bitmap, first):
            continue
        if count == INT32_MAX:
            out_of_memory(8 * grid.size)
        count, head, queue.size = count + 1, 0, 0
        labels[first] = count
        push(queue, first)
        while head < queue.size:
            cell = queue.data[head]
            steps = legal_steps(grid, cell, False) | legal_steps(grid, cell, True)
            while steps:
                neighbor = follow(grid, cell, take_lowest(&steps))
                if not labels[neighbor]:
                    labels[neighbor] = count
                    push(queue, neighbor)
            head = compact(queue, head + 1)
            poll_interrupt(&scratch.interrupts, 4)
    return 0


cdef inline bint are_apart(const Grid* grid, const Query* query) noexcept nogil:
    """Return True if the regions show that no start reaches any goal."""
    cdef int64_t i, j
    if grid.regions == NULL or query.starts.count * query.goals.count > WORK_BETWEEN_CHECKS:
        return False  # searching is quicker than comparing so many pairs
    for i in range(query.starts.count):
        for j in range(query.goals.count):
            if grid.regions[end_cell(grid, query.starts, i)] == grid.regions[end_cell(grid, query.goals, j)]:
                return False
    return True
