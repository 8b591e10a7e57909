# The stencil of a continuous field where cells differ in size. It is that of eikonal.pxd, but each triangle takes its
# shape from the true lengths of its three sides, so it need have no right angle.

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint64_t, uint8_t

from mazefast._kernels.model cimport Grid, cost_or_one, opposite, step_length


cdef inline double arrival_on_uneven_cells(const Grid* grid, const uint8_t* steps, const double* distances,
                                           int64_t cell, uint64_t legal) noexcept nogil:
    """Return a cell's least distance by way of one quadrant, whose `steps` are listed as in an `EikonalStencil`."""
    cdef double cost = cost_or_one(&grid.costs, cell), least = INFINITY
    cdef double[8] levels, lengths
    cdef int64_t[8] neighbors
    cdef int axes, step
    for axes in range(2, 8, 2):
        step = opposite(steps[axes])
        neighbors[axes], levels[axes] = cell + grid.moves.offsets[step], INFINITY
        if legal >> step & 1:
            lengths[axes] = step_length(grid, cell, neighbors[axes], step)
            levels[axes] = (distances[neighbors[axes]]
                            + 0.5 * lengths[axes] * (cost_or_one(&grid.costs, neighbors[axes]) - cost))
            least = min(least, levels[axes] + cost * lengths[axes])
    for axes in range(2, 6, 2):
        if max(levels[axes], levels[6]) < INFINITY:
            least = min(least, through_far_side(
                levels[axes], levels[6], cost, lengths[axes], lengths[6],
                step_length(grid, neighbors[axes], neighbors[6], opposite(steps[6 - axes]))))
    return least


cdef inline double through_far_side(double side, double face, double cost, double to_side, double to_face,
                                    double between) noexcept nogil:
    """Return the least distance by a line that crosses a triangle's far side; or infinity, if a corner is better.

    `side` and `face` are the levels at its far corners. `foot` is how far the first lies along that side from the foot
    of the triangle's altitude.
    """
    cdef double slope = (side - face) / between
    cdef double foot = (to_face * to_face - to_side * to_side - between * between) / (2 * between)
    if not (abs(slope) < cost and abs(foot) < to_side):
        return INFINITY
    cdef double altitude = sqrt(to_side * to_side - foot * foot), rise = sqrt(cost * cost - slope * slope)
    if not foot * rise < slope * altitude < (foot + between) * rise:
        return INFINITY
    return side + slope * foot + altitude * rise
