# A lower bound on the cost from a cell to the nearest goal, for any table of moves.
#
# The shortest way across an empty map is the greatest of a few weighted sums of the gaps along each axis. The weights
# are the facets of the moves' convex hull, which _grid/moves.py works out: (1, 1) gives the Manhattan distance, and
# (1, 0.41) with (0.41, 1) the octile distance. Many goals are gathered into a few boxes.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from mazefast._kernels.model cimport BACKWARD, Ends, Grid, Place, Query, end_place, has, place_of, squared_gap


cdef enum:
    FEW_GOALS = 8

cdef struct Box:
    Place low, high

cdef struct Heuristic:
    Box targets[FEW_GOALS]
    int count
    Box link_tails          # a way by a link first comes here,
    double after_links      # and then costs at least this
    double scale  # the cost of a unit of length, at the least


cdef inline double stretched(double heuristic) noexcept nogil:
    """Return the heuristic enlarged by a few parts in 10^12, just past rounding noise.

    Of equally promising cells the one nearest the goal then comes first, and an empty room is crossed, not filled.
    """
    return (1 + 2.0 ** -38) * heuristic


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


cdef inline void init_heuristic(Heuristic* heuristic, const Grid* grid, const Query* query) noexcept nogil:
    """Set up a heuristic for the query's goals. Each box grows around the goal farthest from the earlier ones."""
    cdef Place[FEW_GOALS] centers
    cdef Ends goals = query.goals
    cdef Place place
    cdef int64_t i, gap, widest = 1
    heuristic.scale, heuristic.count, centers[0] = stretched(grid.costs.least), 1, end_place(grid, goals, 0)
    while heuristic.count < min(goals.count, FEW_GOALS) and widest:
        widest = 0
        for i in range(goals.count):
            place = end_place(grid, goals, i)
            gap = squared_gap(centers[nearest_center(centers, heuristic.count, place)], place)
            if gap > widest:
                widest, centers[heuristic.count] = gap, place
        heuristic.count += widest > 0
    for i in range(heuristic.count):
        heuristic.targets[i].low = heuristic.targets[i].high = as_drawn(grid, centers[i])
    for i in range(goals.count):
        place = end_place(grid, goals, i)
        enclose(&heuristic.targets[nearest_center(centers, heuristic.count, place)], as_drawn(grid, place))
    mind_links(heuristic, grid, has(query, BACKWARD))


cdef inline void mind_links(Heuristic* heuristic, const Grid* grid, bint backward) noexcept nogil:
    cdef double weight, least = INFINITY
    cdef Place tail
    cdef int64_t end
    heuristic.after_links = INFINITY
    for end in range(grid.links.count):
        weight = grid.links.weights[2 * end + backward]
        if weight < INFINITY:
            tail = as_drawn(grid, place_of(grid, grid.links.cells[end]))
            if least == INFINITY:
                heuristic.link_tails = Box(tail, tail)
            enclose(&heuristic.link_tails, tail)
            least = min(least, weight + heuristic_cost(grid, heuristic, place_of(grid, grid.links.others[end])))
    heuristic.after_links = least


cdef inline Place as_drawn(const Grid* grid, Place place) noexcept nogil:
    """Return a place as it is drawn: hexagons are counted in half cells along their lines."""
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


cdef inline double heuristic_cost(const Grid* grid, const Heuristic* heuristic, Place place) noexcept nogil:
    cdef double least = INFINITY
    cdef int i
    place = as_drawn(grid, place)
    for i in range(heuristic.count):
        least = min(least, free_length(grid, &heuristic.targets[i], place))
    least *= heuristic.scale
    if heuristic.after_links < least:
        return min(least, heuristic.after_links
                   + heuristic.scale * free_length(grid, &heuristic.link_tails, place))
    return least
