# A lower bound on the cost from a cell to the nearest goal, for any table of moves.
#
# The shortest way across an empty map is the greatest of a few weighted sums of the gaps along each axis. The weights
# are the facets of the moves' convex hull, which _grid/moves.py works out: (1, 1) gives the Manhattan distance, and
# (1, 0.41) with (0.41, 1) the octile distance. Many goals are gathered into a few boxes.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from mazefast._kernels.grid cimport Grid, Place, place_of, squared_gap
from mazefast._kernels.query cimport Ends, Query, end_place


cdef enum:
    FEW_GOALS = 8

cdef struct Box:
    Place low, high

cdef struct Estimate:
    Box targets[FEW_GOALS]
    int count
    Box link_tails          # a way by a link first comes here,
    double after_links      # and then costs at least this
    double heuristic_scale  # the cost of a unit of length, at the least


cdef inline double stretched(double estimate) noexcept nogil:
    """Larger by a few parts in 10^12, just past rounding noise.

    Of equally promising cells the one nearest the goal then comes first, and an empty room is crossed, not filled.
    """
    return (1 + 2.0 ** -38) * estimate


cdef inline void enclose(Box* box, Place place) noexcept nogil:
    cdef int axis
    for axis in range(3):
        box.low.at[axis] = min(box.low.at[axis], place.at[axis])
        box.high.at[axis] = max(box.high.at[axis], place.at[axis])


cdef inline Box bounding_box(const Grid* grid, Ends ends) noexcept nogil:
    cdef Box box = Box(end_place(grid, ends, 0), end_place(grid, ends, 0))
    cdef int64_t i
    for i in range(1, ends.count):
        enclose(&box, end_place(grid, ends, i))
    return box


cdef inline int nearest_center(const Place* centers, int count, Place place) noexcept nogil:
    cdef int i, nearest = 0
    for i in range(1, count):
        if squared_gap(centers[i], place) < squared_gap(centers[nearest], place):
            nearest = i
    return nearest


cdef inline void aim(Estimate* estimate, const Grid* grid, const Query* query) noexcept nogil:
    """Set up an estimate for the query's goals. Each box grows around the goal farthest from the earlier ones."""
    cdef Place[FEW_GOALS] centers
    cdef Ends goals = query.goals
    cdef Place place
    cdef int64_t i, gap, widest = 1
    estimate.heuristic_scale, estimate.count, centers[0] = stretched(grid.costs.least), 1, end_place(grid, goals, 0)
    while estimate.count < min(goals.count, FEW_GOALS) and widest:
        widest = 0
        for i in range(goals.count):
            place = end_place(grid, goals, i)
            gap = squared_gap(centers[nearest_center(centers, estimate.count, place)], place)
            if gap > widest:
                widest, centers[estimate.count] = gap, place
        estimate.count += widest > 0
    for i in range(estimate.count):
        estimate.targets[i].low = estimate.targets[i].high = as_drawn(grid, centers[i])
    for i in range(goals.count):
        place = end_place(grid, goals, i)
        enclose(&estimate.targets[nearest_center(centers, estimate.count, place)], as_drawn(grid, place))
    mind_links(estimate, grid, query.backward)


cdef inline void mind_links(Estimate* estimate, const Grid* grid, bint backward) noexcept nogil:
    cdef double price, least = INFINITY
    cdef Place tail
    cdef int64_t end
    estimate.after_links = INFINITY
    for end in range(grid.links.count):
        price = grid.links.prices[2 * end + backward]
        if price < INFINITY:
            tail = as_drawn(grid, place_of(grid, grid.links.cells[end]))
            if least == INFINITY:
                estimate.link_tails = Box(tail, tail)
            enclose(&estimate.link_tails, tail)
            least = min(least, price + cost_to_go(grid, estimate, place_of(grid, grid.links.others[end])))
    estimate.after_links = least


cdef inline Place as_drawn(const Grid* grid, Place place) noexcept nogil:
    """Hexagons are counted in half cells along their lines."""
    if grid.moves.staggered_axis == 1:
        place.at[1] = 2 * place.at[1] + ((place.at[2] & 1) == grid.moves.shifted_lines)
    elif grid.moves.staggered_axis == 2:
        place.at[2] = 2 * place.at[2] + ((place.at[1] & 1) == grid.moves.shifted_lines)
    return place


cdef inline int64_t gap_along(int axis, const Box* box, int64_t at) noexcept nogil:
    return max(box.low.at[axis] - at, at - box.high.at[axis], 0)


cdef inline int64_t shortest_gap(const Grid* grid, int axis, const Box* box, int64_t at) noexcept nogil:
    cdef int64_t gap = gap_along(axis, box, at), extent
    if not grid.wraps[axis]:
        return gap
    extent = grid.shape[axis] * (2 if axis and axis == grid.moves.staggered_axis else 1)
    return min(gap, extent - (box.high.at[axis] - box.low.at[axis]) - gap)


cdef inline double free_length(const Grid* grid, const Box* box, Place place) noexcept nogil:
    cdef double layers = shortest_gap(grid, 0, box, place.at[0]) if grid.ndim == 3 else 0
    cdef double rows = shortest_gap(grid, 1, box, place.at[1]), cols = shortest_gap(grid, 2, box, place.at[2])
    cdef const double* weights = grid.moves.facets
    cdef double length = 0
    cdef int i
    for i in range(grid.moves.facet_count):
        length = max(length, weights[3 * i] * layers + weights[3 * i + 1] * rows + weights[3 * i + 2] * cols)
    return length


cdef inline double cost_to_go(const Grid* grid, const Estimate* estimate, Place place) noexcept nogil:
    cdef double least = INFINITY
    cdef int i
    place = as_drawn(grid, place)
    for i in range(estimate.count):
        least = min(least, free_length(grid, &estimate.targets[i], place))
    least *= estimate.heuristic_scale
    if estimate.after_links < least:
        return min(least, estimate.after_links
                   + estimate.heuristic_scale * free_length(grid, &estimate.link_tails, place))
    return least
