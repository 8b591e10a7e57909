# The way down a continuous field, in straight hops. Each goes to the lower cell nearby for which the hop's true cost
# and that cell's distance add up to the least. So no hop enters a wall, and the way ends. Where costs differ so much
# that rounding hides the slope, it ends short of a source, and the Python layer searches for the rest.

from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint64_t, uint8_t

from mazefast._kernels.base cimport Buffer, append, poll_interrupt, push, take_lowest
from mazefast._kernels.general.line_of_sight cimport line_cost
from mazefast._kernels.model cimport (CUT, Grid, Place, Scratch, cell_at_place, cost_or_one, edge_cost, is_uneven,
                                      legal_steps, opposite, place_of, squared_distance, write_place)


cdef enum:
    FLAT_REACH = 6  # of a hop, along each axis
    VOLUME_REACH = 3
    SOURCE = 64     # a mark. Any other is 1 more than the step by which a cell was reached


cdef inline int descend(const Grid* grid, const double* distances, uint8_t* marks, int64_t cell, Scratch* scratch,
                        Buffer* points) except -1 nogil:
    cdef int64_t lower
    add_point(grid, cell, points)
    while marks[cell] != SOURCE:
        lower = best_hop(grid, distances, cell)
        if lower == cell:
            lower = cross_level_ground(grid, distances, marks, cell, scratch, points)
        else:
            add_point(grid, lower, points)
        if lower == cell:
            break
        cell = lower
        poll_interrupt(&scratch.interrupts, 512)
    return 0


cdef inline int add_point(const Grid* grid, int64_t cell, Buffer* points) except -1 nogil:
    cdef int32_t[3] at
    write_place(grid, cell, at)
    return append(points, at, 4 * grid.ndim)


cdef inline double allowance(const Grid* grid, const double* distances, int64_t cell) noexcept nogil:
    """Return the most that a hop's cost plus the distance at its end may be.

    Some step from the cell is always within this bound; see simd/eikonal.pxd.
    """
    cdef double cost = cost_or_one(&grid.costs, cell)
    return distances[cell] * (1 + 1e-9) + 0.5 * grid.moves.longest * cost


cdef inline int64_t best_hop(const Grid* grid, const double* distances, int64_t cell) noexcept nogil:
    """Return the lower cell nearby that is best to hop to, or `cell` itself if there is none."""
    cdef int64_t reach = FLAT_REACH if grid.ndim == 2 else VOLUME_REACH, best = cell, other, layer, row, col
    cdef double total, least = allowance(grid, distances, cell)
    cdef double least_cost = 0 if is_uneven(grid) else grid.costs.least  # of a unit of `spacing`
    cdef Place here = place_of(grid, cell), there
    for layer in range(max(here.at[0] - reach, 0), min(here.at[0] + reach + 1, grid.shape[0])):
        for row in range(max(here.at[1] - reach, 0), min(here.at[1] + reach + 1, grid.shape[1])):
            for col in range(max(here.at[2] - reach, 0), min(here.at[2] + reach + 1, grid.shape[2])):
                there.at[0], there.at[1], there.at[2] = layer, row, col
                other = cell_at_place(grid, there)
                if (distances[other] < distances[cell]
                        and distances[other] + least_cost * sqrt(squared_distance(grid, here, there)) <= least):
                    total = distances[other] + line_cost(grid, here, there, CUT)
                    if total <= least:
                        best, least = other, total
    return best


cdef inline int64_t cross_level_ground(const Grid* grid, const double* distances, uint8_t* marks, int64_t first,
                                       Scratch* scratch, Buffer* points) except -1 nogil:
    """Search the cells that are equally far, breadth first, for a source or a lower cell, and add the steps to it.

    Return that cell, or `first` if there is none.
    """
    cdef int64_t head = 0, cell = first, other
    cdef uint64_t steps
    cdef int step
    cdef bint is_cheap
    scratch.frontiers[0].size = scratch.frontiers[1].size = 0
    marks[first] = 1
    while marks[cell] < SOURCE and distances[cell] == distances[first]:
        steps = legal_steps(grid, cell, False)
        while steps:
            step = take_lowest(&steps)
            other = cell + grid.moves.offsets[step]
            is_cheap = distances[other] + edge_cost(grid, cell, other, step, False) <= allowance(grid, distances, cell)
            if is_cheap and marks[other] % SOURCE == 0 and distances[other] <= distances[first]:
                marks[other] |= 1 + step
                push(&scratch.frontiers[0], other)
        if head == scratch.frontiers[0].size:
            return first
        cell, head = scratch.frontiers[0].data[head], head + 1
        poll_interrupt(&scratch.interrupts, 16)
    other = cell
    while other != first:
        push(&scratch.frontiers[1], other)
        other += grid.moves.offsets[opposite(marks[other] % SOURCE - 1)]
    for head in reversed(range(scratch.frontiers[1].size)):
        add_point(grid, scratch.frontiers[1].data[head], points)
    for head in range(scratch.frontiers[0].size):
        marks[scratch.frontiers[0].data[head]] &= SOURCE
    return cell
