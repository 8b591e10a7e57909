# A blank map, filled from plain arrays without the GIL. It comes out as _core/build.py would make it, so that the same
# search runs and finds the same path; but with no Python between maps, which for a small one is most of the time.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from mazefast._kernels.bitmap cimport cells_from, pack_row
from mazefast._kernels.costs cimport FLOAT64, UNIT, Costs, copy_costs
from mazefast._kernels.grid cimport FOUR, STRICT, Grid
from mazefast._kernels.memory cimport zeroed
from mazefast._kernels.route cimport Route, release_route
from mazefast._kernels.sample cimport sample_map
from mazefast._kernels.scratch cimport Scratch, release
from mazefast._kernels.square.steps cimport MARGIN, size_for, stride_for


cdef struct Source:        # arrays in C order
    const uint8_t* walls   # may be NULL if there are costs
    Costs costs            # its `plane` is NULL if there are none
    double cheapest        # a lower cost is a wall, as NaN and infinity are
    bint may_drop_costs    # if they are all alike

cdef struct Filling:
    Grid full, straight    # with all its moves; and with four, for when the walls leave no room for a diagonal
    Grid* grid             # the one in use
    uint8_t* bits
    uint8_t* columns
    uint8_t* closed        # a byte for each cell
    double* plane
    double unit            # the cost of every cell, if that was dropped; otherwise 1
    Scratch scratch
    Route route


cdef inline void begin_filling(Filling* filling, const Grid* full, const Grid* straight) noexcept nogil:
    filling.full = full[0]
    if full.rule == STRICT:
        filling.straight = straight[0]
    filling.bits = filling.columns = filling.closed = NULL
    filling.plane = NULL
    memset(&filling.scratch, 0, sizeof(Scratch))
    memset(&filling.route, 0, sizeof(Route))


cdef inline void end_filling(Filling* filling) noexcept nogil:
    free(filling.bits)
    free(filling.columns)
    free(filling.closed)
    free(filling.plane)
    release(&filling.scratch)
    release_route(&filling.route)


cdef inline int64_t cells_in(const Grid* grid) noexcept nogil:
    return grid.shape[0] * grid.shape[1] * grid.shape[2]


cdef inline int64_t start_of_line(const Grid* grid, int64_t line) noexcept nogil:
    """Lines are the rows of every layer in turn."""
    if grid.ndim == 2:
        return grid.origin + line * grid.strides[1]
    return grid.origin + line // grid.shape[1] * grid.strides[0] + line % grid.shape[1] * grid.strides[1]


cdef inline void pack_walls(const Grid* grid, const uint8_t* walls, uint8_t* bits) noexcept nogil:
    cdef int64_t line
    for line in range(grid.shape[0] * grid.shape[1]):
        pack_row(walls + line * grid.shape[2], grid.shape[2], bits + (start_of_line(grid, line) >> 3))


cdef inline int fill(Filling* filling, const Source* source, int64_t number) except -1 nogil:
    """With the map at this place in the source's stack."""
    cdef Grid* grid = &filling.full
    cdef const uint8_t* walls = source.walls + number * cells_in(grid) if source.walls != NULL else NULL
    cdef Costs costs = Costs(UNIT, FLOAT64, NULL, 1, 1)
    if filling.bits == NULL:
        filling.bits = <uint8_t*>zeroed(grid.size >> 3)
    filling.unit = 1
    if source.costs.plane != NULL:
        read_costs(filling, source, walls, number * cells_in(grid), &costs)
        walls = filling.closed
    pack_walls(grid, walls, filling.bits)
    grid.bitmap.bits = filling.bits
    if grid.rule == STRICT and not has_open_square(grid):
        grid = &filling.straight
    grid.bitmap.bits, grid.costs, grid.columns.bits = filling.bits, costs, NULL
    if grid.rule > FOUR and costs.pricing == UNIT and grid.isotropic:
        grid.columns.bits = pack_columns(filling, walls)
    grid.sample, filling.grid = sample_map(grid), grid
    return 0


cdef inline int read_costs(Filling* filling, const Source* source, const uint8_t* walls, int64_t first,
                           Costs* costs) except -1 nogil:
    cdef const Grid* grid = &filling.full
    cdef int64_t line, col, cell, cols = grid.shape[2]
    cdef double least = INFINITY, greatest = 0, least_paid = INFINITY, greatest_paid = -1, cost
    cdef double* row
    if filling.plane == NULL:
        filling.plane = <double*>zeroed(grid.size * sizeof(double))
        filling.closed = <uint8_t*>zeroed(cells_in(grid))
    for line in range(grid.shape[0] * grid.shape[1]):
        row = filling.plane + start_of_line(grid, line)
        copy_costs(&source.costs, first + line * cols, cols, row)
        for col in range(cols):
            cell = line * cols + col
            cost = row[col] = row[col] if row[col] >= source.cheapest else INFINITY
            least, greatest = min(least, cost), max(greatest, cost)
            filling.closed[cell] = cost == INFINITY or (walls != NULL and walls[cell] != 0)
            if not filling.closed[cell]:
                least_paid, greatest_paid = min(least_paid, cost), max(greatest_paid, cost)
    if not 0 < greatest <= 256 * least < INFINITY:
        least, greatest = (least_paid if greatest_paid >= 0 else 1), (greatest_paid if greatest_paid >= 0 else 1)
    if source.may_drop_costs and least == greatest and least > 0:
        filling.unit = least
    else:
        costs[0] = Costs(source.costs.pricing, FLOAT64, filling.plane, least, greatest)
    return 0


cdef inline bint has_open_square(const Grid* grid) noexcept nogil:
    cdef int64_t cell = grid.origin
    cdef uint64_t tall
    while cell < grid.origin + grid.shape[1] * grid.strides[1]:
        tall = cells_from(grid.bitmap, cell, 0) & cells_from(grid.bitmap, cell, 1)
        if tall & tall >> 1:
            return True
        cell += 56
    return False


cdef inline const uint8_t* pack_columns(Filling* filling, const uint8_t* walls) except NULL nogil:
    cdef int64_t rows = filling.full.shape[1], cols = filling.full.shape[2], row, col
    cdef int64_t size = size_for(cols, rows) >> 3
    if filling.columns == NULL:
        filling.columns = <uint8_t*>zeroed(size + rows)
    cdef uint8_t* line = filling.columns + size
    for col in range(cols):
        for row in range(rows):
            line[row] = walls[row * cols + col]
        pack_row(line, rows, filling.columns + ((MARGIN + (col + 1) * stride_for(rows)) >> 3))
    return filling.columns
