# String pulling: the points of a way that a traveler in straight lines cannot skip.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

from mazefast._kernels.base cimport Interrupts, poll_interrupt
from mazefast._kernels.general.line_of_sight cimport is_clear, is_uniform, line_cost
from mazefast._kernels.model cimport SQUEEZE, Ends, Grid, end_place


cdef inline int64_t list_turns(const int32_t* points, int64_t count, int ndim, int32_t* out) noexcept nogil:
    """Write a path's two ends and its turning points to `out`, and return their number."""
    cdef int64_t i, kept = 0
    cdef int axis, bend
    for i in range(count):
        bend = i == 0 or i == count - 1
        for axis in range(ndim):
            out[ndim * kept + axis] = points[ndim * i + axis]
            if 0 < i < count - 1:
                bend |= points[ndim * (i - 1) + axis] + points[ndim * (i + 1) + axis] - 2 * points[ndim * i + axis]
        kept += bend != 0
    return kept


cdef inline int64_t pull_taut(const Grid* grid, int32_t* points, int64_t count, int rule, double* legs,
                              Interrupts* interrupts) except -1 nogil:
    """Drop from `points` those that a straight line can skip, and return how many are left.

    `legs` must have room for one number for each point.
    """
    cdef Ends way = Ends(points, count)
    cdef int64_t i, anchor = 0, reach, stride, kept = 1
    cdef int axis
    if not is_uniform(grid):
        for i in range(count - 1):
            legs[i] = line_cost(grid, end_place(grid, way, i), end_place(grid, way, i + 1), SQUEEZE)
    while anchor < count - 1:
        reach, stride = anchor + 1, 1  # strides double, so that a long leg is not retraced from each point on it
        while stride:
            if reach + stride < count and is_shortcut(grid, way, anchor, reach + stride, rule, legs):
                reach, stride = reach + stride, 2 * stride
            else:
                stride >>= 1
        poll_interrupt(interrupts, 8 * (reach - anchor))
        for axis in range(grid.ndim):
            points[grid.ndim * kept + axis] = points[grid.ndim * reach + axis]
        anchor, kept = reach, kept + 1
    return kept


cdef inline bint is_shortcut(const Grid* grid, Ends way, int64_t first, int64_t last, int rule,
                             const double* legs) noexcept nogil:
    if grid.ndim == 2 and is_uniform(grid):
        return is_clear(grid, end_place(grid, way, first), end_place(grid, way, last), rule)
    cdef double cost = line_cost(grid, end_place(grid, way, first), end_place(grid, way, last), rule), stretch = 0
    cdef int64_t i
    if cost == INFINITY or is_uniform(grid):
        return cost < INFINITY
    for i in range(first, last):
        stretch += legs[i]
    return cost <= stretch * (1 + 1e-12)
