# The answer: a first cell and one byte per step; or, for a field, a distance per cell.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport Buffer, Stack, push, take_lowest
from mazefast._kernels.model.costs cimport UNIT
from mazefast._kernels.model.features cimport TRACE
from mazefast._kernels.model.grid cimport (MAX_STEPS, Grid, Place, all_steps_alike, edge_cost, follow, is_irregular,
                                           legal_steps, min_edge_cost, opposite, place_of, reverse_steps, way_back)
from mazefast._kernels.model.query cimport Query, has


cdef enum:  # states in a trace
    ENTERED = 2
    DEAD_END = 3

cdef struct Route:
    int method               # the search that ran; see dispatch/methods.pxd
    const char* accelerator  # the name of the kernel that ran it, unless the method's general search did
    int64_t first
    Buffer steps
    Stack trace         # of `cell << 2 | state`
    double* distances   # NULL unless this is a field


cdef inline void release_route(Route* route) noexcept nogil:
    free(route.steps.data)
    free(route.trace.data)
    memset(route, 0, sizeof(Route))


cdef inline int record(const Query* query, Route* route, int64_t cell, int state) except -1 nogil:
    if has(query, TRACE):
        push(&route.trace, cell << 2 | state)
    return 0


cdef inline double route_cost(const Grid* grid, const Route* route) noexcept nogil:
    cdef const uint8_t* steps = route.steps.data
    cdef int64_t i, diagonals = 0, cell = route.first, neighbor
    cdef double total = 0
    if all_steps_alike(grid):
        return route.steps.size * min_edge_cost(grid)
    if grid.costs.cost_model == UNIT and grid.isotropic:  # counted, so that equal routes tie exactly
        for i in range(route.steps.size):
            diagonals += steps[i] >> 2
        return (route.steps.size - diagonals) * grid.moves.shortest + diagonals * grid.moves.longest
    for i in range(route.steps.size):
        neighbor = follow(grid, cell, steps[i])
        if is_irregular(grid, cell):
            total += least_edge_cost(grid, cell, neighbor)
        else:
            total += edge_cost(grid, cell, neighbor, steps[i], False)
        cell = neighbor
    return total


cdef inline double least_edge_cost(const Grid* grid, int64_t cell, int64_t neighbor) noexcept nogil:
    """Return the cost of the cheapest step from `cell` to `neighbor`.

    A link or a wrapped edge may join two cells twice, and a path of cells does not say which step it took.
    """
    cdef uint64_t steps = legal_steps(grid, cell, False)
    cdef double least = INFINITY
    cdef int step
    while steps:
        step = take_lowest(&steps)
        if follow(grid, cell, step) == neighbor:
            least = min(least, edge_cost(grid, cell, neighbor, step, False))
    return least


cdef inline void turn_around(const Grid* grid, Route* route) noexcept nogil:
    """Make a route lead the other way."""
    cdef uint8_t* steps = route.steps.data
    cdef int64_t i, neighbor, cell = route.first
    for i in range(route.steps.size):
        neighbor = follow(grid, cell, steps[i])
        steps[i], cell = opposite(way_back(grid, cell, steps[i])), neighbor  # `reverse_steps` flips each again
    route.first = cell
    reverse_steps(steps, route.steps.size)


cdef inline void write_place(const Grid* grid, int64_t cell, int32_t* out) noexcept nogil:
    cdef Place place = place_of(grid, cell)
    cdef int axis
    for axis in range(grid.ndim):
        out[axis] = <int32_t>place.at[3 - grid.ndim + axis]


cdef inline uint64_t pair_word(int64_t row, int64_t col) noexcept nogil:
    cdef int32_t[2] pair = [<int32_t>row, <int32_t>col]
    cdef uint64_t word
    memcpy(&word, pair, 8)
    return word


cdef inline void write_path(const Grid* grid, int64_t cell, const uint8_t* steps, int64_t count,
                            int32_t* out) noexcept nogil:
    """Write the coordinates of each cell on a route to `out`."""
    cdef uint64_t[MAX_STEPS] changes
    cdef uint64_t word
    cdef int64_t i
    write_place(grid, cell, out)
    if grid.ndim != 2 or grid.irregular.bits != NULL:
        for i in range(count):
            cell = follow(grid, cell, steps[i])
            write_place(grid, cell, out + grid.ndim * (i + 1))
        return
    # A (row, col) is moved as one word. Neither half ever goes below zero, so nothing is borrowed from the other.
    for i in range(grid.moves.count):
        changes[i] = pair_word(64 + grid.moves.deltas[i][1], 64 + grid.moves.deltas[i][2]) - pair_word(64, 64)
    memcpy(&word, out, 8)
    for i in range(count):
        word += changes[steps[i]]
        memcpy(out + 2 * i + 2, &word, 8)
