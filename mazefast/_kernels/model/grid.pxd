# The map: a padded bitmap, a table of moves and an optional plane of costs. No search changes it.
#
# A "cell" is a flat index into the padded layout, which costs, distances and marks share. A "place" is a cell's
# (layer, row, col); a flat map has one layer. A "step" is a row of the table of moves, which _grid/moves.py makes;
# a cell's links are further steps, numbered on from the table's last.
# A general search moves through the map by `legal_steps`, `follow` and `edge_cost`.

from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from mazefast._kernels.base cimport bit, quotient, rarely, take_lowest
from mazefast._kernels.index.arrays cimport Index
from mazefast._kernels.model.bitmap cimport Bitmap, is_open, neighborhood
from mazefast._kernels.model.costs cimport ENTERED_CELL, MEAN_OF_CELLS, PER_STEP, UNIT, Costs, cost_at


cdef enum:
    MAX_STEPS = 60

cdef enum:  # the corner rules of square grids, as in _grid/moves.py
    NOT_SQUARE = -1
    FOUR, STRICT, CUT, SQUEEZE

cdef struct Place:
    int64_t at[3]

cdef struct Moves:
    int count
    int diagonal_rule                # for squares or cubes
    uint64_t with_needs
    uint64_t real                    # the steps that may be taken somewhere; the rest only fill gaps in the table
    int real_count
    uint8_t real_steps[MAX_STEPS]   # the same, as a list
    uint64_t allowed[2][2]           # on even and odd lines, which differ only for hexagons; forward, and backward
    int staggered_axis               # hexagons: along which every other line is shifted by half a cell; else 0
    int shifted_lines                # hexagons: 1 for the odd lines, 0 for the even
    const uint64_t* by_neighborhood  # for each layer and 3 x 3 cells of it, the steps that land on open ones; or NULL
    const double* facets             # three weights each; see general/heuristic.pxd
    int facet_count
    double shortest, longest
    int64_t offsets[MAX_STEPS]
    int32_t deltas[MAX_STEPS][3]
    double lengths[MAX_STEPS]       # on uneven cells, the least of each
    uint64_t needs_all[MAX_STEPS]   # corner rules: a step is legal only if all of these are,
    uint64_t needs_any[MAX_STEPS]   # and one of these

cdef struct Links:  # each has an end at either of its cells; the ends are sorted by cell
    int64_t count
    const int64_t* cells
    const int64_t* others
    const uint8_t* steps_back
    const double* weights  # two for each end: of leaving by it, and of arriving by it
    double least, greatest

cdef struct Uneven:  # the lengths of steps where cells differ in size; see _grid/uneven.py
    const double* lengths  # for each block and step; NULL if cells are even
    const double* sides    # for each block, those of the steps east, south, southeast and southwest
    int64_t corner[2]
    int64_t blocks[2]
    int shifts[2]

cdef struct Landmarks:  # see general/landmarks.pxd
    const int16_t* table  # or NULL
    const int16_t* slack
    double unit

cdef struct Sample:  # what a few spots on the map look like, for "auto"
    bint corridors   # few 2 x 2 blocks are open
    bint cluttered   # many walls have corners
    float open_share
    float corner_share  # of the open cells
    double mean_cost

cdef struct Grid:
    Bitmap bitmap
    Bitmap columns  # the transpose, for jumps north and south; its bits may be NULL
    int ndim
    int64_t shape[3]
    int64_t strides[3]
    double spacing[3]
    int64_t origin, size
    const void* simd        # see simd/interface.pxd
    unsigned features       # see features.pxd
    int rule                # `moves.diagonal_rule` on a flat map with no seams; otherwise NOT_SQUARE
    bint isotropic          # cells are square, and a step is as long as it looks
    bint suits_jumps        # cells are square, and a diagonal step is as long as one to two straight ones
    bint is_kept            # it is a maze's, so more queries may follow
    const int32_t* regions  # by cell, or NULL
    const Index* index      # or NULL
    bint wraps[3]
    Bitmap irregular  # cells that have a link, or from which a step may wrap; its bits are NULL if there are none
    Links links
    Uneven uneven
    Landmarks landmarks
    Sample sample
    Costs costs
    Moves moves


cdef inline int64_t cell_at_place(const Grid* grid, Place place) noexcept nogil:
    return grid.origin + place.at[0] * grid.strides[0] + place.at[1] * grid.strides[1] + place.at[2]


cdef inline int64_t row_start(const Grid* grid, int64_t layer, int64_t row) noexcept nogil:
    return grid.origin + layer * grid.strides[0] + row * grid.strides[1]


cdef inline Place place_of(const Grid* grid, int64_t cell) noexcept nogil:
    cdef Place place
    cell -= grid.origin
    place.at[0] = quotient(cell, grid.strides[0]) if grid.ndim == 3 else 0
    cell -= place.at[0] * grid.strides[0]
    place.at[1] = quotient(cell, grid.strides[1])
    place.at[2] = cell - place.at[1] * grid.strides[1]
    return place


cdef inline int64_t squared_gap(Place a, Place b) noexcept nogil:
    cdef int64_t total = 0
    cdef int axis
    for axis in range(3):
        total += (a.at[axis] - b.at[axis]) * (a.at[axis] - b.at[axis])
    return total


cdef inline double squared_distance(const Grid* grid, Place a, Place b) noexcept nogil:
    """Return the squared distance between two places, in the map's own units."""
    cdef double total = 0, along
    cdef int axis
    for axis in range(3):
        along = (a.at[axis] - b.at[axis]) * grid.spacing[axis]
        total += along * along
    return total


cdef inline double cost_of(const Grid* grid, int64_t cell) noexcept nogil:
    cdef Place place
    if rarely(grid.costs.is_in_place):
        place = place_of(grid, cell)
        cell = place.at[0] * grid.costs.strides[0] + place.at[1] * grid.costs.strides[1] + place.at[2]
    cdef double cost = cost_at(&grid.costs, cell)
    return min(cost if cost > grid.costs.floor else grid.costs.floor, grid.costs.ceiling)  # NaN becomes the floor


cdef inline bint is_irregular(const Grid* grid, int64_t cell) noexcept nogil:
    return rarely(grid.irregular.bits != NULL and is_open(grid.irregular, cell))


cdef inline int64_t link_end(const Grid* grid, int64_t cell, int step) noexcept nogil:
    cdef int64_t low = 0, high = grid.links.count, middle
    while low < high:
        middle = (low + high) // 2
        if grid.links.cells[middle] < cell:
            low = middle + 1
        else:
            high = middle
    return low + step - grid.moves.count


cdef inline int64_t follow(const Grid* grid, int64_t cell, int step) noexcept nogil:
    """Return the cell that a step leads to."""
    return follow_with_care(grid, cell, step) if is_irregular(grid, cell) else cell + grid.moves.offsets[step]


cdef inline int64_t follow_with_care(const Grid* grid, int64_t cell, int step) noexcept nogil:
    if step >= grid.moves.count:
        return grid.links.others[link_end(grid, cell, step)]
    return cell_at_place(grid, place_after(grid, place_of(grid, cell), step))


cdef inline int64_t moved_along(const Grid* grid, int axis, int64_t at, int step) noexcept nogil:
    at += grid.moves.deltas[step][axis]
    if rarely(<uint64_t>at >= <uint64_t>grid.shape[axis]) and grid.wraps[axis]:
        return (at % grid.shape[axis] + grid.shape[axis]) % grid.shape[axis]
    return at


cdef inline Place place_after(const Grid* grid, Place place, int step) noexcept nogil:
    cdef int axis
    for axis in range(3):
        place.at[axis] = moved_along(grid, axis, place.at[axis], step)
    return place


cdef inline int opposite(int step) noexcept nogil:
    """Return the opposite step. The table lists its steps in fours: a, b, -a, -b."""
    return step ^ 2


cdef inline int way_back(const Grid* grid, int64_t cell, int step) noexcept nogil:
    """Return the step that undoes `step`, from the cell that `step` leads to."""
    if rarely(step >= grid.moves.count):
        return grid.links.steps_back[link_end(grid, cell, step)]
    return opposite(step)


cdef inline uint64_t open_links(const Grid* grid, int64_t cell, bint backward) noexcept nogil:
    cdef int64_t end = link_end(grid, cell, grid.moves.count)
    cdef uint64_t steps = 0, step = bit(grid.moves.count)
    while end < grid.links.count and grid.links.cells[end] == cell:
        if grid.links.weights[2 * end + backward] < INFINITY and is_open(grid.bitmap, grid.links.others[end]):
            steps |= step
        end, step = end + 1, step << 1
    return steps


cdef inline int line_of(const Grid* grid, int64_t cell) noexcept nogil:
    """Return 1 if the cell is on an odd line (row or column) of a hexagonal map, and otherwise 0."""
    if not grid.moves.staggered_axis:
        return 0
    return (cell if grid.moves.staggered_axis == 1 else quotient(cell - grid.origin, grid.strides[1])) & 1


cdef inline uint64_t open_landings(const Grid* grid, int64_t cell) noexcept nogil:
    cdef const uint64_t* table = grid.moves.by_neighborhood
    cdef uint64_t steps = 0
    cdef int step
    if table == NULL or is_irregular(grid, cell):
        for step in range(grid.moves.count):
            steps |= <uint64_t>is_open(grid.bitmap, follow(grid, cell, step)) << step
    elif grid.ndim == 2:
        steps = table[neighborhood(grid.bitmap, cell)]
    else:
        for step in range(3):
            steps |= table[512 * step + neighborhood(grid.bitmap, cell + (step - 1) * grid.strides[0])]
    return steps


cdef inline uint64_t legal_steps(const Grid* grid, int64_t cell, bint backward) noexcept nogil:
    """Return a bit for each step that may leave a cell; if `backward`, for each that undoes a step into the cell."""
    cdef const Moves* moves = &grid.moves
    cdef uint64_t steps = open_landings(grid, cell), doubtful = steps & moves.with_needs
    cdef int step
    if steps != bit(moves.count) - 1:
        while doubtful:  # a step's needs come before it in the table
            step = take_lowest(&doubtful)
            steps ^= <uint64_t>((moves.needs_all[step] & ~steps != 0) | (moves.needs_any[step] & steps == 0)) << step
    steps &= moves.allowed[line_of(grid, cell)][backward]
    doubtful = steps if grid.costs.cost_model == PER_STEP else 0
    while doubtful:
        step = take_lowest(&doubtful)
        steps ^= <uint64_t>(edge_cost(grid, cell, follow(grid, cell, step), step, backward) == INFINITY) << step
    return steps | open_links(grid, cell, backward) if is_irregular(grid, cell) else steps


cdef inline bint needs_only_landing(const Grid* grid, bint backward) noexcept nogil:
    """Return True if, from a regular cell, every real step that lands on an open cell is legal."""
    return not (grid.moves.with_needs or grid.moves.staggered_axis or grid.costs.cost_model == PER_STEP
                or grid.moves.allowed[0][backward] != grid.moves.real)


cdef inline bint is_uneven(const Grid* grid) noexcept nogil:
    return rarely(grid.uneven.lengths != NULL)


cdef inline int64_t block_at(const Grid* grid, int64_t row, int64_t col) noexcept nogil:
    """Return the number of the block of uneven cells that holds a cell. Beyond the map's edge it is the nearest."""
    cdef const Uneven* uneven = &grid.uneven
    row = min(max(row + uneven.corner[0], 0) >> uneven.shifts[0], uneven.blocks[0] - 1)
    return row * uneven.blocks[1] + min(max(col + uneven.corner[1], 0) >> uneven.shifts[1], uneven.blocks[1] - 1)


cdef inline double uneven_length(const Grid* grid, int64_t cell, int64_t neighbor, int step) noexcept nogil:
    cdef const int32_t* deltas = grid.moves.deltas[step]
    cdef int64_t keeper = (cell if (deltas[1] or deltas[2]) > 0 else neighbor) - grid.origin
    cdef int64_t row = quotient(keeper, grid.strides[1])
    return grid.uneven.lengths[block_at(grid, row, keeper - row * grid.strides[1]) * grid.moves.count + step]


cdef inline double step_length(const Grid* grid, int64_t cell, int64_t neighbor, int step) noexcept nogil:
    return uneven_length(grid, cell, neighbor, step) if is_uneven(grid) else grid.moves.lengths[step]


cdef inline double shortest_step(const Grid* grid, int64_t cell) noexcept nogil:
    """Return the length of the shortest step that the table of moves has near a cell."""
    if not is_uneven(grid):
        return grid.moves.shortest
    cdef Place place = place_of(grid, cell)
    cdef const double* lengths = grid.uneven.lengths + block_at(grid, place.at[1], place.at[2]) * grid.moves.count
    cdef double least = INFINITY
    cdef int k
    for k in range(grid.moves.real_count):
        least = min(least, lengths[grid.moves.real_steps[k]])
    return least


cdef inline double edge_cost(const Grid* grid, int64_t cell, int64_t neighbor, int step, bint backward) noexcept nogil:
    """Return the cost of a step from `cell` to `neighbor`; if `backward`, the cost of the step that it undoes."""
    cdef const Costs* costs = &grid.costs
    if rarely(step >= grid.moves.count):
        return grid.links.weights[2 * link_end(grid, cell, step) + backward]
    cdef double length = step_length(grid, cell, neighbor, step)
    if costs.cost_model == ENTERED_CELL:
        return length * cost_of(grid, cell if backward else neighbor)
    if costs.cost_model == MEAN_OF_CELLS:
        return length * (0.5 * (cost_of(grid, cell) + cost_of(grid, neighbor)))
    if costs.cost_model == PER_STEP:
        return cost_at(costs, opposite(step) * grid.size + neighbor if backward else step * grid.size + cell)
    return length


cdef inline double min_edge_cost(const Grid* grid) noexcept nogil:
    return min(grid.costs.least * grid.moves.shortest, grid.links.least)


cdef inline double max_edge_cost(const Grid* grid) noexcept nogil:
    return max(grid.costs.greatest * grid.moves.longest, grid.links.greatest)


cdef inline bint all_steps_alike(const Grid* grid) noexcept nogil:
    return grid.costs.cost_model == UNIT and min_edge_cost(grid) == max_edge_cost(grid) and not grid.links.count


cdef inline bint costs_are_nearly_least(const Grid* grid) noexcept nogil:
    """Return True if the mean cost is near the least, so that a heuristic that assumes the least guides well."""
    return grid.sample.mean_cost < 1.2 * grid.costs.least


cdef inline void reverse_steps(uint8_t* steps, int64_t count) noexcept nogil:
    """Make a run of steps lead the other way."""
    cdef int64_t i
    for i in range((count + 1) // 2):
        steps[i], steps[count - 1 - i] = opposite(steps[count - 1 - i]), opposite(steps[i])


cdef inline void find_offsets(Grid* grid) noexcept nogil:
    cdef int step
    for step in range(grid.moves.count):
        grid.moves.offsets[step] = (grid.moves.deltas[step][0] * grid.strides[0]
                                    + grid.moves.deltas[step][1] * grid.strides[1] + grid.moves.deltas[step][2])


cdef inline void copy_moves(Moves* to, const Moves* moves) noexcept nogil:
    """Copy the steps in use, without their offsets. Copying the whole table takes nearly as long as a tiny search."""
    cdef int step
    memcpy(to, moves, <const char*>moves.offsets - <const char*>moves)
    for step in range(moves.count):
        memcpy(to.deltas[step], moves.deltas[step], sizeof(to.deltas[step]))
        to.lengths[step] = moves.lengths[step]
        to.needs_all[step], to.needs_any[step] = moves.needs_all[step], moves.needs_any[step]


cdef inline void use_costs(Grid* grid, int cost_model, int dtype, const void* plane, double least,
                           double greatest) noexcept nogil:
    """Make the grid read its costs from a plane that is laid out as the map is."""
    cdef Costs* costs = &grid.costs
    costs.cost_model, costs.dtype, costs.plane, costs.least, costs.greatest = cost_model, dtype, plane, least, greatest
    costs.floor, costs.ceiling, costs.is_in_place, costs.origin = 0, INFINITY, False, grid.origin
    memcpy(costs.strides, grid.strides, sizeof(grid.strides))
