# Solving a batch of tiles of a continuous field, as sweep.pxd does for steps. A sweep takes one octant of each cell.

from libc.stdint cimport int64_t, uint16_t, uint64_t

from mazefast._kernels.simd.batch cimport WIDEST, Batch, TileArc
from mazefast._kernels.simd.eikonal cimport EikonalStencil, arrival, level_of
from mazefast._kernels.simd.lanes cimport Lanes, all_of, bits_in_any, either, greater, load
from mazefast._kernels.simd.sweep cimport Eight, Sweeps, TwentySix, lower, prefetch_rows


cdef enum:
    NOISE = (1 << 12) - 1  # a change in only these bits of a distance is not worth another sweep

ctypedef fused Neighbors:
    Eight
    TwentySix


cdef inline int solve_batch(Batch* batch, Sweeps* sweeps, const EikonalStencil* stencil) noexcept nogil:
    """Sweep a batch until it settles, and return the number of sweeps. A sweep leaves nothing to gain in its octant."""
    cdef bint is_flat = batch.sides[0] == 1
    cdef unsigned ways = 0x46204620 if is_flat else 0x45762310
    cdef int way, count = 0, settled = 0
    cdef uint64_t changed
    while settled < (4 if is_flat else 8):
        way = ways >> 4 * (count & 7) & 7
        if is_flat:
            changed = sweep(<Eight*>NULL, batch, sweeps, stencil[0], way, min(count, 2))
        else:
            changed = sweep(<TwentySix*>NULL, batch, sweeps, stencil[0], way, min(count, 2))
        count, settled = count + 1, 1 if changed > NOISE else settled + 1
    sweeps.prefetches[0].count = sweeps.prefetches[1].count = 0
    return count


cdef inline uint64_t sweep(Neighbors* kind, const Batch* batch, const Sweeps* sweeps, EikonalStencil stencil, int way,
                           int turn) noexcept nogil:
    cdef bint is_flat = Neighbors is Eight, has_walls = batch.has_walls
    cdef int64_t cells = batch.sides[0] * batch.sides[1] * batch.sides[2], run, i, spot
    cdef const uint16_t* order = sweeps.orders[way]
    cdef const double* costs = batch.costs
    cdef double* distances = batch.distances
    cdef TileArc[8] arcs
    cdef Lanes[8] levels
    cdef Lanes cost, changed = all_of(0)
    cdef int k, axes
    for k in range(1, 4 if is_flat else 8):
        arcs[k << is_flat] = batch.arcs[stencil.steps[way][k << is_flat]]
    for run in range(cells // WIDEST):
        if sweeps.prefetches[turn].count:
            prefetch_rows(&sweeps.prefetches[turn], batch.sides[2], run)
        for i in range(WIDEST * run, WIDEST * (run + 1)):
            spot = order[i]
            cost = load(costs + spot)
            for k in range(1, 4 if is_flat else 8):
                axes = k << is_flat
                levels[axes] = level_of(load(distances + spot + arcs[axes].back), load(costs + spot + arcs[axes].back),
                                        cost, stencil.half_lengths[axes])
                if has_walls and axes & (axes - 1):
                    levels[axes] = greater(load(arcs[axes].gates + spot), levels[axes])
            changed = either(changed, lower(distances + spot, arrival(&stencil, levels, cost, is_flat)))
    return bits_in_any(changed)
