# The subgoal graph (Uras, Koenig and Hernandez, 2013), which the index is built on.
#
# A subgoal is an open cell at which a shortest path may have to turn around a wall. Some shortest path between any two
# cells is a chain of legs from subgoal to subgoal, so the subgoals and the legs between them keep every
# distance. A corridor becomes its bends; an empty room becomes nothing.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport llabs

from mazefast._kernels.base cimport (Buffer, Interrupts, Stack, bit, count_bits, extend, highest_bit, load_word,
                                     lowest_bit, poll_interrupt, push)
from mazefast._kernels.index.arrays cimport Subgoals
from mazefast._kernels.model cimport CUT, FOUR, SCAN, Bitmap, Grid, Scratch, cells_from, cells_until, is_open, scan_mask
from mazefast._kernels.square.directions cimport (EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_EAST, SOUTH_WEST,
                                                  WEST, Point, cell_at, cell_of, legal_moves, moved, next_sides,
                                                  open_diagonals, point_of, straight_moves)
from mazefast._kernels.square.legs cimport is_sweep


cdef inline Point subgoal_at(const Subgoals* subgoals, int64_t number) noexcept nogil:
    return Point(subgoals.coordinates[2 * number], subgoals.coordinates[2 * number + 1])


# Lengths in the index are whole numbers, so equal paths tie exactly. This ratio is a convergent of the
# square root of 2, and orders any two paths of under 10^7 steps as their true lengths do.
cdef enum:
    STRAIGHT_UNITS = 93222358
    DIAGONAL_UNITS = 131836323


cdef inline double leg_units(Point a, Point b, int rule) noexcept nogil:
    cdef int64_t rows = llabs(b.row - a.row), cols = llabs(b.col - a.col)
    if rule == FOUR:
        return (rows + cols) * STRAIGHT_UNITS
    return max(rows, cols) * STRAIGHT_UNITS + min(rows, cols) * (DIAGONAL_UNITS - STRAIGHT_UNITS)


cdef inline bint is_subgoal(const Grid* grid, int64_t cell) noexcept nogil:
    cdef unsigned straight = straight_moves(grid.bitmap, cell)
    cdef unsigned between_open_sides = straight & next_sides(straight)
    if grid.rule >= CUT:
        return (legal_moves(grid.bitmap, cell, grid.rule) >> 4 & ~between_open_sides) != 0
    return (between_open_sides & ~open_diagonals(grid.bitmap, cell)) != 0


cdef inline int find_subgoals(const Grid* grid, Scratch* scratch, uint8_t* plain, int32_t* before, Buffer* points,
                              int64_t most) except -1 nogil:
    """Clear the subgoals from `plain`, a copy of the bitmap, and list them. False if there are over `most`."""
    cdef int64_t word, cell, count = 0
    cdef uint64_t remaining
    for word in range(grid.size // 64):
        before[word] = <int32_t>count
        remaining = load_word(plain + 8 * word)
        while remaining:
            cell = 64 * word + lowest_bit(remaining)
            remaining &= remaining - 1
            if is_subgoal(grid, cell):
                plain[cell >> 3] &= ~(1 << (cell & 7))
                (<Point*>extend(points, sizeof(Point)))[0] = point_of(grid.bitmap, cell)
                count += 1
        if count > most:
            return False
        poll_interrupt(&scratch.interrupts, 64)
    return True


cdef inline int64_t subgoal_number(const Grid* grid, const Subgoals* subgoals, int64_t cell) noexcept nogil:
    cdef int64_t byte = cell >> 6 << 3
    cdef uint64_t here = load_word(grid.bitmap.bits + byte) & ~load_word(subgoals.plain.bits + byte)
    return subgoals.before[cell >> 6] + count_bits(here & (bit(cell & 63) - 1))


cdef inline int64_t plain_run(Bitmap plain, int64_t cell, bint forward, int64_t reach) noexcept nogil:
    """Return how many cells in a row after `cell` are set in `plain`. The count may stop early, from `reach` up."""
    cdef int64_t steps = 0
    cdef uint64_t stops
    while True:
        if forward:
            stops = ~cells_from(plain, cell + steps + 1, 0) & scan_mask()
        else:
            stops = ~cells_until(plain, cell - steps - 1, 0) & scan_mask() << (64 - SCAN)
        if stops:
            return steps + (lowest_bit(stops) if forward else 63 - highest_bit(stops))
        steps += SCAN
        if steps >= reach:
            return steps


cdef inline int64_t run_to_subgoal(const Grid* grid, const Subgoals* subgoals, Point point, int64_t cell, int direction,
                                   int64_t reach, Stack* found) except -1 nogil:
    """List the subgoal that a run meets within `reach` steps, if any, and return how many other cells it passed."""
    cdef int64_t steps
    if direction & 1:
        steps = plain_run(subgoals.plain_columns, cell_at(subgoals.plain_columns, point.col, point.row),
                          direction == SOUTH, reach)
    else:
        steps = plain_run(subgoals.plain, cell, direction == EAST, reach)
    if steps >= reach:
        return reach
    cell += (steps + 1) * grid.moves.offsets[direction]
    if is_open(grid.bitmap, cell):
        push(found, subgoal_number(grid, subgoals, cell))
    return steps


cdef inline int sweep_to_subgoals(const Grid* grid, const Subgoals* subgoals, Point point, int direction, int one,
                                  int other, const int64_t* reaches, Stack* found) except -1 nogil:
    """Sweep in one direction, and list the subgoals that the runs off the sweep meet.

    No run need be longer than the one before it: what lies beyond is reached through the subgoal that stopped that one.
    """
    cdef int64_t cell = cell_of(grid.bitmap, point), one_reach = reaches[one], other_reach = reaches[other]
    while is_open(grid.bitmap, cell + grid.moves.offsets[direction]):
        if direction >= 4 and not ((one_reach and other_reach)
                                   or legal_moves(grid.bitmap, cell, grid.rule) >> direction & 1):
            break
        point = moved(point, direction, 1)
        cell += grid.moves.offsets[direction]
        if not is_open(subgoals.plain, cell):
            return push(found, subgoal_number(grid, subgoals, cell))
        if one_reach:
            one_reach = run_to_subgoal(grid, subgoals, point, cell, one, one_reach, found)
        if other_reach:
            other_reach = run_to_subgoal(grid, subgoals, point, cell, other, other_reach, found)
    return 0


cdef inline int subgoals_in_reach(const Grid* grid, const Subgoals* subgoals, Point source, Stack* found,
                                  Interrupts* interrupts) except -1 nogil:
    """List the subgoals that one leg from `source` reaches, unless another subgoal lies on a way as short."""
    cdef int64_t[4] reaches
    cdef int64_t span = 0
    cdef int direction
    found.size = 0
    if not subgoals.count:
        return 0
    for direction in range(4):
        if not is_sweep(direction, grid.rule):
            reaches[direction] = run_to_subgoal(grid, subgoals, source, cell_of(grid.bitmap, source), direction,
                                                grid.size, found)
            span += reaches[direction]
    if grid.rule == FOUR:
        sweep_to_subgoals(grid, subgoals, source, NORTH, WEST, EAST, reaches, found)
        sweep_to_subgoals(grid, subgoals, source, SOUTH, WEST, EAST, reaches, found)
    else:
        sweep_to_subgoals(grid, subgoals, source, NORTH_WEST, WEST, NORTH, reaches, found)
        sweep_to_subgoals(grid, subgoals, source, NORTH_EAST, EAST, NORTH, reaches, found)
        sweep_to_subgoals(grid, subgoals, source, SOUTH_EAST, EAST, SOUTH, reaches, found)
        sweep_to_subgoals(grid, subgoals, source, SOUTH_WEST, WEST, SOUTH, reaches, found)
    return poll_interrupt(interrupts, 16 + span * (1 + span // 256))
