# A map filled from a caller's arrays without the GIL. It comes out as _core/map/build.py would make it, so that the
# same search runs and finds the same path; but with no Python in between, which for a small map is most of the time.

from cpython.buffer cimport PyBuffer_Release
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport ArrayView, bit, poll_interrupt, read_row, row_in, zeroed
from mazefast._kernels.model cimport (FLOAT32, FLOAT64, FOUR, INT32, INT64, MARGIN, SCAN, STRICT, UINT16, UINT8, UNIT,
                                      Grid, Moves, Route, Scratch, cells_from, copy_moves, describe, find_offsets,
                                      pack_row, release, release_route, row_start, size_for, size_of_cost, stride_for,
                                      transpose_bits, use_costs)
from mazefast._kernels.simd.interface cimport SimdKernels, fits_tiles, simd


cdef enum:
    MAX_COPIED_CELLS = 1 << 15

cdef struct Filling:
    ArrayView walls, costs  # either may be missing
    int cost_model
    double cheapest         # a lower cost is a wall, as NaN and infinity are; if negative, those fail the filling
    bint has_costly_walls   # some cells were closed by their costs
    bint may_drop_costs     # if they are all alike
    double unit             # the cost of every cell, if that was dropped; otherwise 1
    const Grid* full        # with all its moves
    const Grid* straight    # with four, for when the walls leave no room for a diagonal
    Grid grid
    uint8_t* columns
    double* line            # room for a row of numbers
    uint8_t* plane
    bint wants_checksum
    uint64_t checksum       # of the costs
    Scratch scratch
    Route route


cdef inline void begin_filling(Filling* filling, const Grid* full, const Grid* straight) noexcept nogil:
    memset(filling, 0, 2 * sizeof(ArrayView))
    filling.columns, filling.line, filling.plane, filling.wants_checksum, filling.checksum = NULL, NULL, NULL, False, 0
    filling.full, filling.straight = full, straight
    memcpy(&filling.grid, full, sizeof(Grid) - sizeof(Moves))
    copy_moves(&filling.grid.moves, &full.moves)
    memset(&filling.scratch, 0, sizeof(Scratch))
    memset(&filling.route, 0, sizeof(Route))


cdef inline void end_filling(Filling* filling) noexcept:
    free(filling.columns)
    free(filling.line)
    free(filling.plane)
    release(&filling.scratch)
    release_route(&filling.route)
    PyBuffer_Release(&filling.walls.buffer)
    PyBuffer_Release(&filling.costs.buffer)


cdef inline void lay_out(Grid* grid, const ArrayView* view, int64_t reach) noexcept nogil:
    """Set the grid's shape, strides and padding for an array, as _grid/layout.py does."""
    grid.shape[0], grid.shape[1], grid.shape[2] = view.layers if grid.ndim == 3 else 1, view.rows, view.cols
    grid.strides[1], grid.strides[2] = (view.cols + reach - 1 | 7) + 1, 1
    grid.strides[0] = (view.rows + reach) * grid.strides[1] if grid.ndim == 3 else 0
    cdef int64_t padding = reach * (grid.strides[0] + grid.strides[1])
    grid.origin, grid.bitmap.stride, grid.columns.stride = MARGIN + padding, grid.strides[1], stride_for(view.rows)
    grid.size = (view.layers * grid.strides[0] if grid.ndim == 3 else view.rows * grid.strides[1]) + 2 * padding
    grid.size += 3 * MARGIN
    find_offsets(grid)


cdef inline int fill_map(Filling* filling, int64_t number, uint8_t* bits) except -1 nogil:
    """Fill the grid from the map at index `number` of a stack.

    Return False if a wall is NaN or a cost is bad; the Python layer then says which.
    """
    cdef Grid* grid = &filling.grid
    cdef bint has_costs = filling.costs.buffer.buf != NULL
    cdef double[2] extremes = [INFINITY, 0]
    cdef const uint8_t* closed
    cdef uint8_t* packed
    cdef int64_t layer, row, cols = grid.shape[2]
    memset(bits, 0, grid.size >> 3)
    filling.has_costly_walls = False
    for layer in range(grid.shape[0]):
        for row in range(grid.shape[1]):
            closed = read_walls(filling, number + layer, row)
            if closed != NULL and has_costs:
                closed = check_costs(filling, number + layer, row, closed, extremes)
            if closed == NULL:
                return False
            packed = bits + (row_start(grid, layer, row) >> 3)
            if filling.walls.buffer.buf == NULL and not filling.has_costly_walls:
                memset(packed, 255, cols >> 3)
                packed[cols >> 3] = bit(cols & 7) - 1
            else:
                pack_row(closed, cols, packed)
            poll_interrupt(&filling.scratch.interrupts, 1 + (cols >> 4))
    grid.bitmap.bits, grid.columns.bits, filling.unit = bits, NULL, 1
    use_costs(grid, UNIT, FLOAT64, NULL, 1, 1)
    if filling.full.rule == STRICT:
        use_moves(grid, filling.full if has_open_square(grid) else filling.straight)
    if has_costs:
        take_costs(filling, number, extremes)
    if grid.rule > FOUR and grid.costs.cost_model == UNIT and grid.suits_jumps:
        grid.columns.bits = pack_columns(filling)
    describe(grid)
    if grid.costs.is_in_place and not fits_tiles(grid):
        copy_costs(filling, number)
    return True


cdef inline uint8_t* line_of_bytes(Filling* filling) except NULL nogil:
    """Return a spare row of bytes, allocated together with `filling.line`.

    Two more rows follow, the first all zeros.
    """
    if filling.line == NULL:
        filling.line = <double*>zeroed(11 * (filling.grid.shape[2] + 4))
    return <uint8_t*>(filling.line + filling.grid.shape[2] + 4)


cdef inline const uint8_t* read_walls(Filling* filling, int64_t layer, int64_t row) except? NULL nogil:
    """Return a row of walls as a byte for each cell, 0 where the cell is open; or NULL if the row holds a NaN."""
    cdef int64_t col, cols = filling.grid.shape[2]
    cdef bint has_nan = False
    if filling.walls.buffer.buf == NULL:
        return line_of_bytes(filling) + cols
    if filling.walls.buffer.itemsize == 1:
        return <const uint8_t*>row_in(&filling.walls, layer, row)
    cdef uint8_t* closed = line_of_bytes(filling)
    cdef double* numbers = filling.line
    read_row(&filling.walls, layer, row, numbers)
    for col in range(cols):
        closed[col], has_nan = numbers[col] != 0, has_nan | (numbers[col] != numbers[col])
    return NULL if has_nan else closed


cdef inline const uint8_t* check_costs(Filling* filling, int64_t layer, int64_t row, const uint8_t* walls,
                                       double* extremes) except? NULL nogil:
    """Widen `extremes` by a row of costs. Return `walls` plus the cells that costs close, or NULL for a bad cost."""
    cdef const SimdKernels* kernels = simd(&filling.grid)
    cdef double[2] in_row
    kernels.range_of_row(&filling.costs, layer, row, in_row)
    if filling.wants_checksum:
        filling.checksum = kernels.checksum(<const uint8_t*>row_in(&filling.costs, layer, row),
                                            filling.costs.cols * filling.costs.buffer.itemsize, filling.checksum)
    if max(filling.cheapest, 0) <= in_row[0] and in_row[1] < 1e290:
        extremes[0], extremes[1] = min(extremes[0], in_row[0]), max(extremes[1], in_row[1])
        return walls
    if filling.cheapest < 0 and not (0 <= in_row[0] and in_row[1] == INFINITY and filling.costs.buffer.itemsize == 4):
        if has_bad_cost(filling, layer, row):
            return NULL
    filling.has_costly_walls = True
    return with_costly_walls(filling, layer, row, walls, extremes)


cdef inline int has_bad_cost(Filling* filling, int64_t layer, int64_t row) except -1 nogil:
    cdef bint is_bad = False
    cdef int64_t col
    line_of_bytes(filling)
    cdef double* costs = filling.line
    read_row(&filling.costs, layer, row, costs)
    for col in range(filling.costs.cols):
        is_bad |= not (((0 <= costs[col]) & (costs[col] < 1e290)) | (costs[col] == INFINITY))
    return is_bad


cdef inline const uint8_t* with_costly_walls(Filling* filling, int64_t layer, int64_t row, const uint8_t* walls,
                                             double* extremes) except NULL nogil:
    """Return a row's walls plus the cells that their costs close. Only the open cells widen `extremes`."""
    cdef const ArrayView* view = &filling.costs
    cdef uint8_t* closed = line_of_bytes(filling) + 2 * view.cols
    cdef const void* costs = row_in(view, layer, row)
    if view.kind != b"f":
        read_row(view, layer, row, filling.line)
        costs = filling.line
    simd(&filling.grid).mark_walls(costs, view.kind == b"f" and view.buffer.itemsize == 4, view.cols,
                                   max(filling.cheapest, 0), walls, closed, extremes)
    return closed


cdef inline int take_costs(Filling* filling, int64_t number, double* extremes) except -1 nogil:
    """Give the grid its costs and their bounds, or drop the costs if they are all alike and may be dropped.

    Walls often hold a 0 or a huge number that no path pays. Then only the open cells bound the costs.
    """
    cdef Grid* grid = &filling.grid
    cdef const ArrayView* view = &filling.costs
    cdef int64_t layer, row, size = view.buffer.itemsize
    if filling.walls.buffer.buf != NULL and (filling.has_costly_walls or not 0 < extremes[1] <= 256 * extremes[0]):
        extremes[0], extremes[1] = INFINITY, 0
        for layer in range(number, number + grid.shape[0]):
            for row in range(grid.shape[1]):
                with_costly_walls(filling, layer, row, read_walls(filling, layer, row), extremes)
                poll_interrupt(&filling.scratch.interrupts, 1 + (grid.shape[2] >> 4))
    if extremes[0] == INFINITY:  # no cell is open
        extremes[0] = extremes[1] = 1
    if filling.may_drop_costs and extremes[0] == extremes[1] and extremes[0] > 0:
        filling.unit = extremes[0]
        return 0
    use_costs(grid, filling.cost_model, type_in(view), row_in(view, number, 0), extremes[0], extremes[1])
    grid.costs.floor, grid.costs.ceiling = extremes[0], extremes[1]
    grid.costs.is_in_place, grid.costs.origin = True, 0
    grid.costs.strides[0] = view.buffer.strides[0] // size
    grid.costs.strides[1] = view.buffer.strides[view.buffer.ndim - 2] // size
    if grid.costs.dtype < 0 or grid.size <= MAX_COPIED_CELLS:
        copy_costs(filling, number)
    return 0


cdef inline int type_in(const ArrayView* view) noexcept nogil:
    """Return the dtype code for reading the costs in place, or -1 if they must be copied. No cost may be negative."""
    cdef int64_t size = view.buffer.itemsize
    if view.kind == b"f":
        return FLOAT32 if size == 4 else FLOAT64
    return UINT8 if size == 1 else UINT16 if size == 2 else -1 if view.kind == b"u" else INT32 if size == 4 else INT64


cdef inline int copy_costs(Filling* filling, int64_t number) except -1 nogil:
    """Copy the costs into a plane that is laid out as the map is, which a search by cells reads faster."""
    cdef Grid* grid = &filling.grid
    cdef int dtype = FLOAT64 if grid.costs.dtype < 0 else grid.costs.dtype
    cdef int64_t layer, row, size = size_of_cost(dtype)
    cdef uint8_t* out
    if filling.plane == NULL:
        filling.plane = <uint8_t*>zeroed(grid.size * size)
    for layer in range(grid.shape[0]):
        for row in range(grid.shape[1]):
            out = filling.plane + row_start(grid, layer, row) * size
            if grid.costs.dtype < 0:
                read_row(&filling.costs, number + layer, row, <double*>out)
            else:
                memcpy(out, row_in(&filling.costs, number + layer, row), grid.shape[2] * size)
            poll_interrupt(&filling.scratch.interrupts, 1 + (grid.shape[2] >> 4))
    use_costs(grid, filling.cost_model, dtype, filling.plane, grid.costs.least, grid.costs.greatest)
    grid.costs.floor, grid.costs.ceiling = grid.costs.least, grid.costs.greatest  # the copy was made after the check
    return 0


cdef inline void use_moves(Grid* grid, const Grid* source) noexcept nogil:
    if grid.rule != source.rule:
        grid.rule, grid.isotropic, grid.suits_jumps = source.rule, source.isotropic, source.suits_jumps
        copy_moves(&grid.moves, &source.moves)
        find_offsets(grid)


cdef inline bint has_open_square(const Grid* grid) noexcept nogil:
    cdef int64_t cell = grid.origin
    cdef uint64_t tall
    while cell < grid.origin + grid.shape[1] * grid.strides[1]:
        tall = cells_from(grid.bitmap, cell, 0) & cells_from(grid.bitmap, cell, 1)
        if tall & tall >> 1:
            return True
        cell += SCAN
    return False


cdef inline const uint8_t* pack_columns(Filling* filling) except NULL nogil:
    cdef const Grid* grid = &filling.grid
    if filling.columns == NULL:
        filling.columns = <uint8_t*>zeroed(size_for(grid.shape[2], grid.shape[1]) >> 3)
    transpose_bits(grid.bitmap.bits + (grid.origin >> 3), grid.bitmap.stride >> 3, grid.shape[1],
                   filling.columns + ((MARGIN + grid.columns.stride) >> 3), grid.columns.stride >> 3, grid.shape[2])
    return filling.columns
