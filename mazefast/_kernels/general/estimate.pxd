# A lower bound on the cost from a cell to the nearest goal, for any table of moves.
#
# The shortest way across an empty map is the greatest of a few weighted sums of the gaps along each axis. The weights
# are the facets of the moves' convex hull, which _grid/moves.py works out: (1, 1) gives the Manhattan distance, and
# (1, 0.41) with (0.41, 1) the octile distance. A few goals are measured one by one; many, by their bounding box.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from mazefast._kernels.grid cimport Grid, Place
from mazefast._kernels.query cimport Ends, end_place


cdef enum:
    FEW_GOALS = 8

cdef struct Box:
    Place low, high

cdef struct Estimate:
    Box targets[FEW_GOALS]
    int count
    double heuristic_scale  # the cost of a unit of length, at the least


cdef inline double stretched(double estimate) noexcept nogil:
    """Larger by a few parts in 10^12, just past rounding noise.

    Of equally promising cells the one nearest the goal then comes first, and an empty room is crossed, not filled.
    """
    return (1 + 2.0 ** -38) * estimate


cdef inline Box bounding_box(const Grid* grid, Ends ends) noexcept nogil:
    cdef Place place = end_place(grid, ends, 0)
    cdef Box box = Box(place, place)
    cdef int64_t i
    cdef int axis
    for i in range(1, ends.count):
        place = end_place(grid, ends, i)
        for axis in range(3):
            box.low.at[axis] = min(box.low.at[axis], place.at[axis])
            box.high.at[axis] = max(box.high.at[axis], place.at[axis])
    return box


cdef inline void aim(Estimate* estimate, const Grid* grid, Ends goals) noexcept nogil:
    cdef int i
    estimate.heuristic_scale = stretched(grid.costs.least)
    estimate.count = <int>goals.count if goals.count <= FEW_GOALS else 1
    for i in range(estimate.count):
        estimate.targets[i].low = estimate.targets[i].high = end_place(grid, goals, i)
    if goals.count > FEW_GOALS:
        estimate.targets[0] = bounding_box(grid, goals)


cdef inline int64_t gap_along(int axis, const Box* box, Place place) noexcept nogil:
    return max(box.low.at[axis] - place.at[axis], place.at[axis] - box.high.at[axis], 0)


cdef inline double free_length(const Grid* grid, const Box* box, Place place) noexcept nogil:
    cdef double layers = gap_along(0, box, place), rows = gap_along(1, box, place), cols = gap_along(2, box, place)
    cdef const double* weights = grid.moves.facets
    cdef double length = 0
    cdef int i
    for i in range(grid.moves.facet_count):
        length = max(length, weights[3 * i] * layers + weights[3 * i + 1] * rows + weights[3 * i + 2] * cols)
    return length


cdef inline double cost_to_go(const Grid* grid, const Estimate* estimate, Place place) noexcept nogil:
    cdef double least = INFINITY
    cdef int i
    for i in range(estimate.count):
        least = min(least, free_length(grid, &estimate.targets[i], place))
    return estimate.heuristic_scale * least
