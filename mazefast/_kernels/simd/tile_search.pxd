# Cheapest paths and fields by tiles: Dijkstra's algorithm, or A*, whose queue holds tiles and not cells. The first four
# are solved together (sweep.pxd), and the neighbor behind each face that gained is queued by the least of its new keys.
# A tile may be solved several times. The distances are those that Dijkstra's algorithm gives, to within rounding.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcmp

from mazefast._kernels.base cimport (Heap, append_byte, bit, heap_least, heap_pop, heap_push, lowest_bit,
                                     poll_interrupt, take_lowest)
from mazefast._kernels.general cimport dial
from mazefast._kernels.general.early_exit cimport should_stop
from mazefast._kernels.general.heuristic cimport Heuristic, heuristic_cost, init_heuristic
from mazefast._kernels.general.landmarks cimport GoalDistances, init_goal_distances, landmark_bound, landmarks_help
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.model cimport (BACKWARD, CONTINUOUS, ENTERED_CELL, GOAL_SIDE, HEURISTIC, MEAN_OF_CELLS, PER_STEP,
                                      START_SIDE, Grid, Moves, Place, Query, Route, Scratch, cell_at_place, end_place,
                                      has, is_uneven, opposite, place_after, reverse_steps, size_of_cost, squared_gap,
                                      start_distance)
from mazefast._kernels.simd cimport eikonal_sweep, row_sweep
from mazefast._kernels.simd.batch cimport NARROWEST, WIDEST, Batch, Lane, begin_batch, load_batch, spot_of, weight_at
from mazefast._kernels.simd.eikonal cimport EikonalStencil, plan_stencil
from mazefast._kernels.simd.faces cimport (Face, TileRecord, Tiling, begin_tiling, corner_of, end_tiling, face_of,
                                           file_ends, kept_for, load_faces, own_record, record_of, store_face,
                                           tile_holding, write_field)
from mazefast._kernels.simd.interface cimport FOUND, GAVE_UP, NOT_FOUND
from mazefast._kernels.simd.lanes cimport LANES
from mazefast._kernels.simd.sweep cimport MAX_PREFETCHED, Prefetch, Sweeps, plan_sweeps, solve_batch


cdef enum:
    FEW_TARGETS = 2
    NEAR = 16             # cells between the ends, below which small tiles waste less
    WARM_UP = 1 << 17     # work, before which the search does not judge its progress

cdef struct TileSearch:
    const Grid* grid
    const Query* query
    Scratch* scratch
    Tiling tiling
    Batch batch
    Sweeps sweeps
    EikonalStencil stencil
    Heuristic heuristic
    GoalDistances to_goal
    bint by_distance, by_landmarks
    double margin         # a distance counts as lower only if it is lower by this factor
    double* distances     # a field's, or NULL
    double best           # the distance of the nearest goal so far
    Place goal


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    """Find a path or a field by tiles, and return FOUND, NOT_FOUND or GAVE_UP.

    Where steps are free, the distances do not show the way back. Then a second search charges a tiny cost for them.
    """
    cdef TileSearch tiles
    cdef double floor = 0
    cdef int outcome
    route.accelerator = "tiles"
    tiles.grid, tiles.query, tiles.scratch, tiles.distances = grid, query, scratch, route.distances
    init_bounds(&tiles)
    while True:
        begin(&tiles, floor)
        outcome = spread(&tiles)
        if outcome == FOUND and not walk_back(&tiles, route):
            floor, outcome = max(tiles.best * 2.0 ** -50 / grid.moves.shortest, 2 * floor, 1e-307), -1
        if outcome == NOT_FOUND and route.distances != NULL:
            write_unreached(&tiles)
        end_tiling(&tiles.tiling, scratch)
        if outcome >= 0:
            return straighten(grid, query, scratch, route) if outcome == FOUND else outcome


cdef inline int begin(TileSearch* tiles, double floor) except -1 nogil:
    """Set up the tiles, the batch and the sweeps for a search.

    Equally cheap ways differ in their rounding, and chasing that would double the sweeps. So there is a margin, unless
    a floor or tiny costs need every bit, or distances may be negative.
    """
    cdef const Grid* grid = tiles.grid
    cdef const Query* query = tiles.query
    cdef bint is_exact = floor or query.lowest < 0 or grid.costs.greatest < 1e-280
    cdef int64_t side = WIDEST
    if grid.ndim == 3 or (query.goals.count and max(grid.shape[1], grid.shape[2]) > WIDEST and squared_gap(
            end_place(grid, query.starts, 0), end_place(grid, query.goals, 0)) < NEAR * NEAR):
        side = NARROWEST
    tiles.margin, tiles.best = 1 if is_exact else 1 + 2.0 ** -49, INFINITY
    begin_tiling(&tiles.tiling, grid, side, tiles.scratch)
    begin_batch(&tiles.batch, grid, query, side, floor, tiles.scratch)
    plan_sweeps(&tiles.sweeps, &tiles.batch, grid, is_exact)
    if has(query, CONTINUOUS):
        plan_stencil(&tiles.stencil, grid)
        tiles.margin = 1 + 2.0 ** -40
    file_ends(&tiles.tiling, grid, query.goals, GOAL_SIDE, tiles.scratch)
    return file_ends(&tiles.tiling, grid, query.starts, START_SIDE, tiles.scratch)


cdef inline void init_bounds(TileSearch* tiles) noexcept nogil:
    """Choose and set up the lower bounds that guide A*.

    Beside landmarks, the distance to the goal is worth its time only where most cells cost nearly the least.
    """
    cdef const Grid* grid = tiles.grid
    cdef bint is_astar = has(tiles.query, HEURISTIC)
    tiles.by_landmarks = is_astar and not has(tiles.query, BACKWARD) and landmarks_help(grid, tiles.query)
    tiles.by_distance = is_astar and (not tiles.by_landmarks or grid.sample.mean_cost < 1.5 * grid.costs.least)
    if tiles.by_distance:
        init_heuristic(&tiles.heuristic, grid, tiles.query)
    if tiles.by_landmarks:
        init_goal_distances(&tiles.to_goal, grid, tiles.query.goals)


cdef inline double h_value(const TileSearch* tiles, Place place) noexcept nogil:
    cdef const Grid* grid = tiles.grid
    return max(heuristic_cost(grid, &tiles.heuristic, place) if tiles.by_distance else 0,
               landmark_bound(&tiles.to_goal, grid, cell_at_place(grid, place)) if tiles.by_landmarks else 0)


cdef inline int spread(TileSearch* tiles) except -1 nogil:
    """Solve queued tiles, and return True if a goal is reached; or GAVE_UP, if a search by cells would be quicker."""
    cdef const Grid* grid = tiles.grid
    cdef const Query* query = tiles.query
    cdef int64_t i, work, spent = 0, allowed = WARM_UP, per_tile = work_by_cells(tiles)
    cdef Place start
    cdef int count, lane
    for i in range(query.starts.count):
        start = end_place(grid, query.starts, i)
        queue_tile(tiles, tile_holding(&tiles.tiling, start),
                   start_distance(query, i) - query.lowest + h_value(tiles, start), 0, 0)
    while True:
        count = take_tiles(tiles)
        if not count:
            return tiles.best < INFINITY
        look_ahead(tiles, count)
        work = solve(tiles, count)
        for lane in range(count):
            allowed += per_tile * finish_tile(tiles, lane)
        spent += work
        if should_stop(grid, query, tiles.scratch, work):
            return False
        if spent > allowed:
            return GAVE_UP


cdef inline int64_t work_by_cells(const TileSearch* tiles) noexcept nogil:
    """Return a little more than the work that a tile's cells would take Dial's buckets, or else a heap."""
    cdef int64_t per_cell = 24 + 2 * tiles.grid.moves.real_count
    cdef bint by_buckets = dial.applies(tiles.grid, tiles.query)
    return tiles.tiling.face_size * tiles.tiling.span * per_cell * (12 if has(tiles.query, CONTINUOUS) else 1
                                                                    if by_buckets else 3)


cdef inline int queue_tile(TileSearch* tiles, int64_t tile, double key, int heading, int64_t parent) except -1 nogil:
    cdef TileRecord* record = own_record(&tiles.tiling, tile, tiles.scratch)
    if key < record.key:
        record.key, record.heading, record.parent = key, heading, record.parent if record.visits else parent
        heap_push(&tiles.scratch.heaps[0], key, tile)
    return 0


cdef inline int take_tiles(TileSearch* tiles) noexcept nogil:
    """Fill the lanes from the queue. Returns how many are filled.

    Landmarks keep the front narrow, so with them a tile whose key is far behind the first is seldom needed.
    """
    cdef Heap* heap = &tiles.scratch.heaps[0]
    cdef double key, bound = tiles.best
    cdef int64_t tile
    cdef int count = 0
    while count < LANES and heap_least(heap) < bound:
        key = heap_least(heap)
        tile = heap_pop(heap)
        if record_of(&tiles.tiling, tile).key == key:
            record_of(&tiles.tiling, tile).key = INFINITY
            tiles.batch.lanes[count].tile, count = tile, count + 1
            if count == 1 and tiles.by_landmarks:
                bound = min(bound, key + 0.25 * tiles.tiling.span * tiles.grid.sample.mean_cost)
    return count


cdef inline void look_ahead(TileSearch* tiles, int count) noexcept nogil:
    """While the lanes are swept, fetch the costs of the next tiles in the queue, and the lanes' part of a field."""
    cdef const Grid* grid = tiles.grid
    cdef const Heap* heap = &tiles.scratch.heaps[0]
    cdef TileRecord* record
    cdef int64_t i
    if grid.costs.cost_model == ENTERED_CELL or grid.costs.cost_model == MEAN_OF_CELLS:
        for i in range(min(heap.size, MAX_PREFETCHED)):
            record = record_of(&tiles.tiling, heap.items[i + 1].value)
            if not record.is_prefetched:
                record.is_prefetched = True
                add_prefetch(tiles, 0, heap.items[i + 1].value, grid.costs.plane, size_of_cost(grid.costs.dtype),
                             grid.costs.origin, &grid.costs.strides[0])
    if tiles.distances != NULL:
        for i in range(count):
            add_prefetch(tiles, 1, tiles.batch.lanes[i].tile, tiles.distances, 8, grid.origin, &grid.strides[0])


cdef inline void add_prefetch(TileSearch* tiles, int turn, int64_t tile, const void* array, int64_t size,
                              int64_t origin, const int64_t* strides) noexcept nogil:
    cdef Prefetch* soon = &tiles.sweeps.prefetches[turn]
    cdef Place corner = corner_of(&tiles.tiling, tile)
    origin += corner.at[0] * strides[0] + corner.at[1] * strides[1] + corner.at[2]
    soon.corners[soon.count], soon.count = <const char*>array + size * origin, soon.count + 1
    soon.layer_bytes, soon.row_bytes, soon.width = size * strides[0], size * strides[1], size * tiles.batch.sides[2]


cdef inline int64_t solve(TileSearch* tiles, int count) noexcept nogil:
    """Solve the tiles in the first `count` lanes, and return the work in units of about a nanosecond."""
    cdef const Grid* grid = tiles.grid
    cdef Batch* batch = &tiles.batch
    cdef Lane* view
    cdef int64_t start, spot
    cdef int lane
    for lane in range(LANES):
        view = &batch.lanes[lane]
        if lane < count:
            view.corner = corner_of(&tiles.tiling, view.tile)
            view.heading = 0 if grid.costs.cost_model == PER_STEP else record_of(&tiles.tiling, view.tile).heading
        else:
            view[0] = Lane(0, batch.lanes[0].heading, batch.lanes[0].corner)
    load_batch(batch, grid)
    for lane in range(count):
        load_faces(&tiles.tiling, batch, lane)
        start = record_of(&tiles.tiling, batch.lanes[lane].tile).last_end[START_SIDE]
        while start:
            spot = spot_of(batch, lane, end_place(grid, tiles.query.starts, start - 1))
            batch.distances[spot] = min(batch.distances[spot], start_distance(tiles.query, start - 1))
            start = tiles.scratch.end_chains[START_SIDE].data[start - 1]
    cdef int sweeps
    if not has(tiles.query, CONTINUOUS):
        sweeps = solve_batch(batch, &tiles.sweeps)
    elif is_uneven(grid):
        sweeps = row_sweep.solve_batch(batch, &tiles.sweeps, &tiles.stencil, grid)
    else:
        sweeps = eikonal_sweep.solve_batch(batch, &tiles.sweeps, &tiles.stencil)
    return tiles.tiling.face_size * batch.sides[2] * (24 + sweeps * (4 + grid.moves.real_count // 2)) // 6


cdef inline int finish_tile(TileSearch* tiles, int lane) except -1 nogil:
    """Keep what a lane has found. Return True if this was the first visit to its tile."""
    cdef const Lane* view = &tiles.batch.lanes[lane]
    cdef TileRecord* record = record_of(&tiles.tiling, view.tile)
    cdef int64_t goal = record.last_end[GOAL_SIDE]
    cdef Place place
    cdef int axis
    record.visits, record.is_prefetched = record.visits + 1, False
    while goal:
        place = end_place(tiles.grid, tiles.query.goals, goal - 1)
        goal = tiles.scratch.end_chains[GOAL_SIDE].data[goal - 1]
        if tiles.batch.distances[spot_of(&tiles.batch, lane, place)] < tiles.best:
            tiles.best, tiles.goal = tiles.batch.distances[spot_of(&tiles.batch, lane, place)], place
    if tiles.distances != NULL:
        write_field(&tiles.tiling, tiles.grid, &tiles.batch, lane, view.corner, tiles.query.limit, tiles.distances)
    for axis in range(tiles.tiling.first_axis, 3):
        if view.corner.at[axis] > 0:
            pass_on(tiles, lane, axis, False)
        if view.corner.at[axis] + tiles.tiling.span + 1 < tiles.grid.shape[axis]:
            pass_on(tiles, lane, axis, True)
    return record.visits == 1


cdef inline int pass_on(TileSearch* tiles, int lane, int axis, bint is_high) except -1 nogil:
    """Keep a face. If it gains, queue the tile behind it, which will head away from the cell with the best key."""
    cdef Tiling* tiling = &tiles.tiling
    cdef const Lane* view = &tiles.batch.lanes[lane]
    cdef Face face = face_of(tiling, &tiles.batch, lane, axis, is_high)
    own_record(tiling, face.owner, tiles.scratch)
    cdef double* kept = kept_for(tiling, &face, axis)
    cdef uint64_t gains = store_face(&tiles.batch, &face, kept, tiles.margin, tiles.query.limit)
    cdef int64_t behind = view.tile + (2 * is_high - 1) * tiling.strides[axis], side = tiles.batch.sides[2]
    cdef Place first = view.corner
    cdef int place = 0
    if not gains:
        return 0
    first.at[axis] += is_high * tiling.span
    cdef double key = least_key(tiles, &face, first, kept, gains, &place)
    cdef int heading = (2 * place >= side * side) << face.outer | (2 * place & side != 0) << face.inner
    record_of(tiling, view.tile).known_faces |= bit(2 * axis + is_high)
    own_record(tiling, behind, tiles.scratch).known_faces |= bit(2 * axis + 1 - is_high)
    return queue_tile(tiles, behind, key - tiles.query.lowest, heading | (not is_high) << axis, view.tile)


cdef inline double least_key(const TileSearch* tiles, const Face* face, Place first, const double* distances,
                             uint64_t gains, int* best) noexcept nogil:
    """Return the least key among the cells of a face that gain, and write that cell's number to `best`.

    With many targets, one heuristic value serves all the cells.
    """
    cdef const Grid* grid = tiles.grid
    cdef bint by_distance = tiles.by_distance and tiles.heuristic.count <= FEW_TARGETS
    cdef bint by_landmarks = tiles.by_landmarks
    cdef int64_t cell = cell_at_place(grid, first), down = grid.strides[face.outer], across = grid.strides[face.inner]
    cdef int shift = lowest_bit(tiles.batch.sides[2]), number, row, col, nearest = 0
    cdef double key, h, least = INFINITY
    cdef Place place = first
    while gains:
        number, h = take_lowest(&gains), 0
        row, col = number >> shift, number & ((1 << shift) - 1)
        if by_landmarks:
            h = landmark_bound(&tiles.to_goal, grid, cell + row * down + col * across)
        if by_distance:
            place.at[face.outer], place.at[face.inner] = first.at[face.outer] + row, first.at[face.inner] + col
            h = max(h, heuristic_cost(grid, &tiles.heuristic, place))
        key = distances[number] + h
        nearest, least = number if key < least else nearest, min(key, least)
    best[0] = nearest
    if tiles.by_distance and not (by_distance or by_landmarks):
        h = heuristic_cost(grid, &tiles.heuristic, first)
        return least + max(0, h - 2 * tiles.tiling.span * grid.moves.longest * tiles.heuristic.scale)
    return least


cdef inline int write_unreached(TileSearch* tiles) except -1 nogil:
    cdef const Tiling* tiling = &tiles.tiling
    cdef int64_t layer, row, col, tile
    for layer in range(tiling.counts[0]):
        for row in range(tiling.counts[1]):
            for col in range(tiling.counts[2]):
                tile = 1 + layer * tiling.strides[0] + row * tiling.strides[1] + col
                if not record_of(tiling, tile).visits:
                    write_field(tiling, tiles.grid, NULL, 0, corner_of(tiling, tile), 0, tiles.distances)
            poll_interrupt(&tiles.scratch.interrupts, 64 * tiling.counts[2])
    return 0


cdef inline int walk_back(TileSearch* tiles, Route* route) except -1 nogil:
    """Build the route by going down the distances, solving its tiles again on the way.

    Return False if the route ends short of a start.
    """
    cdef const Grid* grid = tiles.grid
    cdef Place place = tiles.goal
    cdef double distance = tiles.best
    cdef int lane = 0, step, _, sharer = 0
    route.steps.size = 0
    while distance > 0:
        for _ in range(LANES):
            step = step_down(tiles, lane, place, &distance)
            if step >= 0:
                break
            lane = (lane + 1) % LANES
        if step >= 0:
            append_byte(&route.steps, opposite(step))
            place, sharer = place_after(grid, place, opposite(step)), 0
            continue
        sharer, lane = solve_next_sharer(tiles, place, sharer), 0
        if not sharer:
            return False
    route.first = cell_at_place(grid, place)
    reverse_steps(route.steps.data, route.steps.size)
    return is_a_start(tiles, place)


cdef inline bint is_a_start(const TileSearch* tiles, Place place) noexcept nogil:
    cdef int64_t start = record_of(&tiles.tiling, tile_holding(&tiles.tiling, place)).last_end[START_SIDE]
    while start and squared_gap(end_place(tiles.grid, tiles.query.starts, start - 1), place):
        start = tiles.scratch.end_chains[START_SIDE].data[start - 1]
    return start != 0


cdef inline int solve_next_sharer(TileSearch* tiles, Place place, int sharer) except -1 nogil:
    """Of the up to eight tiles that share a cell, solve the next that has been visited and is not in the batch, with
    the tiles that it was reached from. Returns the number to go on from, or 0 if none is left.
    """
    cdef const Tiling* tiling = &tiles.tiling
    cdef Lane* lanes = tiles.batch.lanes
    cdef Place before
    cdef int64_t tile
    cdef int axis, count
    while sharer < 8:
        for axis in range(3):
            before.at[axis] = max(place.at[axis] - (sharer >> (2 - axis) & 1), 0)
        tile, sharer = tile_holding(tiling, before), sharer + 1
        if record_of(tiling, tile).visits and tile not in (lanes[0].tile, lanes[1].tile, lanes[2].tile, lanes[3].tile):
            count = 0
            while tile and count < LANES:
                lanes[count].tile, tile, count = tile, record_of(tiling, tile).parent, count + 1
            poll_interrupt(&tiles.scratch.interrupts, solve(tiles, count) >> 2)
            return sharer
    return 0


cdef inline int step_down(const TileSearch* tiles, int lane, Place place, double* distance) noexcept nogil:
    """Return a step within a lane's tile that reaches a cell at `distance`, or -1 if there is none.

    `distance` becomes that of the cell before. The choice follows `straightest_mark` in general/descent.pxd.
    """
    cdef const Batch* batch = &tiles.batch
    cdef const Moves* moves = &tiles.grid.moves
    cdef int64_t spot = spot_of(batch, lane, place) if batch.lanes[lane].tile else -1
    cdef double here = distance[0], before, weight
    cdef int k, step
    if spot < 0:
        return -1
    for k in range(moves.real_count):
        step = opposite(moves.real_steps[k])
        before = batch.distances[spot + batch.arcs[step].back]
        if before < here:
            weight = weight_at(batch, step, spot)
            if before + weight <= here + min(1e-12 * here, 1e-9 * weight):
                distance[0] = before
                return unmirrored(moves, step, batch.lanes[lane].heading)
    return -1


cdef inline int unmirrored(const Moves* moves, int step, int heading) noexcept nogil:
    cdef int32_t[3] deltas
    cdef int axis, other = 0
    for axis in range(3):
        deltas[axis] = -moves.deltas[step][axis] if heading >> axis & 1 else moves.deltas[step][axis]
    while memcmp(deltas, moves.deltas[other], sizeof(deltas)):
        other += 1
    return other
