# A fixed sample of the map, which tells corridors from clutter and from open space.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t

from mazefast._kernels.base cimport count_bits
from mazefast._kernels.model.bitmap cimport SCAN, cells_from, scan_mask
from mazefast._kernels.model.costs cimport PER_STEP, UNIT
from mazefast._kernels.model.features cimport (CELL_COSTS, DIAGONALS, EDGE_COSTS, GENERAL_ONLY, OBLONG_CELLS,
                                               OTHER_DIAGONALS, OTHER_MOVES, SEAMS, UNEVEN_CELLS, VOLUME)
from mazefast._kernels.model.grid cimport FOUR, NOT_SQUARE, Grid, Place, Sample, cell_at_place, cost_of, is_uneven


cdef enum:
    SAMPLES = 256
    TINY = 4096  # cells, with padding: here any search is over before a sample would be taken


cdef inline int64_t random_cell(const Grid* grid, uint64_t* state) noexcept nogil:
    cdef Place place
    cdef int axis
    for axis in range(3):
        state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
        place.at[axis] = (state[0] >> 32) * grid.shape[axis] >> 32
    return cell_at_place(grid, place)


cdef inline Sample sample_map(const Grid* grid) noexcept nogil:
    cdef int64_t opened = 0, roomy = 0, corners = 0, costed = 0, cell
    cdef uint64_t state = 0, a, b, c, d
    cdef double total = 0
    cdef int _
    if grid.size <= TINY:
        return Sample(corridors=True, cluttered=True, open_share=1, corner_share=0, mean_cost=grid.costs.greatest)
    for _ in range(SAMPLES):
        cell = random_cell(grid, &state)
        a, b = cells_from(grid.bitmap, cell, 0) & scan_mask(), cells_from(grid.bitmap, cell + 1, 0) & scan_mask()  # a b
        c, d = cells_from(grid.bitmap, cell, 1) & scan_mask(), cells_from(grid.bitmap, cell + 1, 1) & scan_mask()  # c d
        opened += count_bits(a)
        roomy += count_bits(a & b & c & d)
        corners += count_bits((a & b & (c ^ d)) | (c & d & (a ^ b)))
        if grid.costs.cost_model != UNIT and a & b & 1 and cost_of(grid, cell) < INFINITY:
            costed, total = costed + 1, total + cost_of(grid, cell)
    return Sample(corridors=16 * roomy < opened, cluttered=50 * corners >= opened,
                  open_share=<float>opened / (SAMPLES * SCAN), corner_share=<float>corners / (opened + 1),
                  mean_cost=total / costed if costed else grid.costs.least)


cdef inline void describe(Grid* grid) noexcept nogil:
    """Set the features and the sample that dispatch reads. The rest of the grid must be filled in first."""
    cdef int model = grid.costs.cost_model, rule = grid.moves.diagonal_rule
    grid.features &= GENERAL_ONLY
    grid.features |= OTHER_MOVES if rule == NOT_SQUARE else DIAGONALS if rule != FOUR else 0
    grid.features |= (VOLUME if grid.ndim == 3 else 0) | (UNEVEN_CELLS if is_uneven(grid) else 0)
    grid.features |= EDGE_COSTS if model == PER_STEP else CELL_COSTS if model != UNIT else 0
    grid.features |= 0 if grid.isotropic else OTHER_DIAGONALS if grid.suits_jumps else OBLONG_CELLS
    grid.features |= 0 if grid.irregular.bits == NULL else SEAMS
    grid.sample = sample_map(grid)
