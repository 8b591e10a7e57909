# Four tiles of a map, one in each lane, and the costs of the steps within them.
#
# Tiles overlap by one cell, so every step lies inside some tile. A "plane" has four numbers for each cell of a tile,
# and a "spot" is an index into it. Round the cells lies a halo, where distances are infinite and all else is noise.
# Each lane mirrors its tile so that the search runs forward along every axis; its "heading" has a bit for each axis
# that is mirrored.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t, uint8_t
from libc.string cimport memset

from mazefast._kernels.base cimport bit, fill, load_word, rarely, room_for, take_lowest
from mazefast._kernels.model cimport (BACKWARD, CONTINUOUS, ENTERED_CELL, FLOAT32, FLOAT64, INT32, MEAN_OF_CELLS,
                                      PER_STEP, UINT16, UINT8, UNIT, Cost, Costs, Grid, Place, Query, Scratch,
                                      block_at, has, is_uneven, row_start)
from mazefast._kernels.simd.lanes cimport (LANES, Lanes, all_of, gates_for, greater, in_reverse, lesser, load, plus,
                                           store, times, transpose, widened)


cdef enum:
    MAX_NEIGHBORS = 26
    NARROWEST = 8  # cells along a tile's side
    WIDEST = 16

cdef struct Lane:
    int64_t tile  # 0 if the lane is idle
    int heading
    Place corner  # its least cell

cdef struct TileArc:  # a step, as the cell that it leads to sees it
    int64_t back           # from that cell's spot to the spot that it leaves
    const double* sources  # the distances, shifted by that
    double length
    double* costs          # of a unit of length
    double* gates

cdef struct Batch:
    Lane lanes[LANES]
    int64_t sides[3]
    int64_t strides[3]    # of spots
    int64_t span, pitch   # from a plane's first spot to past its last; and from one plane to the next
    double* distances
    double* costs
    double* open_gates
    double* unused        # the first plane that has no use yet
    int cost_model
    bint has_walls
    bint needs_gates      # where it has walls; otherwise their infinite cost is enough
    bint is_backward
    bint is_uneven        # then the lengths of steps are multiplied into their planes of costs
    double floor          # the least that a unit of length is taken to cost
    TileArc arcs[MAX_NEIGHBORS + 2]  # by step


cdef inline int begin_batch(Batch* batch, const Grid* grid, const Query* query, int64_t side, double floor,
                            Scratch* scratch) except -1 nogil:
    cdef int64_t row = LANES * (side + 1), layer = row * (side + 1) if grid.ndim == 3 else 0
    cdef int64_t margin = layer + row + LANES
    cdef int k
    batch.sides[0], batch.sides[1], batch.sides[2] = side if grid.ndim == 3 else 1, side, side
    batch.strides[0], batch.strides[1], batch.strides[2] = layer, row, LANES
    batch.span = (side - 1) * margin + LANES
    batch.pitch = batch.span + 2 * margin
    batch.floor, batch.is_backward = floor, has(query, BACKWARD) and grid.costs.cost_model != UNIT
    cdef uint8_t* block = <uint8_t*>room_for(&scratch.tile_planes,
                                             8 * batch.pitch * (3 + 3 * grid.moves.count // 2) + 64)
    batch.unused = <double*>(block + (-<size_t>block & 63)) + margin
    batch.distances, batch.costs, batch.open_gates = new_plane(batch), new_plane(batch), new_plane(batch)
    batch.cost_model = grid.costs.cost_model
    if has(query, CONTINUOUS) and batch.cost_model != UNIT:  # its stencil reads the cells' own costs
        batch.cost_model = ENTERED_CELL
    batch.is_uneven = is_uneven(grid) and batch.cost_model != PER_STEP and not has(query, CONTINUOUS)
    if batch.is_uneven and batch.cost_model == UNIT:
        batch.cost_model = MEAN_OF_CELLS
    batch.needs_gates = (grid.moves.with_needs or batch.cost_model == PER_STEP
                         or (batch.cost_model == ENTERED_CELL and batch.is_backward))
    fill(batch.distances - margin, batch.pitch, INFINITY)
    fill(batch.costs - margin, batch.pitch, 1)  # some processors are slow to multiply what may be left there
    for k in range(grid.moves.real_count):
        plan_arc(batch, grid, grid.moves.real_steps[k])
    return 0


cdef inline double* new_plane(Batch* batch) noexcept nogil:
    batch.unused += batch.pitch
    return batch.unused - batch.pitch


cdef inline void plan_arc(Batch* batch, const Grid* grid, int step) noexcept nogil:
    """Set up the arc for a step. Opposite steps share planes where they can, so plan them in the table's order."""
    cdef const int32_t* deltas = grid.moves.deltas[step]
    cdef TileArc* arc = &batch.arcs[step]
    cdef int model = batch.cost_model
    arc.back = -(deltas[0] * batch.strides[0] + deltas[1] * batch.strides[1] + deltas[2] * LANES)
    arc.sources = batch.distances + arc.back
    arc.length, arc.gates = 1 if model == PER_STEP or batch.is_uneven else grid.moves.lengths[step], batch.open_gates
    if model == MEAN_OF_CELLS and step & 2:
        arc.costs = batch.arcs[step ^ 2].costs + arc.back
    elif model == MEAN_OF_CELLS or model == PER_STEP or batch.is_uneven:
        arc.costs = new_plane(batch)
        fill(arc.costs - (batch.pitch - batch.span) // 2, batch.pitch, 1)
        arc.costs += arc.back if model == PER_STEP and not batch.is_backward else 0
    else:
        arc.costs = batch.costs + arc.back * batch.is_backward
    if grid.moves.needs_any[step]:
        arc.gates = batch.arcs[step ^ 2].gates + arc.back if step & 2 else new_plane(batch)


cdef inline bint is_mirrored(const Lane* lane, int axis) noexcept nogil:
    return lane.heading >> axis & 1


cdef inline int64_t mirrored(const Batch* batch, const Lane* lane, int axis, int64_t place) noexcept nogil:
    """Convert an offset along the tile to an offset along the lane, or back. Sides are powers of two."""
    return place ^ ((batch.sides[axis] - 1) & -<int64_t>is_mirrored(lane, axis))


cdef inline int64_t stride_in(const Batch* batch, const Lane* lane, int axis) noexcept nogil:
    """Return the offset from a cell's spot to the spot of the next cell along one of the map's axes."""
    return -batch.strides[axis] if is_mirrored(lane, axis) else batch.strides[axis]


cdef inline int64_t spot_of(const Batch* batch, int lane, Place place) noexcept nogil:
    """Return the spot of the cell at `place`, or -1 if the lane's tile does not hold that cell."""
    cdef int64_t along, spot = lane
    cdef int axis
    for axis in range(3):
        along = place.at[axis] - batch.lanes[lane].corner.at[axis]
        if not 0 <= along < batch.sides[axis]:
            return -1
        spot += mirrored(batch, &batch.lanes[lane], axis, along) * batch.strides[axis]
    return spot


cdef inline double weight_at(const Batch* batch, int step, int64_t spot) noexcept nogil:
    cdef const TileArc* arc = &batch.arcs[step]
    return INFINITY if batch.has_walls and arc.gates[spot] > 0 else arc.length * arc.costs[spot]


cdef inline void load_batch(Batch* batch, const Grid* grid) noexcept nogil:
    """Load the costs and walls of the batch's tiles, and set all their distances to infinity."""
    cdef int k, step, model = grid.costs.cost_model
    if model == UNIT or model == PER_STEP:
        fill(batch.costs, batch.span, 1)
    else:
        gather(batch, grid, 0, batch.costs)
    if batch.floor:
        raise_to(batch, batch.costs, batch.floor)
    load_walls(batch, grid)
    for k in range(grid.moves.real_count):
        step = grid.moves.real_steps[k]
        load_costs(batch, grid, step)
        if batch.has_walls and grid.moves.needs_any[step] and not step & 2:
            load_gates(batch, grid, step)
    fill(batch.distances, batch.span, INFINITY)


cdef inline void raise_to(const Batch* batch, double* plane, double floor) noexcept nogil:
    cdef int64_t i
    for i in range(batch.span // LANES):
        store(plane + LANES * i, greater(load(plane + LANES * i), all_of(floor)))


cdef inline void load_costs(Batch* batch, const Grid* grid, int step) noexcept nogil:
    """Fill a step's own plane of costs, if it has one. The costs come out as `edge_cost` gives them."""
    cdef const double* costs = batch.costs
    cdef double* plane = batch.arcs[step].costs
    cdef int64_t i, back = batch.arcs[step].back
    if batch.cost_model == PER_STEP:
        plane -= 0 if batch.is_backward else back
        gather(batch, grid, (step ^ 2 if batch.is_backward else step) * grid.size, plane)
        raise_to(batch, plane, batch.floor * grid.moves.lengths[step])
    elif batch.is_uneven:
        if batch.cost_model == ENTERED_CELL or not step & 2:
            load_weights(batch, grid, step)
    elif batch.cost_model == MEAN_OF_CELLS and not step & 2:
        for i in range(batch.span // LANES):
            store(plane + LANES * i, times(all_of(0.5), plus(load(costs + LANES * i + back), load(costs + LANES * i))))


cdef inline void load_weights(const Batch* batch, const Grid* grid, int step) noexcept nogil:
    """Fill a step's plane with its whole costs, where cells are uneven. In degrees, a row needs only one vector."""
    cdef const double* costs = batch.costs
    cdef const double* others = costs + batch.arcs[step].back
    cdef const double* paid = others if batch.is_backward else costs
    cdef double* plane = batch.arcs[step].costs
    cdef int64_t row, col, spot, side = batch.sides[2]
    cdef bint is_mean = batch.cost_model == MEAN_OF_CELLS, is_by_row = grid.uneven.blocks[1] == 1
    cdef double[WIDEST][LANES] lengths
    cdef Lanes cost
    for row in range(side):
        for col in range(1 if is_by_row else side):
            read_lengths(batch, grid, step, row, col, lengths[col])
        spot = row * batch.strides[1]
        for col in range(side):
            cost = load(paid + spot)
            if is_mean:
                cost = times(all_of(0.5), plus(load(others + spot), load(costs + spot)))
            store(plane + spot, times(load(lengths[0 if is_by_row else col]), cost))
            spot += LANES


cdef inline void read_lengths(const Batch* batch, const Grid* grid, int step, int64_t row, int64_t col,
                              double* lengths) noexcept nogil:
    """Write, for each lane, the length of a step into the cell at (row, col) of its mirrored tile."""
    cdef const Lane* lane
    cdef int64_t down, across, keeper_row, keeper_col
    cdef int k
    for k in range(LANES):
        lane = &batch.lanes[k]
        down = -grid.moves.deltas[step][1] if is_mirrored(lane, 1) else grid.moves.deltas[step][1]
        across = -grid.moves.deltas[step][2] if is_mirrored(lane, 2) else grid.moves.deltas[step][2]
        keeper_row = lane.corner.at[1] + mirrored(batch, lane, 1, row)
        keeper_col = lane.corner.at[2] + mirrored(batch, lane, 2, col)
        if (down or across) > 0:
            keeper_row, keeper_col = keeper_row - down, keeper_col - across
        lengths[k] = grid.uneven.sides[4 * block_at(grid, keeper_row, keeper_col)
                                       + (0 if not down else 1 if not across else 2 if down == across else 3)]


cdef inline void load_gates(Batch* batch, const Grid* grid, int step) noexcept nogil:
    """Fill the gates of a diagonal step.

    The step is open if both its cells are, and if all or one (by the corner rule) of the shorter steps into the same
    cell are.
    """
    cdef const double* shorter[3]
    cdef const double* is_open = batch.open_gates
    cdef double* plane = batch.arcs[step].gates
    cdef uint64_t needs = grid.moves.needs_any[step]
    cdef bint needs_all = grid.moves.needs_all[step] != 0
    cdef int64_t i, spot, back = batch.arcs[step].back
    cdef Lanes a, b, c, gate
    cdef int other = 0
    for i in range(3):
        other = take_lowest(&needs) if needs else other
        shorter[i] = is_open + batch.arcs[other].back
        if grid.moves.needs_any[other]:
            shorter[i] = batch.arcs[other].gates
    for i in range(batch.span // LANES):
        spot = LANES * i
        a, b, c = load(shorter[0] + spot), load(shorter[1] + spot), load(shorter[2] + spot)
        gate = greater(a, greater(b, c)) if needs_all else lesser(a, lesser(b, c))
        store(plane + spot, greater(gate, greater(load(is_open + spot + back), load(is_open + spot))))


cdef inline void gather(const Batch* batch, const Grid* grid, int64_t shift, double* plane) noexcept nogil:
    cdef const Costs* costs = &grid.costs
    if costs.dtype == FLOAT32:
        gather_from(batch, grid, <const float*>costs.plane + shift, plane)
    elif costs.dtype == FLOAT64:
        gather_from(batch, grid, <const double*>costs.plane + shift, plane)
    elif costs.dtype == UINT8:
        gather_from(batch, grid, <const uint8_t*>costs.plane + shift, plane)
    elif costs.dtype == UINT16:
        gather_from(batch, grid, <const uint16_t*>costs.plane + shift, plane)
    elif costs.dtype == INT32:
        gather_from(batch, grid, <const int32_t*>costs.plane + shift, plane)
    else:
        gather_from(batch, grid, <const int64_t*>costs.plane + shift, plane)


cdef inline void gather_from(const Batch* batch, const Grid* grid, const Cost* costs, double* plane) noexcept nogil:
    """Copy the four tiles' costs into a plane. A cell beyond the map's edge is read as the last one before the edge."""
    cdef double[LANES][WIDEST * WIDEST] squares
    cdef int64_t layer, depth, row, col, side = batch.sides[2]
    cdef const Lane* lane
    cdef int k
    for layer in range(batch.sides[0]):
        for k in range(LANES):
            lane = &batch.lanes[k]
            depth = min(lane.corner.at[0] + mirrored(batch, lane, 0, layer), grid.shape[0] - 1)
            read_square(batch, grid, lane, costs + grid.costs.origin + depth * grid.costs.strides[0], squares[k])
        for row in range(side):
            for col in range(side >> 2):
                transpose(plane + layer * batch.strides[0] + row * batch.strides[1] + 4 * LANES * col, LANES,
                          squares[0] + row * side + 4 * col, WIDEST * WIDEST)


cdef inline void read_square(const Batch* batch, const Grid* grid, const Lane* lane, const Cost* layer,
                             double* out) noexcept nogil:
    """Read the costs of one layer of a tile into `out`, mirrored as its lane is."""
    cdef int64_t side = batch.sides[2], down = grid.costs.strides[1], row, col, flip = mirrored(batch, lane, 1, 0)
    cdef int64_t rows = grid.shape[1] - lane.corner.at[1], cols = grid.shape[2] - lane.corner.at[2]
    cdef const Cost* corner = layer + lane.corner.at[1] * down + lane.corner.at[2]
    cdef Lanes floor = all_of(grid.costs.floor), ceiling = all_of(grid.costs.ceiling)
    if rarely(min(rows, cols) < side):
        for row in range(side):
            for col in range(side):
                out[(row ^ flip) * side + mirrored(batch, lane, 2, col)] = <double>corner[
                    min(row, rows - 1) * down + min(col, cols - 1)]
        for col in range(side * side >> 2):
            store(out + 4 * col, clamped(load(out + 4 * col), floor, ceiling))
    elif is_mirrored(lane, 2):
        for col in range(side >> 2):
            for row in range(side):
                store(out + (row ^ flip) * side + side - 4 - 4 * col,
                      in_reverse(clamped(widened(corner + row * down + 4 * col), floor, ceiling)))
    else:
        for col in range(side >> 2):
            for row in range(side):
                store(out + (row ^ flip) * side + 4 * col,
                      clamped(widened(corner + row * down + 4 * col), floor, ceiling))


cdef inline Lanes clamped(Lanes costs, Lanes floor, Lanes ceiling) noexcept nogil:
    """Hold costs within their bounds. NaN becomes the floor."""
    return lesser(greater(costs, floor), ceiling)


cdef inline uint64_t every_fourth(uint64_t bits) noexcept nogil:
    """Spread out sixteen bits, so that bit i becomes bit 4i."""
    bits = (bits | bits << 24) & 0x000000FF000000FFULL
    bits = (bits | bits << 12) & 0x000F000F000F000FULL
    bits = (bits | bits << 6) & 0x0303030303030303ULL
    return (bits | bits << 3) & 0x1111111111111111ULL


cdef inline uint64_t reversed_bits(uint64_t bits) noexcept nogil:
    """Return sixteen bits in reverse order."""
    bits = (bits & 0x00FF) << 8 | bits >> 8
    bits = (bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F)
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333)
    return (bits & 0x5555) << 1 | (bits >> 1 & 0x5555)


cdef inline uint64_t read_walls(const Batch* batch, const Grid* grid, const Lane* lane, uint16_t* rows) noexcept nogil:
    """Write to `rows` a bit for each open cell of a tile, unmirrored. Return the columns that are wholly open."""
    cdef int64_t side = batch.sides[2], pitch = grid.bitmap.stride >> 3, layer, row, cell
    cdef int64_t on_map = min(side, grid.shape[1] - lane.corner.at[1])
    cdef uint64_t in_all = bit(min(side, grid.shape[2] - lane.corner.at[2])) - 1, columns = in_all
    cdef const uint8_t* bits
    if on_map < side or lane.corner.at[0] + batch.sides[0] > grid.shape[0]:
        memset(rows, 0, 2 * batch.sides[0] * side)
        in_all = 0
    for layer in range(min(batch.sides[0], grid.shape[0] - lane.corner.at[0])):
        cell = row_start(grid, lane.corner.at[0] + layer, lane.corner.at[1]) + lane.corner.at[2]
        bits = grid.bitmap.bits + (cell >> 3)
        for row in range(on_map):
            rows[layer * side + row] = columns & load_word(bits + row * pitch) >> (cell & 7)
            in_all &= rows[layer * side + row]
    return in_all


cdef inline void load_walls(Batch* batch, const Grid* grid) noexcept nogil:
    """Fill in the gates of open cells, and make walls cost infinity; unless there is no wall."""
    cdef uint16_t[LANES][64] rows
    cdef int64_t layer, row, _, side = batch.sides[2], spot
    cdef uint64_t in_all = bit(side) - 1, cells, are_open
    cdef double* costs = batch.costs
    cdef double* gates = batch.open_gates
    cdef const Lane* lane
    cdef Lanes gate
    cdef int k
    for k in range(LANES):
        in_all &= read_walls(batch, grid, &batch.lanes[k], rows[k])
    batch.has_walls = in_all != bit(side) - 1
    if not batch.has_walls:
        return
    for layer in range(batch.sides[0]):
        for row in range(side):
            are_open, spot = 0, layer * batch.strides[0] + row * batch.strides[1]
            for k in range(LANES):
                lane = &batch.lanes[k]
                cells = rows[k][mirrored(batch, lane, 0, layer) * side + mirrored(batch, lane, 1, row)]
                are_open |= every_fourth(reversed_bits(cells) >> (16 - side) if is_mirrored(lane, 2) else cells) << k
            for _ in range(side):
                gate = gates_for(<unsigned>are_open)
                store(gates + spot, gate)
                store(costs + spot, greater(load(costs + spot), gate))
                are_open, spot = are_open >> LANES, spot + LANES
