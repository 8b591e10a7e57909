# The way down a field's distances. A mark says by which step a cell is reached, as a search's would.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from mazefast._kernels.base cimport Stack, compact, poll_interrupt, pop, push, take_lowest
from mazefast._kernels.general.search_tree cimport entry_after, parent_of
from mazefast._kernels.model cimport (FIRST_STEP, MARK_BITS, MARK_MASK, START_SIDE, Grid, Scratch, edge_cost, follow,
                                      is_open, legal_steps, opposite, step_mark)


cdef inline int straightest_mark(const Grid* grid, bint backward, const double* distances,
                                 int64_t cell) noexcept nogil:
    """Return the mark for the first of the equally cheap steps into a cell, in table order.

    That turns a zigzag into two lines. The step must come from a strictly nearer cell, since free steps could form a
    loop. If there is no such step, the mark is 0.
    """
    cdef uint64_t steps = legal_steps(grid, cell, not backward)
    cdef int64_t neighbor
    cdef int step
    while steps:
        step = take_lowest(&steps)
        neighbor = follow(grid, cell, step)
        if explains(distances[neighbor], edge_cost(grid, cell, neighbor, step, not backward), distances[cell]):
            return step_mark(opposite(step), START_SIDE)
    return 0


cdef inline bint explains(double before, double weight, double here) noexcept nogil:
    """Return True if a step from a strictly nearer cell gives this distance, but for rounding."""
    return before < here and before + weight <= here + min(1e-12 * abs(here), 1e-9 * weight) + 1e-15 * abs(before)


cdef inline int find_parents_of_cells(const Grid* grid, bint backward, const double* distances, Scratch* scratch,
                                      uint8_t* parents) except -1 nogil:
    """Mark every cell in reach. The sources have their marks, unless a step leads to them as cheaply."""
    cdef int64_t cell, unmarked = 0
    for cell in range(grid.size):
        if is_open(grid.bitmap, cell) and distances[cell] < INFINITY:
            parents[cell] = straightest_mark(grid, backward, distances, cell) or parents[cell]
            unmarked += not parents[cell]
        poll_interrupt(&scratch.interrupts, 4)
    return cross_plateaus(grid, backward, distances, scratch, parents) if unmarked else 0


cdef inline int cross_plateaus(const Grid* grid, bint backward, const double* distances, Scratch* scratch,
                               uint8_t* parents) except -1 nogil:
    """Mark the remaining cells by a breadth-first search over free steps from the marked cells."""
    cdef Stack* queue = &scratch.frontiers[0]
    cdef int64_t cell, head = 0
    for cell in range(grid.size):
        if parents[cell]:
            queue_free_steps(grid, backward, distances, parents, cell, scratch)
    while head < queue.size:
        cell = queue.data[head] >> MARK_BITS
        if not parents[cell]:
            parents[cell] = queue.data[head] & MARK_MASK
            queue_free_steps(grid, backward, distances, parents, cell, scratch)
        head = compact(queue, head + 1)
    return 0


cdef inline int queue_free_steps(const Grid* grid, bint backward, const double* distances, const uint8_t* parents,
                                 int64_t cell, Scratch* scratch) except -1 nogil:
    """Queue the unmarked neighbors that a cell reaches by a free step, or by one whose cost is lost in rounding."""
    cdef uint64_t steps = legal_steps(grid, cell, backward)
    cdef int64_t neighbor
    cdef int step
    while steps:
        step = take_lowest(&steps)
        neighbor = follow(grid, cell, step)
        if not parents[neighbor] and (
                distances[cell] + edge_cost(grid, cell, neighbor, step, backward) <= distances[neighbor] < INFINITY):
            push(&scratch.frontiers[0], entry_after(grid, cell, step, START_SIDE))
    return poll_interrupt(&scratch.interrupts, 4)


cdef inline int spread_labels(const Grid* grid, const uint8_t* parents, Scratch* scratch,
                              int32_t* labels) except -1 nogil:
    """Give each marked cell the label of its source."""
    cdef int64_t first, cell
    cdef int32_t label
    for first in range(grid.size):
        cell = first
        while labels[cell] < 0 and parents[cell] >= FIRST_STEP:
            cell = parent_of(grid, cell, parents[cell])
        label, cell = labels[cell], first
        while labels[cell] != label:
            labels[cell] = label
            cell = parent_of(grid, cell, parents[cell])
        poll_interrupt(&scratch.interrupts, 1)
    return 0


cdef inline int label_from(const Grid* grid, bint backward, const double* distances, int64_t first, Scratch* scratch,
                           int32_t* labels) except -1 nogil:
    """Go down from a cell to one that has a label, and give that to each on the way. Free steps may leave it none."""
    cdef Stack* way = &scratch.frontiers[0]
    cdef int64_t cell = first
    cdef int mark = FIRST_STEP
    way.size = 0
    while labels[cell] < 0 and mark:
        push(way, cell)
        mark = straightest_mark(grid, backward, distances, cell)
        cell = parent_of(grid, cell, mark) if mark else cell
    poll_interrupt(&scratch.interrupts, 4 * way.size)
    while way.size:
        labels[pop(way)] = labels[cell]
    return 0
