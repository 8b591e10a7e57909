# How the other kernels call these: through the table of the instruction set that was chosen at import.

from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t, uint64_t, uint8_t

from mazefast._kernels.base cimport ArrayView
from mazefast._kernels.model cimport (ANY_SQUARES, BACKWARD, CONTINUOUS, FIELD, HEURISTIC, INITIAL, MANY_ENDS,
                                      OBLONG_CELLS, TINY, UNEVEN_CELLS, VOLUME, Grid, Query, Route, Scratch,
                                      all_steps_alike, has, needs_only)


cdef enum:
    NOT_FOUND, FOUND, GAVE_UP  # a search gives up if it finds that another would be quicker

cdef enum:
    THINNEST = 6  # cells; on a thinner map a tile would be mostly beyond the edge
    MIN_WAVE_CELLS = 1 << 14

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
    int (*march)(const Grid*, const Query*, Scratch*, Route*) except -1 nogil
    bint (*sweep_goals)(const Grid*, Runs*, GoalBatch*) noexcept nogil
    void (*shift_wave)(const WaveTick*, int64_t, int64_t) noexcept nogil
    void (*range_of_row)(const ArrayView*, int64_t, int64_t, double*) noexcept nogil
    void (*mark_walls)(const void*, bint, int64_t, double, const uint8_t*, uint8_t*, double*) noexcept nogil
    uint64_t (*checksum)(const uint8_t*, int64_t, uint64_t) noexcept nogil
    uint16_t orders[6][8][512]  # of the cells in a sweep, for each kind of tile and each way; see sweep.pxd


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
