# A fixed sample of the map, which tells corridors from clutter from open ground.

from libc.stdint cimport int64_t, uint64_t

from mazefast._kernels.bitmap cimport cells_from, is_open
from mazefast._kernels.grid cimport UNIT, Grid, Place, Sample, cell_at_place, cost_at
from mazefast._kernels.portable cimport count_bits
from mazefast._kernels.square.steps cimport scan_mask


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
    cdef int64_t opened = 0, roomy = 0, corners = 0, cell
    cdef uint64_t state = 0, a, b, c, d
    cdef double total = 0
    cdef int _
    if grid.costs.pricing == UNIT and grid.size <= TINY:
        return Sample(corridors=True, cluttered=True, mean_cost=1)
    for _ in range(SAMPLES):
        cell = random_cell(grid, &state)
        if grid.costs.pricing != UNIT:
            if is_open(grid.bitmap, cell):
                opened += 1
                total += cost_at(&grid.costs, cell)
            continue
        a, b = cells_from(grid.bitmap, cell, 0) & scan_mask(), cells_from(grid.bitmap, cell + 1, 0) & scan_mask()  # a b
        c, d = cells_from(grid.bitmap, cell, 1) & scan_mask(), cells_from(grid.bitmap, cell + 1, 1) & scan_mask()  # c d
        opened += count_bits(a)
        roomy += count_bits(a & b & c & d)
        corners += count_bits((a & b & (c ^ d)) | (c & d & (a ^ b)))
    return Sample(corridors=16 * roomy < opened, cluttered=50 * corners >= opened, mean_cost=total / max(opened, 1))
