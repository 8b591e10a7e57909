# Breadth-first search with four or six neighbors, a tile of 32 x 32 bits at a time.
#
# A tile is a word for each row, in one layer. One level of the wave is `reached |= open & (reached, moved each way)`,
# done only on the tiles that the wave touches. That works in place, since a level enters cells of only one color of the
# chessboard, and those have no neighbor of that color. The loops are simple, for the compiler to vectorize.
#
# No distance is written meanwhile. A cell's color gives its level's last bit. The rest, its "round", is counted from
# its tile's first. One bit of that count's Gray code changes from each round to the next, and that bit's plane is
# flipped for the cells reached so far. A cell's bits then tell how its round differs from its tile's last.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t

from mazefast._kernels.base cimport Stack, append_byte, bit, load_word, lowest_bit, poll_interrupt, reserve
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.model cimport (Ends, Grid, Place, Query, Route, Scratch, begin_search, cell_at_place, end_place,
                                      min_edge_cost, place_after, reverse_steps, row_start)
from mazefast._kernels.simd.interface cimport FOUND, GAVE_UP


cdef extern from "square/tables.h":
    const uint32_t[32] COLUMN_BITS "MF_COLUMN_BITS"
    const uint32_t[32] ODD_ROWS "MF_ODD_ROWS"  # all ones for each odd row

cdef enum:
    SIDE = 32
    PLANES = 16
    LEVELS_PER_TILE = 400  # on average; with more it is a maze, and a queue of cells is quicker
    WARM_UP = 4096         # levels

cdef struct WaveTile:
    uint32_t queued         # for this level
    uint32_t first, last    # rounds; the last counts from the first
    uint16_t planes         # a bit for each that is in use
    uint8_t is_reached
    uint8_t odd_layer

cdef struct Wave:
    int64_t east, below, count  # tiles run south, then east, then down, with empty ones between
    WaveTile* tiles
    uint32_t* open
    uint32_t* reached
    uint32_t* planes
    int64_t words               # in each of those
    int color                   # of the sources


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    """Find a path or a field by a wave. A field's sources of each color have a wave of their own."""
    cdef Wave wave
    cdef bint is_written = False
    cdef int color, outcome = False
    route.accelerator = "wave"
    for color in range(2):
        if has_color(grid, query.starts, color):
            begin_wave(&wave, grid, color, PLANES if route.distances != NULL else 1, scratch)
            outcome = spread(&wave, grid, query, scratch)
            if outcome == GAVE_UP:
                break
            if route.distances != NULL:
                is_written = write_distances(&wave, grid, is_written, scratch, route.distances)
            elif outcome:
                walk_back(&wave, grid, end_place(grid, query.goals, 0), scratch, route)
    return straighten(grid, query, scratch, route) if outcome == FOUND else outcome


cdef inline int color_of(Place place) noexcept nogil:
    return (place.at[0] + place.at[1] + place.at[2]) & 1


cdef inline bint has_color(const Grid* grid, Ends ends, int color) noexcept nogil:
    cdef int64_t i
    for i in range(ends.count):
        if color_of(end_place(grid, ends, i)) == color:
            return True
    return False


cdef inline int64_t word_at(const Wave* wave, int64_t layer, int64_t row, int64_t col) noexcept nogil:
    return ((layer + 2) * wave.below + (col // SIDE + 2) * wave.east + 2) * SIDE + row


cdef inline int begin_wave(Wave* wave, const Grid* grid, int color, int planes, Scratch* scratch) except -1 nogil:
    cdef int64_t layer, row, col, word, across = (grid.shape[2] + SIDE - 1) // SIDE
    cdef const uint8_t* bits
    wave.east, wave.color = (grid.shape[1] + SIDE - 1) // SIDE + 1 | 1, color
    wave.below = wave.east * (across + 1) if grid.ndim == 3 else 0
    wave.count = (grid.shape[0] + 4) * wave.below + (across + 4) * wave.east + 4
    wave.words = wave.count * SIDE
    cdef uint8_t* arena = begin_search(scratch, 4 * (2 + planes) * wave.words + wave.count * sizeof(WaveTile) + 64)
    scratch.touch_limit = 0
    wave.open = <uint32_t*>(arena + (-<size_t>arena & 63))
    wave.reached, wave.tiles = wave.open + wave.words, <WaveTile*>(wave.open + 2 * wave.words)
    wave.planes = <uint32_t*>(wave.tiles + wave.count)
    for layer in range(grid.shape[0]):
        for row in range(grid.shape[1]):
            bits, word = grid.bitmap.bits + (row_start(grid, layer, row) >> 3), word_at(wave, layer, row, 0)
            for col in range(across):
                wave.open[word + col * wave.east * SIDE] = <uint32_t>load_word(bits + 4 * col)
            wave.open[word + (across - 1) * wave.east * SIDE] &= <uint32_t>(bit((grid.shape[2] - 1) % SIDE + 1) - 1)
            poll_interrupt(&scratch.interrupts, across)
        if layer & 1:
            for word in range(wave.below):
                wave.tiles[word_at(wave, layer, 0, 0) // SIDE + word].odd_layer = True
    return 0


cdef inline int64_t* wake(WaveTile* tiles, int64_t tile, bint is_needed, uint32_t level, int64_t* tail) noexcept nogil:
    """Queue a tile if it is needed and not yet queued, and return the queue's new tail.

    The tile is written either way, which is quicker than guessing a branch.
    """
    cdef uint32_t was = tiles[tile].queued, now = level & -<uint32_t>is_needed
    tail[0], tiles[tile].queued = tile, max(now, was)
    return tail + (now > was)


cdef inline int spread(Wave* wave, const Grid* grid, const Query* query, Scratch* scratch) except -1 nogil:
    """Advance the wave until it dies out, reaches the limit or enters the goal.

    Return True if it entered the goal, or GAVE_UP if it takes too many levels.
    """
    cdef Stack* now = &scratch.frontiers[0]
    cdef Stack* later = &scratch.frontiers[1]
    cdef int64_t i, word, allowed = WARM_UP, goal_word = 0
    cdef int64_t[7] around = [0, 1, -1, wave.east, -wave.east, wave.below, -wave.below]
    cdef uint32_t level = 1, goal_bit = 0
    cdef Place place
    cdef int k
    for i in range(query.starts.count):
        place = end_place(grid, query.starts, i)
        if color_of(place) == wave.color:
            word = word_at(wave, place.at[0], place.at[1], place.at[2])
            wave.reached[word] |= <uint32_t>bit(place.at[2] % SIDE)
            wave.tiles[word // SIDE].is_reached = True
            reserve(now, 8)
            for k in range(7):
                now.size = wake(wave.tiles, word // SIDE + around[k], True, 1, now.data + now.size) - now.data
    allowed += LEVELS_PER_TILE * now.size
    if query.goals.count:
        place = end_place(grid, query.goals, 0)
        goal_word, goal_bit = word_at(wave, place.at[0], place.at[1], place.at[2]), <uint32_t>bit(place.at[2] % SIDE)
    while now.size and not wave.reached[goal_word] & goal_bit and level * min_edge_cost(grid) <= query.limit:
        later.size = 0
        reserve(later, 7 * now.size + 1)
        allowed += LEVELS_PER_TILE * advance(wave, now, later, level, query.goals.count > 0) - now.size
        if allowed < 0 or level >> (PLANES + 1) and not query.goals.count and is_too_long(wave, later, level):
            return GAVE_UP
        poll_interrupt(&scratch.interrupts, 8 * now.size)
        now, later, level = later, now, level + 1
    return wave.reached[goal_word] & goal_bit != 0


cdef inline bint is_too_long(const Wave* wave, const Stack* tiles, uint32_t level) noexcept nogil:
    """Return True if some tile's next round would need more planes than there are."""
    cdef const WaveTile* tile
    cdef int64_t i
    for i in range(tiles.size):
        tile = &wave.tiles[tiles.data[i]]
        if tile.is_reached and ((level + 1 >> 1) - tile.first) >> PLANES:
            return True
    return False


cdef inline int64_t advance(const Wave* wave, const Stack* now, Stack* later, uint32_t level,
                            bint is_path) noexcept nogil:
    """Advance the wave by one level, and return the number of tiles reached for the first time.

    A path needs only each round's last bit.
    """
    cdef int64_t east = wave.east, below = wave.below, words = wave.words, number, i, row, fresh = 0
    cdef uint32_t[SIDE] entered, before
    cdef uint32_t near, color, columns, rounds, change
    cdef WaveTile* tiles = wave.tiles
    cdef int64_t* tail = later.data
    cdef const uint32_t* is_open
    cdef uint32_t* reached
    cdef uint32_t* plane
    cdef WaveTile* tile
    for i in range(now.size):
        number, columns = now.data[i], 0
        tile, reached, is_open = &tiles[number], wave.reached + number * SIDE, wave.open + number * SIDE
        color = 0x55555555U ^ -((level ^ wave.color ^ tile.odd_layer) & 1)
        for row in range(SIDE):
            before[row] = reached[row]
            near = (reached[row] << 1 | reached[row] >> 1 | reached[row - 1] | reached[row + 1]
                    | reached[row - east * SIDE] >> 31 | reached[row + east * SIDE] << 31
                    | reached[row - below * SIDE] | reached[row + below * SIDE])
            entered[row] = near & is_open[row] & ~reached[row] & (color ^ ODD_ROWS[row])
            columns |= entered[row]
        if not columns:
            continue
        for row in range(SIDE):
            reached[row] = before[row] | entered[row]
        if not tile.is_reached:
            tile.is_reached, tile.first, fresh = True, level >> 1, fresh + 1
        rounds = (level >> 1) - tile.first
        change, tile.last = rounds ^ tile.last, rounds
        change = change & 1 if is_path else change ^ change >> 1
        tile.planes |= change
        while change:  # once or not at all, unless the tile has slept
            plane, change = wave.planes + lowest_bit(change) * words + number * SIDE, change & (change - 1)
            for row in range(SIDE):
                plane[row] ^= before[row]
        tail = wake(tiles, number, True, level + 1, tail)
        tail = wake(tiles, number - 1, entered[0] != 0, level + 1, tail)
        tail = wake(tiles, number + 1, entered[SIDE - 1] != 0, level + 1, tail)
        tail = wake(tiles, number - east, columns & 1, level + 1, tail)
        tail = wake(tiles, number + east, columns >> 31, level + 1, tail)
        if below:
            tail = wake(tiles, number + below, True, level + 1, wake(tiles, number - below, True, level + 1, tail))
    later.size = tail - later.data
    return fresh


cdef inline int write_distances(const Wave* wave, const Grid* grid, bint is_written, Scratch* scratch,
                                double* distances) except -1 nogil:
    """Write the wave's distances or, if `is_written`, lower those that are already there. Return True."""
    cdef int64_t layer, row, left, col, word, count
    cdef double step = min_edge_cost(grid)
    cdef int32_t[SIDE] levels
    cdef double[SIDE] found
    cdef double* out
    for layer in range(grid.shape[0]):
        for row in range(grid.shape[1]):
            for left in range((grid.shape[2] + SIDE - 1) // SIDE):
                word, count = word_at(wave, layer, row, SIDE * left), min(grid.shape[2] - SIDE * left, SIDE)
                out = distances + row_start(grid, layer, row) + SIDE * left
                decode_levels(wave, word, (layer + row + wave.color) & 1, levels)
                if is_written or count < SIDE:
                    as_distances(levels, step, found)
                    for col in range(count):
                        out[col] = min(out[col], found[col]) if is_written else found[col]
                else:
                    as_distances(levels, step, out)
            poll_interrupt(&scratch.interrupts, grid.shape[2] >> 2)
    return True


cdef inline void decode_levels(const Wave* wave, int64_t word, uint32_t parity, int32_t* levels) noexcept nogil:
    """Write the level of each cell of a word to `levels`, or -1 for a cell that is not reached."""
    cdef const WaveTile* tile = &wave.tiles[word // SIDE]
    cdef uint32_t planes = tile.planes, first = tile.first, bits, flips
    cdef uint32_t[SIDE] rounds
    cdef int col
    for col in range(SIDE):
        rounds[col] = tile.last
    while planes:
        bits, flips = wave.planes[lowest_bit(planes) * wave.words + word], planes ^ (planes - 1)
        for col in range(SIDE):
            rounds[col] ^= flips & -<uint32_t>(bits & COLUMN_BITS[col] == COLUMN_BITS[col])
        planes &= planes - 1
    bits = wave.reached[word]
    for col in range(SIDE):
        levels[col] = ((2 * (first + rounds[col]) + ((parity ^ ODD_ROWS[col]) & 1))
                       | -<uint32_t>(bits & COLUMN_BITS[col] == 0))


cdef inline void as_distances(const int32_t* levels, double step, double* distances) noexcept nogil:
    cdef int col
    for col in range(SIDE):
        distances[col] = levels[col] * step
    for col in range(SIDE):
        distances[col] = distances[col] if distances[col] >= 0 else INFINITY


cdef inline int round_bit(const Wave* wave, Place place) noexcept nogil:
    """Return the last bit of a cell's round, or -1 if the cell is not reached."""
    cdef int64_t word = word_at(wave, place.at[0], place.at[1], place.at[2] + SIDE) - wave.east * SIDE
    cdef const WaveTile* tile = &wave.tiles[word // SIDE]
    cdef int col = place.at[2] & (SIDE - 1)
    return (tile.first + tile.last + (wave.planes[word] >> col)) & 1 if wave.reached[word] >> col & 1 else -1


cdef inline int walk_back(const Wave* wave, const Grid* grid, Place place, Scratch* scratch,
                          Route* route) except -1 nogil:
    """Build the route by walking down the levels from `place` to the start.

    A cell's neighbors are one level before it or one after, and the last bits of their rounds tell which.
    """
    cdef int step, before
    route.steps.size = 0
    while True:
        before, step = round_bit(wave, place) ^ (color_of(place) == wave.color), 0
        while step < grid.moves.count and not (
                grid.moves.real >> step & 1 and round_bit(wave, place_after(grid, place, step)) == before):
            step += 1
        if step == grid.moves.count:
            break
        append_byte(&route.steps, step)
        place = place_after(grid, place, step)
        poll_interrupt(&scratch.interrupts, 4)
    route.first = cell_at_place(grid, place)
    reverse_steps(route.steps.data, route.steps.size)
    return 0
