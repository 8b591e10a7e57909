# A straight line between the centers of two cells. Where it passes exactly through an edge or a corner, it is as a
# diagonal step: the corner rule says whether it may touch no wall, may touch some, or may even pass between two.

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t
from libc.stdlib cimport llabs

from mazefast._kernels.model cimport (CUT, SQUEEZE, STRICT, UNIT, Grid, Place, block_at, cell_at_place, cost_or_one,
                                      is_open, is_uneven, place_of, squared_distance)


cdef inline bint is_clear(const Grid* grid, Place start, Place end, int rule) noexcept nogil:
    """Return True if no wall blocks the line from `start` to `end`. The map must be flat, and `start` open."""
    cdef int64_t rows = llabs(end.at[1] - start.at[1]), cols = llabs(end.at[2] - start.at[2]), lead = cols - rows
    cdef int64_t down = grid.strides[1] if end.at[1] > start.at[1] else -grid.strides[1]
    cdef int64_t across = 1 if end.at[2] > start.at[2] else -1
    cdef int64_t cell = cell_at_place(grid, start), last = cell_at_place(grid, end), goes_across, goes_down
    cdef int sides = 2 if rule == STRICT else 1 if rule == CUT else 0
    while cell != last:
        if not lead and is_open(grid.bitmap, cell + across) + is_open(grid.bitmap, cell + down) < sides:
            return False
        goes_across, goes_down = ~lead >> 63, (lead - 1) >> 63
        cell += (goes_across & across) + (goes_down & down)
        lead += 2 * ((goes_down & cols) - (goes_across & rows))
        if not is_open(grid.bitmap, cell):
            return False
    return True


cdef inline bint is_uniform(const Grid* grid) noexcept nogil:
    """Return True if a line costs the same wherever it lies. Then a straight one is the cheapest."""
    return grid.costs.cost_model == UNIT and not is_uneven(grid)


cdef inline double length_as_at(const Grid* grid, int64_t cell, Place start, Place end) noexcept nogil:
    """Return the length that a line would have if all the uneven cells were like this one."""
    cdef Place place = place_of(grid, cell)
    cdef const double* sides = grid.uneven.sides + 4 * block_at(grid, place.at[1], place.at[2])
    cdef double down = end.at[1] - start.at[1], across = end.at[2] - start.at[2]
    cdef double shear = 0.5 * (sides[2] * sides[2] - sides[3] * sides[3])
    return sqrt(max((across * sides[0]) ** 2 + (down * sides[1]) ** 2 + down * across * shear, 0))


cdef inline double line_cost(const Grid* grid, Place start, Place end, int rule) noexcept nogil:
    """Return the cost of the ground under the line from `start` to `end`, or infinity if a wall blocks the line.

    Time runs from 0 to 1. Along an axis that the line spans by n cells, it crosses a border at each (2k + 1) / 2n.
    """
    cdef int64_t[3] spans, halves, offsets
    cdef int64_t cell = cell_at_place(grid, start), order
    cdef double total = 0, time = 0, leaving, length = sqrt(squared_distance(grid, start, end))
    cdef int axis, first, crossing
    if grid.ndim == 2 and is_uniform(grid):
        return length if is_clear(grid, start, end, rule) else INFINITY
    for axis in range(3):
        spans[axis], halves[axis] = llabs(end.at[axis] - start.at[axis]), 1
        offsets[axis] = grid.strides[axis] if end.at[axis] > start.at[axis] else -grid.strides[axis]
    while True:
        first, crossing = 2, 4
        for axis in range(3 - grid.ndim, 2):
            order = halves[axis] * spans[first] - halves[first] * spans[axis]
            first, crossing = axis if order < 0 else first, (crossing if order >= 0 else 0) | (order <= 0) << axis
        leaving = 0.5 * halves[first] / spans[first] if halves[first] < 2 * spans[first] else 1
        total += (leaving - time) * cost_or_one(&grid.costs, cell) * (length_as_at(grid, cell, start, end)
                                                                      if is_uneven(grid) else 1)
        if leaving == 1:
            return total if is_uneven(grid) else total * length
        if crossing & (crossing - 1) and rule != SQUEEZE and not may_cross(grid, cell, offsets, crossing, rule):
            return INFINITY
        for axis in range(3):
            cell += (crossing >> axis & 1) * offsets[axis]
            halves[axis] += 2 * (crossing >> axis & 1)
        if not is_open(grid.bitmap, cell):
            return INFINITY
        time = leaving


cdef inline bint may_cross(const Grid* grid, int64_t cell, const int64_t* offsets, int axes, int rule) noexcept nogil:
    """Return True if the corner rule lets a line leave a cell along all of `axes` at once.

    Each subset of the axes leads to a cell that shares the point of crossing.
    """
    cdef int some, axis, reached = 1
    cdef bint is_free
    for some in range(1, axes + 1):
        if not some & ~axes:
            is_free = is_open(grid.bitmap, cell + (some & 1) * offsets[0] + (some >> 1 & 1) * offsets[1]
                              + (some >> 2) * offsets[2])
            if rule == STRICT and not is_free:
                return False
            for axis in range(3):
                reached |= (is_free & some >> axis & reached >> (some ^ 1 << axis)) << some
    return reached >> axes & 1
