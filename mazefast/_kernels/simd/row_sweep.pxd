# Solving a batch of tiles of a continuous field whose cells differ in size from row to row. It sweeps as
# eikonal_sweep.pxd does, across the triangles of uneven.pxd, whose shapes are worked out once for each row of a batch.

from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint16_t, uint64_t

from mazefast._kernels.model cimport Grid
from mazefast._kernels.simd.batch cimport WIDEST, Batch, TileArc, read_lengths
from mazefast._kernels.simd.eikonal cimport EikonalStencil
from mazefast._kernels.simd.eikonal_sweep cimport NOISE
from mazefast._kernels.simd.lanes cimport (LANES, Lanes, all_of, bits_in_any, either, greater, lesser, load, minus,
                                           plus, root, times)
from mazefast._kernels.simd.sweep cimport Sweeps, lower


cdef struct Triangle:  # Along its far side, its corners lie at `near` and `far` from the foot of its altitude.
    double altitude[LANES]
    double near[LANES]
    double far[LANES]
    double per_between[LANES]
    double least_slope[LANES]     # of a line to each of those corners, for a cost of 1
    double greatest_slope[LANES]

cdef struct RowShape:
    double lengths[3][LANES]  # of the steps from above or below, from the side, and from the corner between
    Triangle triangles[2]     # one with each of the first two


cdef inline int solve_batch(Batch* batch, Sweeps* sweeps, const EikonalStencil* stencil,
                            const Grid* grid) noexcept nogil:
    """Sweep a batch until it settles, and return the number of sweeps."""
    cdef RowShape[2][WIDEST] shapes  # for sweeps down and up
    cdef int way, count = 0, settled = 0
    for way in range(2):
        shape_rows(shapes[way], batch, grid, stencil, 2 * way)
    while settled < 4:
        way = 0x4620 >> 4 * (count & 3) & 7
        settled = 1 if sweep(batch, sweeps, stencil, shapes[way >> 1 & 1], way) > NOISE else settled + 1
        count += 1
    sweeps.prefetches[0].count = sweeps.prefetches[1].count = 0
    return count


cdef inline void shape_rows(RowShape* shapes, const Batch* batch, const Grid* grid, const EikonalStencil* stencil,
                            int way) noexcept nogil:
    cdef int64_t row, before, side = batch.sides[1]
    cdef RowShape* shape
    cdef int k
    for row in range(side):
        for k in range(3):
            read_lengths(batch, grid, stencil.steps[way][2 + 2 * k], row, 0, shapes[row].lengths[k])
    for row in range(side):
        shape, before = &shapes[row], min(max(row + (1 if way else -1), 0), side - 1)
        for k in range(LANES):
            shape_triangle(&shape.triangles[0], k, shape.lengths[0][k], shape.lengths[2][k],
                           shapes[before].lengths[1][k])
            shape_triangle(&shape.triangles[1], k, shape.lengths[1][k], shape.lengths[2][k], shape.lengths[0][k])


cdef inline void shape_triangle(Triangle* triangle, int lane, double to_side, double to_face,
                                double between) noexcept nogil:
    cdef double near = (to_face * to_face - to_side * to_side - between * between) / (2 * between)
    near = min(max(near, -to_side), to_side)
    triangle.altitude[lane], triangle.per_between[lane] = sqrt(to_side * to_side - near * near), 1 / between
    triangle.near[lane], triangle.far[lane] = near, near + between
    triangle.least_slope[lane], triangle.greatest_slope[lane] = near / to_side, (near + between) / to_face


cdef inline Lanes across(const Triangle* triangle, Lanes side, Lanes face, Lanes cost) noexcept nogil:
    """Return the least distance across a triangle. On a wall the result is infinite or NaN."""
    cdef Lanes slope = greater(times(minus(side, face), load(triangle.per_between)),
                               times(cost, load(triangle.least_slope)))
    slope = lesser(slope, times(cost, load(triangle.greatest_slope)))
    cdef Lanes rise = root(greater(all_of(0), minus(times(cost, cost), times(slope, slope))))
    return plus(lesser(plus(side, times(slope, load(triangle.near))), plus(face, times(slope, load(triangle.far)))),
                times(load(triangle.altitude), rise))


cdef inline uint64_t sweep(const Batch* batch, const Sweeps* sweeps, const EikonalStencil* stencil,
                           const RowShape* shapes, int way) noexcept nogil:
    cdef const uint16_t* order = sweeps.orders[way]
    cdef const RowShape* shape
    cdef unsigned per_row = (1 << 24) // batch.strides[1] + 1  # A spot times this, shifted, is its row.
    cdef int64_t i, spot
    cdef TileArc[3] arcs
    cdef Lanes[3] levels
    cdef Lanes cost, changed = all_of(0)
    cdef int k
    for k in range(3):
        arcs[k] = batch.arcs[stencil.steps[way][2 + 2 * k]]
    for i in range(batch.sides[1] * batch.sides[2]):
        spot = order[i]
        shape, cost = &shapes[spot * per_row >> 24], load(batch.costs + spot)
        for k in range(3):
            levels[k] = plus(load(batch.distances + spot + arcs[k].back), times(
                times(all_of(0.5), load(shape.lengths[k])), minus(load(batch.costs + spot + arcs[k].back), cost)))
        if batch.has_walls:
            levels[2] = greater(load(arcs[2].gates + spot), levels[2])
        changed = either(changed, lower(batch.distances + spot, lesser(
            across(&shape.triangles[0], levels[0], levels[2], cost),
            across(&shape.triangles[1], levels[1], levels[2], cost))))
    return bits_in_any(changed)
