# How the other kernels call these: through the table of the instruction set that was chosen at import.

from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t, uint64_t, uint8_t
from libc.stdlib cimport llabs

from mazefast._kernels.base cimport ArrayView
from mazefast._kernels.model cimport (ANY_SQUARES, BACKWARD, BOTH_ENDS, CONTINUOUS, DIAGONALS, FIELD, HEURISTIC,
                                      INITIAL, MANY_ENDS, OBLONG_CELLS, STRICT, TINY, UNEVEN_CELLS, VOLUME, Grid, Query,
                                      Route, Scratch, all_steps_alike, has, needs_only)


cdef enum:
    NOT_FOUND, FOUND, GAVE_UP  # a search gives up if it finds that another would be quicker

cdef enum:
    THINNEST = 6  # cells; on a thinner map a tile would be mostly beyond the edge
    MIN_WAVE_CELLS = 1 << 14

cdef enum:
    CROSSINGS = 16 * 256
    MIN_LATTICE_CELLS = 1 << 19

cdef enum:
    GOAL_LANES = 16
    FAR = 32767  # out of reach, in a lane

cdef struct Run:  # of open cells in a row
    int32_t first, end
    int64_t contacts  # its first; they end where the next run's begin

cdef struct Contact:  # the cells of a run that lie beside another
    int32_t run, first, count, shift

cdef struct Runs:
    Run* all
    const Contact* contacts
    int64_t count
    uint64_t* pending   # a bit for each
    int16_t* distances  # for each cell, a lane for each goal

cdef struct GoalBatch:
    int64_t count
    const int32_t* goals
    const int32_t* starts
    int32_t* lengths    # from each start
    uint8_t* tables[GOAL_LANES]

cdef struct WaveTick:  # bitmaps of so many words; see agents/space_time.pxd
    int64_t words
    int shift_count
    const int64_t* shifts
    const uint64_t* wave
    const uint64_t* landings
    const uint64_t* barred
    const uint64_t* allowed
    const uint64_t* taken
    uint64_t* following

cdef struct SimdKernels:
    int (*tile_search)(const Grid*, const Query*, Scratch*, Route*) except -1 nogil
    int (*wave_search)(const Grid*, const Query*, Scratch*, Route*) except -1 nogil
    int (*row_rounds)(const Grid*, const Query*, Scratch*, Route*) except -1 nogil
    int (*corridor_search)(const Grid*, const Query*, Scratch*, Route*) except -1 nogil
    int (*canonical_search)(const Grid*, const Query*, Scratch*, Route*) except -1 nogil
    int (*march)(const Grid*, const Query*, Scratch*, Route*) except -1 nogil
    bint (*sweep_goals)(const Grid*, Runs*, GoalBatch*) noexcept nogil
    void (*shift_wave)(const WaveTick*, int64_t, int64_t) noexcept nogil
    void (*range_of_row)(const ArrayView*, int64_t, int64_t, double*) noexcept nogil
    void (*mark_walls)(const void*, bint, int64_t, double, const uint8_t*, uint8_t*, double*) noexcept nogil
    uint64_t (*checksum)(const uint8_t*, int64_t, uint64_t) noexcept nogil
    uint16_t orders[6][8][512]  # of the cells in a sweep, for each kind of tile and each way; see sweep.pxd
    uint8_t carries[16 * 32]    # see row_rounds.pxd
    uint64_t crossings[CROSSINGS]  # see corridors/walkers.pxd
    int32_t crossing_rows[CROSSINGS]
    uint8_t crossing_trails[CROSSINGS][4]
    uint8_t successors[9][512]  # see canonical.pxd
    uint8_t bit_lists[256][16]


cdef inline const SimdKernels* simd(const Grid* grid) noexcept nogil:
    return <const SimdKernels*>grid.simd


cdef inline bint tiles_apply(const Grid* grid, const Query* query) noexcept nogil:
    """Return True if the search by tiles suits this query. In corridors it does not: every bend would take a sweep."""
    cdef unsigned supported = ANY_SQUARES | VOLUME | BACKWARD | HEURISTIC | MANY_ENDS | FIELD | INITIAL | CONTINUOUS
    if not has(query, CONTINUOUS) or grid.uneven.blocks[1] == 1:  # Its sweeps take cells that differ only by row.
        supported |= UNEVEN_CELLS
    return needs_only(grid, query, supported) and fits_tiles(grid)


cdef inline bint fits_tiles(const Grid* grid) noexcept nogil:
    return (min(grid.shape[3 - grid.ndim], grid.shape[1], grid.shape[2]) >= THINNEST
            and not (grid.sample.corridors and grid.size > TINY))


cdef inline bint wave_applies(const Grid* grid, const Query* query) noexcept nogil:
    """Return True if the wave suits this query. A field may have many sources, but a path only one start and goal."""
    cdef unsigned supported = OBLONG_CELLS | VOLUME | BACKWARD | (MANY_ENDS | FIELD if has(query, FIELD) else 0)
    return (needs_only(grid, query, supported) and all_steps_alike(grid) and not grid.sample.corridors
            and min(grid.shape[1], grid.shape[2]) >= 16 and grid.size >= MIN_WAVE_CELLS)


cdef inline int64_t gap_between_ends(const Query* query) noexcept nogil:
    """Return the rows and columns from the one start to the one goal, on a flat map."""
    return (llabs(query.starts.coordinates[0] - query.goals.coordinates[0])
            + llabs(query.starts.coordinates[1] - query.goals.coordinates[1]))


cdef inline bint are_far_apart(const Grid* grid, const Query* query) noexcept nogil:
    """Return True if the way is long enough to pay for work in proportion to the map's sides."""
    return grid.size > TINY and gap_between_ends(query) >= 16 + (grid.shape[1] + grid.shape[2]) // 32


cdef inline bint row_rounds_apply(const Grid* grid, const Query* query) noexcept nogil:
    """Whole rows pay where a round gains long runs in many rows: the denser the walls, the more slanted the way."""
    if not (needs_only(grid, query, HEURISTIC) and grid.sample.cluttered and not grid.sample.corridors
            and grid.shape[2] <= 64 * 256 and grid.sample.open_share > 0.64 and are_far_apart(grid, query)):
        return False
    cdef int64_t gap = gap_between_ends(query), rows = llabs(query.starts.coordinates[0] - query.goals.coordinates[0])
    if grid.sample.open_share > 0.75:
        return gap >= 256 and 0.05 * gap <= rows <= 0.65 * gap
    return gap >= 600 and 0.15 * gap <= rows <= 0.65 * gap


cdef inline bint corridors_apply(const Grid* grid, const Query* query) noexcept nogil:
    return (needs_only(grid, query, BOTH_ENDS) and has(query, BOTH_ENDS) and grid.sample.corridors
            and MIN_LATTICE_CELLS <= grid.size < 1 << 29 and 256 <= grid.shape[2] < 1 << 17
            and 128 <= grid.shape[1] < 1 << 17 and gap_between_ends(query) > 4)


cdef inline bint canonical_applies(const Grid* grid, const Query* query) noexcept nogil:
    """A maze's remembered jumps beat it, unless the clutter is dense or the map is too large to remember."""
    return (needs_only(grid, query, DIAGONALS) and grid.rule == STRICT and not grid.sample.corridors
            and grid.sample.corner_share > (0.2 if grid.is_kept and grid.size < 1 << 21 else 0.1)
            and max(grid.shape[1], grid.shape[2]) <= 8192 and are_far_apart(grid, query))
