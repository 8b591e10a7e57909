# The map: a padded bitmap, a table of moves and an optional plane of costs. No search changes it.
#
# A "cell" is a flat index into the padded layout, which costs, distances and marks share. A "place" is a cell's
# (layer, row, col); a flat map has one layer. A "step" is a row of the table of moves, which _grid/moves.py makes.
# A general search learns all that it knows of the map from `legal_steps`, `follow` and `step_price`.

from libc.stdint cimport int32_t, int64_t, uint64_t, uint8_t

from mazefast._kernels.bitmap cimport Bitmap, is_open, neighborhood
from mazefast._kernels.index.arrays cimport Index
from mazefast._kernels.portable cimport bit, take_lowest


cdef enum:
    MOST_STEPS = 60

cdef enum:  # the corner rules of square grids, as in _grid/moves.py
    NOT_SQUARE = -1
    FOUR, STRICT, CUT, SQUEEZE

cdef enum:  # what a step costs per unit of length, as in _grid/costs.py
    UNIT, ENTERED_CELL, MEAN_OF_CELLS

cdef struct Place:
    int64_t at[3]

cdef struct Moves:
    int count
    int64_t offsets[MOST_STEPS]
    int32_t deltas[MOST_STEPS][3]
    double lengths[MOST_STEPS]
    uint64_t needs_all[MOST_STEPS]   # corner rules: a step is legal only if all of these are,
    uint64_t needs_any[MOST_STEPS]   # and one of these
    uint64_t with_needs
    uint64_t allowed[2]              # forward, and backward
    const uint64_t* by_neighborhood  # for each layer and 3 x 3 cells of it, the steps that land on open ones; or NULL
    const double* facets             # three weights each; see general/estimate.pxd
    int facet_count
    double shortest, longest

cdef struct Costs:
    int pricing
    const double* plane
    double least, greatest  # bounds on the open cells' costs

cdef struct Sample:  # what a few spots on the map look like, for "auto"
    bint corridors   # few 2 x 2 blocks are open
    bint cluttered   # many walls have corners
    double mean_cost

cdef struct Grid:
    Bitmap bitmap
    Bitmap columns  # the transpose, for jumps north and south; its bits may be NULL
    int ndim
    int64_t shape[3]
    int64_t strides[3]
    int64_t origin, size
    int rule        # NOT_SQUARE keeps every accelerator for square grids away
    bint isotropic  # cells are square, and a step is as long as it looks
    const int32_t* regions  # by cell, or NULL
    const Index* index      # or NULL
    Sample sample
    Costs costs
    Moves moves


cdef inline int64_t cell_at_place(const Grid* grid, Place place) noexcept nogil:
    return grid.origin + place.at[0] * grid.strides[0] + place.at[1] * grid.strides[1] + place.at[2]


cdef inline Place place_of(const Grid* grid, int64_t cell) noexcept nogil:
    cdef Place place
    cell -= grid.origin
    place.at[0] = cell // grid.strides[0] if grid.ndim == 3 else 0
    cell -= place.at[0] * grid.strides[0]
    place.at[1], place.at[2] = cell // grid.strides[1], cell % grid.strides[1]
    return place


cdef inline int64_t squared_gap(Place a, Place b) noexcept nogil:
    cdef int64_t total = 0
    cdef int axis
    for axis in range(3):
        total += (a.at[axis] - b.at[axis]) * (a.at[axis] - b.at[axis])
    return total


cdef inline int64_t follow(const Grid* grid, int64_t cell, int step) noexcept nogil:
    """The cell that a step leads to."""
    return cell + grid.moves.offsets[step]


cdef inline int way_back(const Grid* grid, int64_t cell, int step) noexcept nogil:
    """The step that undoes this one, from the cell that it leads to."""
    return step ^ 2


cdef inline uint64_t open_landings(const Grid* grid, int64_t cell) noexcept nogil:
    cdef const uint64_t* table = grid.moves.by_neighborhood
    cdef uint64_t steps = 0
    cdef int step
    if table == NULL:
        for step in range(grid.moves.count):
            steps |= <uint64_t>is_open(grid.bitmap, follow(grid, cell, step)) << step
    elif grid.ndim == 2:
        steps = table[neighborhood(grid.bitmap, cell)]
    else:
        for step in range(3):
            steps |= table[512 * step + neighborhood(grid.bitmap, cell + (step - 1) * grid.strides[0])]
    return steps


cdef inline uint64_t legal_steps(const Grid* grid, int64_t cell, bint backward) noexcept nogil:
    """A bit for each step that may leave a cell; if `backward`, for each that undoes a step into it."""
    cdef const Moves* moves = &grid.moves
    cdef uint64_t steps = open_landings(grid, cell), doubtful = steps & moves.with_needs
    cdef int step
    if steps != bit(moves.count) - 1:
        while doubtful:  # a step's needs come before it in the table
            step = take_lowest(&doubtful)
            steps ^= <uint64_t>((moves.needs_all[step] & ~steps != 0) | (moves.needs_any[step] & steps == 0)) << step
    return steps & moves.allowed[backward]


cdef inline double cost_at(const Costs* costs, int64_t cell) noexcept nogil:
    return costs.plane[cell]


cdef inline double step_price(const Grid* grid, int64_t cell, int64_t neighbor, int step, bint backward) noexcept nogil:
    """What a step from `cell` to `neighbor` costs; if `backward`, what the step that it undoes costs."""
    cdef const Costs* costs = &grid.costs
    if costs.pricing == ENTERED_CELL:
        return grid.moves.lengths[step] * cost_at(costs, cell if backward else neighbor)
    if costs.pricing == MEAN_OF_CELLS:
        return grid.moves.lengths[step] * (0.5 * (cost_at(costs, cell) + cost_at(costs, neighbor)))
    return grid.moves.lengths[step]


cdef inline double cheapest_step(const Grid* grid) noexcept nogil:
    return grid.costs.least * grid.moves.shortest


cdef inline double dearest_step(const Grid* grid) noexcept nogil:
    return grid.costs.greatest * grid.moves.longest


cdef inline bint all_steps_alike(const Grid* grid) noexcept nogil:
    return grid.costs.pricing == UNIT and cheapest_step(grid) == dearest_step(grid)


cdef inline void reverse_steps(uint8_t* steps, int64_t count) noexcept nogil:
    """Make a run of steps lead the other way."""
    cdef int64_t i
    for i in range((count + 1) // 2):
        steps[i], steps[count - 1 - i] = steps[count - 1 - i] ^ 2, steps[i] ^ 2


cdef inline void find_offsets(Grid* grid) noexcept nogil:
    cdef int step
    for step in range(grid.moves.count):
        grid.moves.offsets[step] = (grid.moves.deltas[step][0] * grid.strides[0]
                                    + grid.moves.deltas[step][1] * grid.strides[1] + grid.moves.deltas[step][2])
