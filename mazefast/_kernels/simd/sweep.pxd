# Solving a batch of tiles by Gauss-Seidel sweeps. A sweep goes through the cells from one corner to the opposite one,
# and relaxes each from the neighbors that came before it. Sweeps from each corner in turn go on until no step would
# gain. Every lane does just what a scalar sweep would, so there are no shuffles.
#
# The cells are taken in slanted fronts, not in rows, so that none waits for the one just before it.
# A sweep's "way" has a bit for each axis along which it goes backward.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t

from mazefast._kernels.base cimport prefetch
from mazefast._kernels.model cimport FOUR, Grid
from mazefast._kernels.simd.batch cimport NARROWEST, WIDEST, Batch, TileArc
from mazefast._kernels.simd.interface cimport SimdKernels, simd
from mazefast._kernels.simd.lanes cimport (LANES, Lanes, all_of, bits_in_any, either, greater, lesser, load, plus,
                                           store, times, ulps_above)


cdef enum:
    MAX_PREFETCHED = 2 * LANES

cdef struct Stencil:  # the arcs that one sweep takes: straight ones first, then across a face, then across a cube
    TileArc arcs[13]

cdef struct Prefetch:  # tiles of an array that will be needed soon. A sweep asks for a row of each as it goes
    const char* corners[MAX_PREFETCHED]
    int count
    int64_t layer_bytes, row_bytes, width

cdef struct Sweeps:
    Stencil stencils[8]  # by way
    const uint16_t* orders[8]
    int count            # of arcs in a stencil
    bint are_alike       # all arcs pay for the cell that they lead to, and those of one kind are equally long
    uint64_t noise       # a change in only these bits of a distance is rounding, and not worth another sweep
    Prefetch prefetches[3]  # for the first sweep, the second, and none for the rest

# A sweep is compiled for each number of neighbors.
cdef struct Four:
    char arcs[2]

cdef struct Six:
    char arcs[3]

cdef struct Eight:
    char arcs[4]

cdef struct TwentySix:
    char arcs[13]

ctypedef fused Neighbors:
    Four
    Six
    Eight
    TwentySix


cdef inline void list_orders(SimdKernels* table) noexcept nogil:
    """List the order in which each sweep takes the cells.

    There are orders for tiles of 8 x 8, 16 x 16 and 8 x 8 x 8; and for those again with diagonals, where a row lags by
    two cells.
    """
    cdef int kind, way, front, layer, row, col, side, layers, count
    for kind in range(6):
        side, layers = WIDEST if kind % 3 == 1 else NARROWEST, NARROWEST if kind % 3 == 2 else 1
        for way in range(8):
            count = 0
            for front in range(3 * side + 4 * layers):
                for layer in range(layers):
                    for row in range(side):
                        col = front - (1 + kind // 3) * row - 4 * layer
                        if 0 <= col < side:
                            table.orders[kind][way][count] = LANES * (
                                ((layers - 1 - layer if way & 1 else layer) * (side + 1)
                                 + (side - 1 - row if way & 2 else row)) * (side + 1)
                                + (side - 1 - col if way & 4 else col))
                            count += 1


cdef inline void plan_sweeps(Sweeps* sweeps, const Batch* batch, const Grid* grid, bint is_exact) noexcept nogil:
    cdef const TileArc* arcs = sweeps.stencils[0].arcs
    cdef const int32_t* deltas
    cdef int way, k, axis, count
    cdef int kind = (0 if grid.moves.diagonal_rule == FOUR else 3) + (2 if grid.ndim == 3 else batch.sides[2] // WIDEST)
    for way in range(8):
        sweeps.orders[way], count = &simd(grid).orders[kind][way][0], 0
        if way & 1 and grid.ndim == 2:
            continue
        for k in range(grid.moves.real_count):
            deltas = grid.moves.deltas[grid.moves.real_steps[k]]
            axis = 0 if deltas[0] else 1 if deltas[1] else 2
            if deltas[axis] == 1 - 2 * (way >> axis & 1):  # GCC 12 at -O1 miscompiles a comparison of signs here
                sweeps.stencils[way].arcs[count], count = batch.arcs[grid.moves.real_steps[k]], count + 1
    sweeps.count, sweeps.noise, sweeps.are_alike = grid.moves.real_count // 2, 0 if is_exact else 15, True
    for k in range(sweeps.count):
        sweeps.are_alike &= (arcs[k].costs == batch.costs
                             and arcs[k].length == arcs[0 if k < grid.ndim else grid.ndim if k < 9 else 9].length)
    for k in range(3):
        sweeps.prefetches[k].count = 0


cdef inline int solve_batch(Batch* batch, Sweeps* sweeps) noexcept nogil:
    """Sweep a batch until no step would gain, and return the number of sweeps."""
    cdef unsigned ways = 0x34165270 if batch.sides[0] > 1 else 0x24602460, settled = 0
    cdef unsigned all_steps = 0o77 if batch.sides[0] > 1 else 0o66
    cdef const Prefetch* soon
    cdef uint64_t changed
    cdef int way, count = 0
    while settled & all_steps != all_steps:
        way, soon = ways >> 4 * (count & 7) & 7, &sweeps.prefetches[min(count, 2)]
        if sweeps.count == 2:
            changed = sweep(<Four*>NULL, batch, sweeps, way, soon)
        elif sweeps.count == 3:
            changed = sweep(<Six*>NULL, batch, sweeps, way, soon)
        elif sweeps.count == 4:
            changed = sweep(<Eight*>NULL, batch, sweeps, way, soon)
        else:
            changed = sweep(<TwentySix*>NULL, batch, sweeps, way, soon)
        settled = 0 if changed & ~sweeps.noise else settled
        settled |= way | (7 ^ way) << 3  # the directions in which no step would gain
        count += 1
    sweeps.prefetches[0].count = sweeps.prefetches[1].count = 0
    return count


cdef inline uint64_t sweep(Neighbors* kind, const Batch* batch, const Sweeps* sweeps, int way,
                           const Prefetch* soon) noexcept nogil:
    """Sweep a batch once, and return the bits in which any distance changed."""
    cdef int count = sizeof(Neighbors), straight = 2 if count in (2, 4) else 3, k
    cdef int64_t cells = batch.sides[0] * batch.sides[1] * batch.sides[2], run, i, spot
    cdef const uint16_t* order = sweeps.orders[way]
    cdef const double* costs = batch.costs
    cdef double* distances = batch.distances
    cdef bint is_gated = batch.has_walls and batch.needs_gates, are_alike = sweeps.are_alike
    cdef TileArc[13] arcs
    cdef Lanes best, cost, changed = all_of(0)
    for k in range(count):
        arcs[k] = sweeps.stencils[way].arcs[k]
    cdef Lanes edge = all_of(arcs[0].length), diagonal = all_of(arcs[min(straight, count - 1)].length)
    cdef Lanes across = all_of(arcs[count - 1].length)
    for run in range(cells // WIDEST):
        if soon.count:
            prefetch_rows(soon, batch.sides[2], run)
        if are_alike:
            for i in range(WIDEST * run, WIDEST * (run + 1)):
                spot = order[i]
                cost = load(costs + spot)
                best = plus(nearest(arcs, straight, spot, False), times(edge, cost))
                if count > straight:
                    best = lesser(plus(nearest(arcs + straight, min(count, 9) - straight, spot, is_gated),
                                       times(diagonal, cost)), best)
                if count > 9:
                    best = lesser(plus(nearest(arcs + 9, 4, spot, is_gated), times(across, cost)), best)
                changed = either(changed, lower(distances + spot, best))
        else:
            for i in range(WIDEST * run, WIDEST * (run + 1)):
                spot, best = order[i], all_of(INFINITY)
                for k in range(count):
                    best = lesser(plus(nearest(arcs + k, 1, spot, is_gated),
                                       times(all_of(arcs[k].length), load(arcs[k].costs + spot))), best)
                changed = either(changed, lower(distances + spot, best))
    return bits_in_any(changed)


cdef inline Lanes nearest(const TileArc* arcs, int count, int64_t spot, bint is_gated) noexcept nogil:
    """Return the least distance among the cells from which these arcs lead to a spot."""
    cdef Lanes least = load(arcs[0].sources + spot)
    cdef int k
    if is_gated:
        least = greater(load(arcs[0].gates + spot), least)
        for k in range(1, count):
            least = lesser(least, greater(load(arcs[k].gates + spot), load(arcs[k].sources + spot)))
    else:
        for k in range(1, count):
            least = lesser(least, load(arcs[k].sources + spot))
    return least


cdef inline Lanes lower(double* distances, Lanes offered) noexcept nogil:
    """Lower four distances to `offered` where that is less, and return the gain in ulps."""
    cdef Lanes before = load(distances), after = lesser(offered, before)
    store(distances, after)
    return ulps_above(before, after)


cdef inline void prefetch_rows(const Prefetch* soon, int64_t side, int64_t run) noexcept nogil:
    """Prefetch as many rows of each upcoming tile as one run of the sweep has cells for."""
    cdef int64_t first = run * soon.row_bytes, second = first + (soon.width >> 1), last = soon.width - 1
    cdef int k
    if side != WIDEST:
        first = (run >> 2) * soon.layer_bytes + 2 * (run & 3) * soon.row_bytes
        second = first + soon.row_bytes
    for k in range(soon.count):
        prefetch(soon.corners[k] + first)
        prefetch(soon.corners[k] + first + last)
        prefetch(soon.corners[k] + second)
        if side != WIDEST:
            prefetch(soon.corners[k] + second + last)
