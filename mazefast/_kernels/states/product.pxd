# The product of a map and an automaton. A "node" is a cell in a state whose distances are kept. A state that can follow
# only from one move in one other state is not kept: a search walks through it at once. So a straight run is one arc.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t

from mazefast._kernels.base cimport bits_of, double_of, rarely, take_lowest, zeroed
from mazefast._kernels.model.grid cimport is_uneven, shortest_step
from mazefast._kernels.model cimport (ENTERED_CELL, UNIT, Bitmap, Grid, cost_or_one, edge_cost, is_open, line_of,
                                      needs_only_landing)


cdef enum:
    FORBIDDEN = -1

cdef struct Arc:  # a step from a state, where it is the same from every cell
    int64_t offset
    int32_t after, slot
    double length, extra

cdef struct Product:
    const Grid* grid
    int64_t state_count, move_count, kind_count
    const int32_t* following
    const double* extras
    const uint8_t* accepts
    const int32_t* first
    const uint16_t* kinds       # or NULL
    const int32_t* moves        # its last step is a wait
    const uint8_t* obstacles    # or NULL
    const int32_t* ticks
    const int32_t* slots        # of each state, or -1
    const int32_t* kept_states  # of each slot
    int64_t slot_count
    const uint64_t* steps       # for each state, those that it may ever take
    Arc* arcs                   # those of each state in turn; NULL unless `list_arcs` could list them
    int64_t* first_arcs
    uint8_t* starts             # a bitmap
    uint8_t* goals
    bint is_whole
    void* distances             # plus 1, so that memory that was never written is out of reach
    double best

cdef struct Visit:
    int64_t cell, state
    double distance


cdef inline int list_arcs(Product* product) except -1 nogil:
    """List each state's arcs, if they are the same from every cell.

    That is so if all cells are of one kind, and a step needs only to land on an open cell, whose cost it pays.
    """
    cdef const Grid* grid = product.grid
    cdef int64_t state, entry, count = 0
    cdef uint64_t steps
    cdef int step
    if (product.kinds != NULL or product.obstacles != NULL or grid.irregular.bits != NULL or is_uneven(grid)
            or not needs_only_landing(grid, False) or grid.costs.cost_model not in (UNIT, ENTERED_CELL)):
        return 0
    product.first_arcs = <int64_t*>zeroed(8 * (product.state_count + 1))
    product.arcs = <Arc*>zeroed(sizeof(Arc) * product.state_count * product.move_count)
    for state in range(product.state_count):
        steps = product.steps[state]
        while steps:
            step = take_lowest(&steps)
            entry = state * product.move_count + product.moves[step]
            product.arcs[count] = Arc(grid.moves.offsets[step], product.following[entry],
                                      product.slots[product.following[entry]], grid.moves.lengths[step],
                                      product.extras[entry])
            count += 1
        product.first_arcs[state + 1] = count
    return 0


cdef inline double distance_at(const Product* product, int64_t node) noexcept nogil:
    cdef uint32_t whole
    cdef uint64_t bits
    if product.is_whole:
        whole = (<const uint32_t*>product.distances)[node]
        return <double>(whole - 1) if whole else INFINITY
    bits = (<const uint64_t*>product.distances)[node]
    return double_of(bits - 1) if bits else INFINITY


cdef inline bint is_below(const Product* product, int64_t node, double distance) noexcept nogil:
    """Return True if `distance` is below a node's. Less 1, the 0 of an unreached node is the greatest number."""
    if product.is_whole:
        return <uint64_t><int64_t>distance < <uint64_t>(<const uint32_t*>product.distances)[node] - 1
    return bits_of(distance) < (<const uint64_t*>product.distances)[node] - 1


cdef inline void set_distance(Product* product, int64_t node, double distance) noexcept nogil:
    if product.is_whole:
        (<uint32_t*>product.distances)[node] = <uint32_t>(<int64_t>distance + 1) if distance < 0xFFFFFFFFU else 0
    else:
        (<uint64_t*>product.distances)[node] = bits_of(distance) + 1


cdef inline int64_t node_of(const Product* product, int64_t cell, int64_t state) noexcept nogil:
    return cell * product.slot_count + product.slots[state]


cdef inline int64_t kind_of(const Product* product, int64_t cell) noexcept nogil:
    return 0 if product.kinds == NULL else product.kinds[cell]


cdef inline const int32_t* moves_from(const Product* product, int64_t cell) noexcept nogil:
    return product.moves + line_of(product.grid, cell) * (product.grid.moves.count + 1)


cdef inline bint is_struck(const Product* product, int64_t cell, int64_t state) noexcept nogil:
    return product.obstacles != NULL and is_open(
        Bitmap(product.obstacles + product.ticks[state] * (product.grid.size >> 3), 0), cell)


cdef inline bint is_arrival(const Product* product, int64_t cell, int64_t state) noexcept nogil:
    return rarely(is_open(Bitmap(product.goals, 0), cell) and product.accepts[state])


cdef inline int64_t take_step(const Product* product, int64_t cell, int64_t state, int step, int32_t move,
                              int64_t neighbor, double* cost) noexcept nogil:
    """Return the state after a legal step or a wait, and write its cost to `cost`; or return FORBIDDEN."""
    cdef const Grid* grid = product.grid
    cdef int64_t entry = (state * product.move_count + move) * product.kind_count + kind_of(product, neighbor)
    cdef int64_t after = product.following[entry]
    if after == FORBIDDEN:
        return FORBIDDEN
    if product.obstacles != NULL and (is_struck(product, neighbor, after)
                                      or (is_struck(product, neighbor, state) and is_struck(product, cell, after))):
        return FORBIDDEN
    if step < grid.moves.count:
        cost[0] = edge_cost(grid, cell, neighbor, step, False)
    else:
        cost[0] = shortest_step(grid, cell) * cost_or_one(&grid.costs, cell)
    cost[0] += product.extras[entry]
    return after
