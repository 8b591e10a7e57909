# Hadlock's algorithm (square/hadlock.pxd) by whole rows, for far ends in clutter.
#
# A step that is no detour always leads toward the goal's row, so one pass over the rows, from the outside in, finishes
# a round with no queue. Along a row, the carry of one long sum slides toward the goal's column. The cells east of the
# goal are kept mirrored, so that the same sum serves them. Each row notes which of its vectors changed, and only those
# and their neighbors are looked at again.

from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.stdlib cimport llabs
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport (bit, extend, highest_bit, load_word, lowest_bit, poll_interrupt, rarely, room_for,
                                     store_word)
from mazefast._kernels.general.early_exit cimport lags, should_stop
from mazefast._kernels.model cimport Grid, Query, Route, Scratch, begin_search, is_open
from mazefast._kernels.simd.interface cimport simd
from mazefast._kernels.simd.words cimport (VECTOR_BITS, VECTOR_BYTES, Words, are_zero, both, differing, down, either,
                                           load_words, store_words, sum_of, swapped_within, top_bits, up, without,
                                           words_of)
from mazefast._kernels.square.directions cimport NORTH, Point, cell_at, cell_of, end_point, moved


cdef struct Half:  # the cells on one side of the goal's column, which is the last bit of both halves
    uint8_t* rows        # for each row and vector: its open cells, those reached, and those reached in an odd round
    uint64_t* changed    # for each row, a bit for each vector that changed when it was last entered
    int64_t vectors, pitch

cdef struct Rounds:
    const Grid* grid
    Half halves[2]
    Point goal
    uint8_t* line        # a copy of one row of the map, with walls on either side
    int64_t low, high    # the rows that are set up
    int64_t first, last  # those that changed in this round
    int64_t nearest      # the least gap so far to the goal, roughly
    int64_t work

cdef enum:
    LINE_MARGIN = 2 * VECTOR_BYTES


cdef inline void list_carries(uint8_t* carries) noexcept nogil:
    """For each set of four bits, write four words that are 1 where a bit is set."""
    cdef int i
    for i in range(64):
        store_word(carries + 8 * i, i >> 2 >> (i & 3) & 1)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef Point start = end_point(query.starts, 0), goal = end_point(query.goals, 0)
    cdef int64_t gap = llabs(goal.row - start.row) + llabs(goal.col - start.col), detours = 0, top, bottom
    cdef int toward = 1 if start.row < goal.row else -1
    cdef Rounds rounds
    route.accelerator = "row_rounds"
    begin_search(scratch, 0)
    begin(&rounds, grid, start, goal, scratch)
    if start.row != goal.row:
        pass_over(&rounds, start.row + toward, start.row, toward, False)
    while not (rounds.low <= goal.row <= rounds.high and plane_bit(&rounds, goal, 1)):
        if (rounds.last < 0 or should_stop(grid, query, scratch, rounds.work)
                or lags(query, scratch, 1 - rounds.nearest / (gap + 1.0))):
            return False
        top, bottom, detours = max(rounds.first - 1, 0), min(rounds.last + 1, grid.shape[1] - 1), detours + 1
        rounds.first, rounds.last, rounds.work = grid.shape[1], -1, 0
        pass_over(&rounds, top, bottom, 1, detours & 1)
        pass_over(&rounds, bottom, top, -1, detours & 1)
        if top <= goal.row <= bottom or rounds.first - 1 <= goal.row <= rounds.last + 1:
            enter_row(&rounds, goal.row, detours & 1)
    retrace(&rounds, gap + 2 * detours, detours & 1, scratch, route)
    return True


cdef inline int begin(Rounds* rounds, const Grid* grid, Point start, Point goal, Scratch* scratch) except -1 nogil:
    """Lay out the halves, and slide from the start along its row. Rows are set up only when they are reached."""
    cdef int64_t rows = grid.shape[1] + 3, line_bytes = (grid.bitmap.stride >> 3) + 2 * LINE_MARGIN, col = start.col
    cdef int64_t size = line_bytes + 64
    cdef Half* half
    cdef int side
    rounds.grid, rounds.goal, rounds.work, rounds.nearest = grid, goal, 0, grid.size
    for side in range(2):
        half = &rounds.halves[side]
        half.vectors = (grid.shape[2] - 1 - goal.col if side else goal.col) // VECTOR_BITS + 1
        half.pitch = 3 * VECTOR_BYTES * half.vectors
        size += rows * (half.pitch + 8)
    cdef uint8_t* block = <uint8_t*>room_for(&scratch.bit_planes, size)
    block += -<size_t>block & 63
    for side in range(2):
        rounds.halves[side].rows, block = block + rounds.halves[side].pitch, block + rows * rounds.halves[side].pitch
    for side in range(2):
        rounds.halves[side].changed, block = <uint64_t*>block + 1, block + 8 * rows
    rounds.line = <uint8_t*>memset(block, 0, line_bytes) + LINE_MARGIN
    rounds.low, rounds.high, rounds.first, rounds.last = start.row, start.row - 1, start.row, start.row
    reach_row(rounds, start.row)
    while is_open(grid.bitmap, cell_at(grid.bitmap, start.row, col)):
        for side in range(2):
            if side == (col > goal.col) or col == goal.col:
                mark_reached(&rounds.halves[side], start.row, llabs(col - goal.col), False)
        if col == goal.col:
            break
        col += 1 if col < goal.col else -1
    return 0


cdef inline void mark_reached(Half* half, int64_t row, int64_t away, bint is_odd) noexcept nogil:
    """Mark the cell that lies so many columns from the goal's."""
    cdef int64_t index = half.vectors * VECTOR_BITS - 1 - away
    cdef uint8_t* byte = half.rows + row * half.pitch + (index >> 3)
    byte[half.vectors * VECTOR_BYTES] |= 1 << (index & 7)
    byte[2 * half.vectors * VECTOR_BYTES] |= is_odd << (index & 7)
    half.changed[row] |= bit(index // VECTOR_BITS)


cdef inline bint plane_bit(const Rounds* rounds, Point point, int plane) noexcept nogil:
    cdef const Half* half = &rounds.halves[point.col > rounds.goal.col]
    cdef int64_t index = (plane + 1) * half.vectors * VECTOR_BITS - 1 - llabs(point.col - rounds.goal.col)
    return half.rows[point.row * half.pitch + (index >> 3)] >> (index & 7) & 1


cdef inline void reach_row(Rounds* rounds, int64_t row) noexcept nogil:
    """Set up a row and its two neighbors, unless they are already."""
    while rarely(rounds.high <= row):
        rounds.high += 1
        set_up(rounds, rounds.high)
    while rarely(rounds.low >= row):
        rounds.low -= 1
        set_up(rounds, rounds.low)


cdef inline void set_up(Rounds* rounds, int64_t row) noexcept nogil:
    cdef const Grid* grid = rounds.grid
    cdef uint8_t[VECTOR_BYTES] turned
    cdef int64_t first, width, i, k
    cdef const uint8_t* source
    cdef uint8_t* out
    cdef Words cells
    cdef int side
    memcpy(rounds.line, grid.bitmap.bits + (cell_at(grid.bitmap, row, 0) >> 3), grid.bitmap.stride >> 3)
    for side in range(2):
        width = rounds.halves[side].vectors * VECTOR_BYTES
        first = rounds.goal.col if side else rounds.goal.col + 1 - 8 * width
        source, out = rounds.line + (first >> 3), rounds.halves[side].rows + 3 * row * width
        for i in range(0, width, 32):
            cells = either(down(load_words(source + i), first & 7), up(load_words(source + i + 1), 8 - (first & 7)))
            if side:
                cells = swapped_within(swapped_within(cells, 0x5555555555555555ULL, 1), 0x3333333333333333ULL, 2)
                store_words(turned, swapped_within(cells, 0x0F0F0F0F0F0F0F0FULL, 4))
                for k in range(4):
                    store_word(out + width - i - 8 - 8 * k, bytes_reversed(load_word(turned + 8 * k)))
            else:
                store_words(out + i, cells)
            store_words(out + width + i, words_of(0))
            store_words(out + 2 * width + i, words_of(0))
        rounds.halves[side].changed[row] = 0


cdef inline uint64_t bytes_reversed(uint64_t word) noexcept nogil:
    word = word << 32 | word >> 32
    word = (word & 0x0000FFFF0000FFFFULL) << 16 | (word >> 16 & 0x0000FFFF0000FFFFULL)
    return (word & 0x00FF00FF00FF00FFULL) << 8 | (word >> 8 & 0x00FF00FF00FF00FFULL)


cdef inline void pass_over(Rounds* rounds, int64_t row, int64_t far, int step, bint is_odd) noexcept nogil:
    """Enter the rows from one toward the goal's: as far as `far`, and on while they change.

    The goal's own row is left for last, except in the first round, which comes to it from one side only.
    """
    cdef bint has_changed = True, is_first = far == row - step
    cdef int64_t end = rounds.goal.row + step * is_first
    while (end - row) * step > 0 and (has_changed or (far - row) * step >= 0):
        has_changed = enter_row(rounds, row, is_odd)
        row += step


cdef inline bint enter_row(Rounds* rounds, int64_t row, bint is_odd) noexcept nogil:
    """Enter what a row gains in this round, and return True if it gains any cell.

    The row farther from the goal has this round's notes, and the others the last round's, which is just what is needed.
    """
    cdef uint64_t* notes
    cdef uint64_t wanted, changed = 0
    cdef Half* half
    cdef int side, at_goal_column = 0
    reach_row(rounds, row)
    for side in range(2):
        half = &rounds.halves[side]
        notes = half.changed + row
        wanted = (notes - 1)[0] | notes[0] | notes[0] >> 1 | notes[1]
        notes[0] = enter_vectors(rounds, half, row, wanted, is_odd) if wanted else 0
        if notes[0]:
            rounds.nearest = min(rounds.nearest, llabs(row - rounds.goal.row)
                                 + VECTOR_BITS * (half.vectors - 1 - highest_bit(notes[0])))
        changed |= notes[0]
        at_goal_column += half.rows[row * half.pitch + 2 * half.vectors * VECTOR_BYTES - 1] >> 7
    if rarely(at_goal_column == 1):
        for side in range(2):
            mark_reached(&rounds.halves[side], row, 0, is_odd)
    if changed:
        rounds.first, rounds.last = min(rounds.first, row), max(rounds.last, row)
    rounds.work += 4
    return changed != 0


cdef inline uint64_t enter_vectors(Rounds* rounds, const Half* half, int64_t row, uint64_t wanted,
                                   bint is_odd) noexcept nogil:
    """Enter the wanted vectors of half a row, and any into which they slide. Return those that changed."""
    cdef int64_t pitch = half.pitch, width = half.vectors * VECTOR_BYTES
    cdef const uint8_t* carry_words = simd(rounds.grid).carries
    cdef uint8_t* cells = half.rows + row * pitch
    cdef uint8_t* reached
    cdef uint64_t changed = 0, in_row = ~<uint64_t>0 >> (64 - half.vectors)
    cdef unsigned carry = 0, makes, passes, carries, has_next
    cdef Words is_free, before, seeds, total, now
    cdef int vector, count = 0
    while wanted:
        vector = lowest_bit(wanted)
        reached, has_next = cells + width + vector * VECTOR_BYTES, in_row >> vector >> 1 & 1
        is_free, before = load_words(reached - width), load_words(reached)
        # The bit beyond the last vector is another plane's.
        seeds = up(both(load_words(reached + 8), load_words(carry_words + VECTOR_BYTES * (7 + 8 * has_next))), 63)
        seeds = either(either(seeds, either(before, down(before, 1))),
                       either(load_words(reached - pitch), load_words(reached + pitch)))
        seeds = both(seeds, is_free)
        total = sum_of(is_free, seeds)
        makes = top_bits(either(seeds, without(is_free, total)))
        passes = makes | top_bits(without(is_free, sum_of(is_free, words_of(1))))
        carries = (passes + makes + carry) ^ passes ^ makes
        now = either(seeds, without(is_free, sum_of(total, load_words(carry_words + VECTOR_BYTES * (carries & 15)))))
        store_words(reached, now)
        now = differing(now, before)
        if is_odd:
            store_words(reached + width, either(load_words(reached + width), now))
        changed |= <uint64_t>(not are_zero(now)) << vector
        carry = (carries >> 4 & ~top_bits(before) >> 3) & has_next
        wanted, count = wanted & (wanted - 1), count + 1
        if rarely(<uint64_t>carry << vector << 1 & ~wanted):
            wanted |= <uint64_t>2 << vector
    rounds.work += 4 * count
    return changed


cdef inline int retrace(const Rounds* rounds, int64_t count, bint is_odd, Scratch* scratch,
                        Route* route) except -1 nogil:
    """Walk back from the goal, straight on where that is as short."""
    cdef uint8_t* steps = <uint8_t*>extend(&route.steps, count)
    cdef Point point = rounds.goal, goal = rounds.goal, before
    cdef int direction = NORTH
    cdef bint is_detour
    while count:
        before = moved(point, direction, 1)
        is_detour = (llabs(before.row - goal.row) + llabs(before.col - goal.col)
                     < llabs(point.row - goal.row) + llabs(point.col - goal.col))
        if (0 <= before.col < rounds.grid.shape[2] and plane_bit(rounds, before, 1)
                and plane_bit(rounds, before, 2) == is_odd ^ is_detour):
            point, is_odd, count = before, is_odd ^ is_detour, count - 1
            steps[count] = direction ^ 2
        else:
            direction = (direction + 1) & 3
        poll_interrupt(&scratch.interrupts, 1)
    route.first = cell_of(rounds.grid.bitmap, point)
    return 0
