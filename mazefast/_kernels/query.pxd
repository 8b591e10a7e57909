# The question that a search answers.

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t

from mazefast._kernels.grid cimport Grid, Place, cell_at_place, squared_gap


cdef struct Ends:
    const int32_t* coordinates  # `grid.ndim` for each
    int64_t count

cdef struct Query:
    Ends starts, goals     # a field has no goals
    bint backward          # follow steps in reverse: the real route runs from `goals` to `starts`
    bint both_ends         # breadth-first and depth-first search: search from the goals too
    bint guided            # use the estimate; without it, A* is Dijkstra's algorithm
    bint tracing
    const uint8_t* order   # depth-first search: every step, the preferred first
    bint toward_goal       # depth-first search: prefer the step that lands nearest a goal; `order` breaks ties
    int64_t budget         # the work after which a search may give up; see watch.pxd
    double limit           # a field: the greatest distance wanted
    const double* initial  # a field: each start's own distance, or NULL for zeros
    double lowest          # the least of those


cdef inline Query plain_query(Ends starts, Ends goals) noexcept nogil:
    return Query(starts=starts, goals=goals, backward=False, both_ends=False, guided=False, tracing=False, order=NULL,
                 toward_goal=False, budget=INT64_MAX, limit=INFINITY, initial=NULL, lowest=0)


cdef inline double start_distance(const Query* query, int64_t number) noexcept nogil:
    return 0 if query.initial == NULL else query.initial[number]


cdef inline bint is_one_pair(const Query* query) noexcept nogil:
    """One start, one goal and no trace."""
    return query.starts.count == 1 and query.goals.count == 1 and not query.tracing


cdef inline Place end_place(const Grid* grid, Ends ends, int64_t number) noexcept nogil:
    cdef const int32_t* given = ends.coordinates + grid.ndim * number
    cdef Place place
    place.at[0] = given[0] if grid.ndim == 3 else 0
    place.at[1], place.at[2] = given[grid.ndim - 2], given[grid.ndim - 1]
    return place


cdef inline int64_t end_cell(const Grid* grid, Ends ends, int64_t number) noexcept nogil:
    return cell_at_place(grid, end_place(grid, ends, number))


cdef inline Place nearest_end(const Grid* grid, Ends ends, Place to) noexcept nogil:
    cdef Place nearest = end_place(grid, ends, 0)
    cdef int64_t number
    for number in range(1, ends.count):
        if squared_gap(end_place(grid, ends, number), to) < squared_gap(nearest, to):
            nearest = end_place(grid, ends, number)
    return nearest
