# Of equally cheap routes, prefer one with few turns: sort the steps of a stretch, if that is legal and costs no more.
#
#     > v > v > v   becomes   > > > v v v
#
# The whole route is tried first. A stretch that fails is halved, and the one after a success is twice as long.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from mazefast._kernels.base cimport CellSet, add_cell, append, bit, make_set, poll_interrupt, take_lowest
from mazefast._kernels.model cimport (BACKWARD, MAX_STEPS, TRACE, Grid, Query, Route, Scratch, edge_cost, follow, has,
                                      legal_steps, max_edge_cost, min_edge_cost)


cdef inline int straighten(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    """Reorder a route's steps to make fewer turns, and return True.

    A traced route is left as it is, on the cells that the search entered.
    """
    cdef int64_t done = 0, length = route.steps.size, cell = route.first, end
    if has(query, TRACE):
        return True
    scratch.spare_steps.size = 0
    append(&scratch.spare_steps, route.steps.data, route.steps.size)
    while done < route.steps.size:
        length = min(length, route.steps.size - done)
        end = sort_stretch(grid, cell, route.steps.data + done, length, has(query, BACKWARD))
        poll_interrupt(&scratch.interrupts, length)
        if end:
            done, cell, length = done + length, end, 2 * length
        else:
            length //= 2
    if may_have_free_steps(grid, route.steps.size) and crosses_itself(grid, route):
        route.steps.size = 0
        append(&route.steps, scratch.spare_steps.data, scratch.spare_steps.size)
    return True


cdef inline bint may_have_free_steps(const Grid* grid, int64_t steps) noexcept nogil:
    """Return True if a step may be free, or so cheap that it is lost in the rounding of a route this long."""
    return min_edge_cost(grid) <= 1e-12 * steps * max_edge_cost(grid)


cdef inline int crosses_itself(const Grid* grid, const Route* route) except -1 nogil:
    cdef CellSet cells
    cdef int64_t i, cell = route.first
    make_set(&cells, route.steps.size + 1)
    add_cell(&cells, cell)
    for i in range(route.steps.size):
        cell = follow(grid, cell, route.steps.data[i])
        add_cell(&cells, cell)
    free(cells.slots)
    return cells.count <= route.steps.size


cdef inline int64_t sort_stretch(const Grid* grid, int64_t first, uint8_t* steps, int64_t length,
                                 bint backward) noexcept nogil:
    """Sort the steps of a stretch and return its last cell, or return 0 if the stretch cannot be sorted."""
    cdef int64_t[MAX_STEPS] counts
    cdef int64_t i, _, cell = first, last = first, neighbor
    cdef uint64_t used = 0, pending
    cdef double budget = 0
    cdef int step
    for i in range(length):
        step, neighbor = steps[i], follow(grid, last, steps[i])
        if step >= grid.moves.count and length > 1:  # a link leads on from its own cell only
            return 0
        counts[step] = counts[step] + 1 if used & bit(step) else 1
        used, budget, last = used | bit(step), budget + edge_cost(grid, last, neighbor, step, backward), neighbor
    if length == 1:
        return last
    pending, budget = used, budget * (1 + 1e-13)
    while pending:
        step = take_lowest(&pending)
        for _ in range(counts[step]):
            if not legal_steps(grid, cell, backward) & bit(step):
                return 0
            neighbor = follow(grid, cell, step)
            budget, cell = budget - edge_cost(grid, cell, neighbor, step, backward), neighbor
    if cell != last or not 0 <= budget < INFINITY:
        return 0
    while used:
        step = take_lowest(&used)
        memset(steps, step, counts[step])
        steps += counts[step]
    return last
