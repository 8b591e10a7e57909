# The stencil of a continuous field. A cell may be reached by a step at mean cost, or in a straight line from any point
# between a side neighbor, the face diagonal next to that and, in a volume, the cube's diagonal. In a plane those are
# eight triangles. The line is priced at the cell's own cost, and each neighbor's "level" is its distance plus what
# its step costs beyond that price. So the steps come out exactly, and the field is never above theirs.
#
# The best line has a closed form: its gradient follows from the differences of the levels, held within the triangle.
# It never rises as a level falls, so the field does not depend on the order of the work. It gains on the steps by less
# than half of a step at the cell's own cost.
#
# An "octant" has a level for each set of axes, as bits: that of the neighbor which lies back along those.

from libc.math cimport sqrt
from libc.stdint cimport uint8_t
from libc.string cimport memcmp

from mazefast._kernels.model cimport Grid
from mazefast._kernels.simd.lanes cimport Lanes, all_of, greater, lesser, minus, plus, root, times


cdef struct Simplex:
    int side, face  # its first two sets of axes
    double a        # the spacing along its first axis; and the squares of those along the others
    double bb, dd
    double per_bb, per_dd, per_bb_dd, per_aa_bb, per_face, per_cube

cdef struct EikonalStencil:
    Simplex simplices[6]
    int count             # 1 if all are alike: then the least level of each kind is enough
    uint8_t steps[8][8]   # for each way of sweeping and set of axes, the step from that neighbor
    double half_lengths[8]


cdef inline void plan_stencil(EikonalStencil* stencil, const Grid* grid) noexcept nogil:
    cdef int first, second, way, k, axes, axis, step, lowest = 3 - grid.ndim
    cdef int[3] deltas
    stencil.count = 0
    for first in range(lowest, 3):
        for second in range(lowest, 3):
            if second != first:
                stencil.simplices[stencil.count] = simplex_along(grid, first, second)
                stencil.count += 1
    if grid.spacing[lowest] == grid.spacing[1] == grid.spacing[2]:
        stencil.count = 1
    for way in range(8):
        for k in range(1, 8 >> lowest):
            axes = k << lowest
            for axis in range(3):
                deltas[axis] = (axes >> axis & 1) * (1 - 2 * (way >> axis & 1))
            step = 0
            while memcmp(deltas, grid.moves.deltas[step], sizeof(deltas)):
                step += 1
            stencil.steps[way][axes], stencil.half_lengths[axes] = step, 0.5 * grid.moves.lengths[step]


cdef inline Simplex simplex_along(const Grid* grid, int first, int second) noexcept nogil:
    cdef double a = grid.spacing[first], bb = grid.spacing[second] ** 2, dd = grid.spacing[3 - first - second] ** 2
    return Simplex(1 << first, 1 << first | 1 << second, a, bb, dd, 1 / bb, 1 / dd, 1 / (bb + dd), 1 / (a * a + bb),
                   1 / sqrt(a * a + bb), 1 / sqrt(a * a + bb + dd))


cdef inline Lanes level_of(Lanes distance, Lanes its_cost, Lanes cost, double half_length) noexcept nogil:
    return plus(distance, times(all_of(half_length), minus(its_cost, cost)))


cdef inline Lanes arrival(const EikonalStencil* stencil, const Lanes* levels, Lanes cost, bint is_flat) noexcept nogil:
    """Return a cell's least distance by way of one octant. On a wall the result is infinite or NaN."""
    cdef const Simplex* simplex = stencil.simplices
    cdef Lanes best
    cdef int k
    if is_flat and stencil.count == 1:
        return across_triangle(simplex, lesser(levels[2], levels[4]), levels[6], cost)
    if is_flat:
        return lesser(across_triangle(simplex, levels[2], levels[6], cost),
                      across_triangle(simplex + 1, levels[4], levels[6], cost))
    if stencil.count == 1:
        return across_tetrahedron(simplex, lesser(levels[1], lesser(levels[2], levels[4])),
                                  lesser(levels[3], lesser(levels[5], levels[6])), levels[7], cost)
    best = across_tetrahedron(simplex, levels[simplex.side], levels[simplex.face], levels[7], cost)
    for k in range(1, stencil.count):
        simplex = &stencil.simplices[k]
        best = lesser(across_tetrahedron(simplex, levels[simplex.side], levels[simplex.face], levels[7], cost), best)
    return best


cdef inline Lanes across_triangle(const Simplex* simplex, Lanes side, Lanes face, Lanes cost) noexcept nogil:
    """Return the least distance across a triangle. `x` is the gradient along the second axis, over its spacing."""
    cdef Lanes x = greater(times(minus(side, face), all_of(simplex.per_bb)), all_of(0))
    x = lesser(x, times(cost, all_of(simplex.per_face)))
    cdef Lanes rise = times(x, all_of(simplex.bb))
    return plus(lesser(side, plus(face, rise)), along_first_axis(simplex, minus(times(cost, cost), times(x, rise))))


cdef inline Lanes across_tetrahedron(const Simplex* simplex, Lanes side, Lanes face, Lanes cube,
                                     Lanes cost) noexcept nogil:
    """Return the least distance across a tetrahedron.

    `x` and `y` are the gradients along the second and third axes, over their spacings. `y` may not pass `x`; where it
    would, both take their mean.
    """
    cdef Lanes huge = all_of(1e300), s = lesser(side, huge), f = lesser(face, huge), c = lesser(cube, huge)
    cdef Lanes mean = times(minus(s, c), all_of(simplex.per_bb_dd))
    cdef Lanes y = greater(lesser(times(minus(f, c), all_of(simplex.per_dd)), mean), all_of(0))
    y = lesser(y, times(cost, all_of(simplex.per_cube)))
    cdef Lanes last_rise = times(y, all_of(simplex.dd)), rest = minus(times(cost, cost), times(y, last_rise))
    cdef Lanes x = greater(greater(times(minus(s, f), all_of(simplex.per_bb)), mean), y)
    x = lesser(x, root(times(greater(rest, all_of(0)), all_of(simplex.per_aa_bb))))
    cdef Lanes rise = times(x, all_of(simplex.bb))
    return plus(lesser(side, plus(lesser(face, plus(cube, last_rise)), rise)),
                along_first_axis(simplex, minus(rest, times(x, rise))))


cdef inline Lanes along_first_axis(const Simplex* simplex, Lanes squared_gradient) noexcept nogil:
    return times(all_of(simplex.a), root(greater(all_of(0), squared_gradient)))
