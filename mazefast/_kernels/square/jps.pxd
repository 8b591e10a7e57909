# Jump point search: A* that stops only where a shortest path may have to turn around a wall.
#
# Of equal paths it follows the one that sweeps first (diagonally; with four neighbors, north or south) and runs
# second (straight; with four neighbors, east or west). A run is scanned 56 cells at a time. Going east, it stops
# at x, where the side opens after a wall, or one cell sooner if corners may be cut:
#
#     # # # . .        side & ~(side << 1)
#     > > > x .
#
# A sweep queues the ends of its runs directly. Sweeps and runs also pause when they stray far from the present
# heuristic, so that a short query on a vast empty map does not scan to its edge.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport llabs

from mazefast._kernels.base cimport (Stack, extend, heap_least, heap_pop, heap_push, highest_bit, load_word,
                                     lowest_bit, poll_interrupt, pop, push, rarely)
from mazefast._kernels.general.early_exit cimport should_stop
from mazefast._kernels.general.heuristic cimport Box, Heuristic, bounding_box, gap_along, init_heuristic, stretched
from mazefast._kernels.model cimport (BACKWARD, CUT, DIAGONALS, ENTERED, FOUR, MANY_ENDS, OTHER_DIAGONALS, SCAN, TRACE,
                                      Bitmap, Ends, Grid, Query, Route, Scratch, begin_search, cells_from, cells_until,
                                      end_cell, has, is_open, needs_only, record, scan_mask, touch)
from mazefast._kernels.square.directions cimport (COL_STEP, EAST, ROW_STEP, WEST, Point, cell_at, cell_of, end_point,
                                                  legal_moves, moved)
from mazefast._kernels.square.legs cimport add_leg, go_direct, is_sweep


cdef struct Jump:
    Point point
    double length    # from the start
    int64_t parent   # its index in the list of jumps, shifted up by 4, and the direction of arrival

cdef struct Jumper:  # what each part of the search needs
    Bitmap bitmap, columns
    const int64_t* offsets
    int rule
    double diagonal  # in straight steps; 2 if there are none
    Ends goals
    Point low_goal, high_goal  # their bounding box
    const Heuristic* heuristic             # for several goals
    Bitmap stops                 # the cells that are closed, and the goals
    Bitmap goal_bits             # if there are several
    Scratch* scratch

cdef enum:
    NO_DIRECTION = 8
    WORK_PER_REPORT = 2048


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return needs_only(grid, query, DIAGONALS | OTHER_DIAGONALS | TRACE | BACKWARD | MANY_ENDS) and (
        grid.rule == FOUR or grid.columns.bits != NULL)


cdef inline double heuristic(const Jumper* jumper, Point point) noexcept nogil:
    """Return the heuristic of general/heuristic.pxd for a point, without its loop over facets."""
    cdef double least = INFINITY, saved = 2 - jumper.diagonal  # by each diagonal step
    cdef int64_t rows, cols
    cdef int i
    if jumper.goals.count == 1:
        rows, cols = llabs(point.row - jumper.low_goal.row), llabs(point.col - jumper.low_goal.col)
        return stretched(rows + cols - saved * min(rows, cols))
    for i in range(jumper.heuristic.count):
        rows = gap_along(1, &jumper.heuristic.targets[i], point.row)
        cols = gap_along(2, &jumper.heuristic.targets[i], point.col)
        least = min(least, rows + cols - saved * min(rows, cols))
    return stretched(least)


cdef inline int64_t run_forward(Bitmap bitmap, int64_t cell, int early, int64_t reach) noexcept nogil:
    """Return the steps to the next stop; or, if a wall comes first, minus the number of steps before the wall."""
    cdef int64_t done = 0
    cdef uint64_t walls, above, below, stops
    while True:
        walls = ~cells_from(bitmap, cell + done, 0)
        above, below = cells_from(bitmap, cell + done + early, -1), cells_from(bitmap, cell + done + early, 1)
        stops = (walls | (above & ~(above << 1)) | (below & ~(below << 1))) >> 1 & scan_mask()
        if stops:
            done += lowest_bit(stops) + 1
            return 1 - done if walls >> 1 & stops & (0 - stops) else done
        done += SCAN
        if done >= reach:
            return done


cdef inline int64_t run_backward(Bitmap bitmap, int64_t cell, int early, int64_t reach) noexcept nogil:
    cdef int64_t done = 0
    cdef uint64_t walls, above, below, stops
    while True:
        walls = ~cells_until(bitmap, cell - done, 0)
        above, below = cells_until(bitmap, cell - done - early, -1), cells_until(bitmap, cell - done - early, 1)
        stops = (walls | (above & ~(above >> 1)) | (below & ~(below >> 1))) << 1 & scan_mask() << (64 - SCAN)
        if stops:
            done += 64 - highest_bit(stops)
            return 1 - done if walls << 1 >> highest_bit(stops) & 1 else done
        done += SCAN
        if done >= reach:
            return done


cdef inline bint is_goal(const Jumper* jumper, Point point, int64_t cell) noexcept nogil:
    if jumper.goals.count > 1:
        return is_open(jumper.goal_bits, cell)
    return point.row == jumper.low_goal.row and point.col == jumper.low_goal.col


cdef inline int set_bit(Scratch* scratch, int64_t index) except -1 nogil:
    scratch.arena[index >> 3] |= 1 << (index & 7)
    return touch(scratch, index >> 3)


cdef inline int queue_jump(const Jumper* jumper, Point point, double length, int64_t parent,
                           int direction) except -1 nogil:
    cdef Jump* jump
    cdef int64_t cell = cell_of(jumper.bitmap, point)
    if is_open(jumper.stops, cell) and not is_goal(jumper, point, cell):
        return 0
    jump = <Jump*>extend(&jumper.scratch.jump_points, sizeof(Jump))
    jump.point, jump.length, jump.parent = point, length, parent << 4 | direction
    return heap_push(&jumper.scratch.heaps[0], length + heuristic(jumper, point),
                     jump - <Jump*>jumper.scratch.jump_points.data)


cdef inline int64_t run(const Jumper* jumper, Point point, int direction, double length, int64_t parent,
                        int64_t reach) except -1 nogil:
    """Queue the end of a run, and return 0. If it ends at a wall, queue nothing, and return the steps to that."""
    cdef Bitmap bitmap = jumper.columns if direction & 1 else jumper.bitmap
    cdef int64_t cell = cell_at(bitmap, point.col, point.row) if direction & 1 else cell_of(bitmap, point)
    cdef int64_t steps, ahead, i
    cdef Point goal
    if direction >= EAST:
        steps = run_forward(bitmap, cell, jumper.rule >= CUT, reach)
    else:
        steps = run_backward(bitmap, cell, jumper.rule >= CUT, reach)
    if (jumper.low_goal.col <= point.col <= jumper.high_goal.col if direction & 1
            else jumper.low_goal.row <= point.row <= jumper.high_goal.row):
        for i in range(jumper.goals.count):
            goal = end_point(jumper.goals, i)
            ahead = (goal.row - point.row) * ROW_STEP[direction] + (goal.col - point.col) * COL_STEP[direction]
            if 0 < ahead <= llabs(steps) and (goal.col == point.col if direction & 1 else goal.row == point.row):
                steps = ahead
        jumper.scratch.work += jumper.goals.count
        poll_interrupt(&jumper.scratch.interrupts, jumper.goals.count)
    if steps > 0:
        queue_jump(jumper, moved(point, direction, steps), length + steps, parent, direction)
    return 0 if steps > 0 else 1 - steps


cdef inline int64_t rows_alike(Bitmap bitmap, int64_t first, int64_t last, int64_t down, int64_t most) noexcept nogil:
    """Count the rows, up to `most`, that repeat the cells from `first` to `last`. `down` is the way to the next."""
    cdef const uint8_t* model = bitmap.bits + (first >> 3)
    cdef const uint8_t* row = model
    cdef int64_t end = (last >> 3) - (first >> 3) - 7, count = 0, i  # The last load may overlap the one before.
    cdef uint64_t head = ~<uint64_t>0 << (first & 7), tail = ~<uint64_t>0 >> (~last & 7), differing
    if end <= 0:
        head, tail, end = head & tail >> -8 * end, 0, 0
    while count < most:
        row += down >> 3
        differing = (load_word(row) ^ load_word(model)) & head | (load_word(row + end) ^ load_word(model + end)) & tail
        for i in range(8, end, 8):
            differing |= load_word(row + i) ^ load_word(model + i)
        if differing:
            break
        count += 1
    return count


cdef inline unsigned runs_of(int sweep_direction) noexcept nogil:
    """Return a bit for each of the two directions that branch off a sweep."""
    if sweep_direction < 4:
        return 1 << WEST | 1 << EAST
    return 1 << (sweep_direction & 3) | 1 << ((sweep_direction + 1) & 3)


cdef inline unsigned forced_moves(const Jumper* jumper, int64_t cell, int direction, unsigned moves) noexcept nogil:
    """Return the forced turns at a cell: those that no other path as short could make instead."""
    cdef unsigned forced = 0
    cdef int64_t behind
    cdef int hand, side, diagonal
    if jumper.rule < CUT and is_sweep(direction, jumper.rule):
        return 0
    for hand in range(2):
        if direction >= 4:
            side, diagonal = (direction + 2 + hand) & 3, 4 + ((direction + 1 + 2 * hand) & 3)
        else:
            side, diagonal = (direction + 1 + 2 * hand) & 3, 4 + ((direction + 3 * hand) & 3)
        if jumper.rule >= CUT:
            forced |= (~moves >> side & 1) << diagonal
        else:
            behind = jumper.offsets[side] - jumper.offsets[direction]
            forced |= (not is_open(jumper.bitmap, cell + behind)) * (1 << side | 1 << diagonal)
    return forced & moves


cdef inline int64_t sweep(const Jumper* jumper, Point point, int direction, double length, int64_t parent,
                          double bound) except -1 nogil:
    """Sweep diagonally from a point, running off to both sides at each cell, and return the sweep's number of steps."""
    cdef int64_t cell = cell_of(jumper.bitmap, point), steps = 0
    cdef unsigned moves, runs = runs_of(direction)
    cdef int one = lowest_bit(runs), other = highest_bit(runs)
    while True:
        steps += 1
        point = moved(point, direction, 1)
        cell += jumper.offsets[direction]
        moves = legal_moves(jumper.bitmap, cell, jumper.rule)
        if (is_open(jumper.stops, cell) or forced_moves(jumper, cell, direction, moves)
                or (steps & 3 == 0 and length + steps * jumper.diagonal + heuristic(jumper, point) > bound)):
            queue_jump(jumper, point, length + steps * jumper.diagonal, parent, direction)
            return steps
        if moves >> one & 1:
            run(jumper, point, one, length + steps * jumper.diagonal, parent, <int64_t>bound)
        if moves >> other & 1:
            run(jumper, point, other, length + steps * jumper.diagonal, parent, <int64_t>bound)
        if not moves >> direction & 1:
            return steps


cdef inline int64_t sweep_rows(const Jumper* jumper, Point point, int direction, double length, int64_t parent,
                               double bound) except -1 nogil:
    """Do as `sweep` does, with four neighbors. Return the number of rows that were scanned.

    If both runs of a row end at walls, then the rows that repeat it from wall to wall have no jump point either. Those
    are compared, a word at a time, and not scanned. Rooms, halls and enlarged pictures are nearly all such rows.
    """
    cdef int64_t cell = cell_of(jumper.bitmap, point), down = jumper.offsets[direction], steps = 0, scanned = 0
    cdef int64_t west, east, most, skipped = 0
    while is_open(jumper.bitmap, cell + down):
        steps, scanned, cell, point = steps + 1, scanned + 1, cell + down, moved(point, direction, 1)
        if is_open(jumper.stops, cell) or ((skipped or steps & 3 == 0)
                                           and length + steps + heuristic(jumper, point) > bound):
            queue_jump(jumper, point, length + steps, parent, direction)
            break
        west = run(jumper, point, WEST, length + steps, parent, <int64_t>bound)
        east, skipped = run(jumper, point, EAST, length + steps, parent, <int64_t>bound), 0
        most = jumper.low_goal.row - point.row if down > 0 else point.row - jumper.high_goal.row
        if west and east and not jumper.low_goal.row <= point.row <= jumper.high_goal.row:
            most = most if most > 0 else 16 + <int64_t>bound // 8
            skipped = max(rows_alike(jumper.bitmap, cell - west, cell + east, down, most) - 1, 0)
            steps, cell, point = steps + skipped, cell + skipped * down, moved(point, direction, skipped)
    return scanned


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.accelerator = "jps"
    if not has(query, MANY_ENDS | TRACE) and go_direct(grid, query, route):
        return True
    cdef Box box = bounding_box(grid, query.goals)
    cdef uint8_t* bits = begin_search(scratch, grid.size >> (2 if query.goals.count > 1 else 3))
    cdef Heuristic targets
    cdef double diagonal = 2 if grid.rule == FOUR else grid.moves.lengths[4] / grid.moves.lengths[0]
    cdef Jumper state = Jumper(grid.bitmap, grid.columns, &grid.moves.offsets[0], grid.rule, diagonal, query.goals,
                               Point(box.low.at[1], box.low.at[2]), Point(box.high.at[1], box.high.at[2]), &targets,
                               Bitmap(bits, 0), Bitmap(bits + (grid.size >> 3), 0), scratch)
    cdef const Jumper* jumper = &state
    cdef int64_t i, node, cell, work = 0
    cdef unsigned moves, natural
    cdef int direction
    cdef double bound
    cdef Jump jump
    targets.count = 1
    if query.goals.count > 1:
        init_heuristic(&targets, grid, query)
    for i in range(query.goals.count):
        set_bit(scratch, end_cell(grid, query.goals, i))
        set_bit(scratch, end_cell(grid, query.goals, i) + grid.size * (query.goals.count > 1))
    for i in range(query.starts.count):
        queue_jump(jumper, end_point(query.starts, i), 0, 0, NO_DIRECTION)
    while scratch.heaps[0].size:
        work += 64 + 16 * targets.count
        if rarely(work > WORK_PER_REPORT):
            if should_stop(grid, query, scratch, work):
                break
            work = 0
        bound = 1.125 * heap_least(&scratch.heaps[0])
        node = heap_pop(&scratch.heaps[0])
        jump = (<Jump*>scratch.jump_points.data)[node]
        cell = cell_of(grid.bitmap, jump.point)
        if is_open(jumper.stops, cell) and not is_goal(jumper, jump.point, cell):
            continue
        record(query, route, cell, ENTERED)
        if is_open(jumper.stops, cell):
            return join_jumps(grid, node, scratch, route)
        set_bit(scratch, cell)
        moves, direction = legal_moves(grid.bitmap, cell, grid.rule), jump.parent & 15
        if direction != NO_DIRECTION:
            natural = 1 << direction | (runs_of(direction) if is_sweep(direction, grid.rule) else 0)
            moves = (moves & natural) | forced_moves(jumper, cell, direction, moves)
        while moves:
            direction = lowest_bit(moves)
            moves &= moves - 1
            if grid.rule == FOUR and direction & 1:
                work += 24 * sweep_rows(jumper, jump.point, direction, jump.length, node, bound)
            elif direction >= 4:
                work += 16 * sweep(jumper, jump.point, direction, jump.length, node, bound)
            else:
                run(jumper, jump.point, direction, jump.length, node, <int64_t>bound)
    return False


cdef inline int join_jumps(const Grid* grid, int64_t node, Scratch* scratch, Route* route) except -1 nogil:
    cdef const Jump* jumps = <Jump*>scratch.jump_points.data
    cdef Stack* chain = &scratch.frontiers[0]
    while (jumps[node].parent & 15) != NO_DIRECTION:
        push(chain, node)
        node = jumps[node].parent >> 4
    route.first = cell_of(grid.bitmap, jumps[node].point)
    while chain.size:
        node = pop(chain)
        add_leg(&route.steps, jumps[jumps[node].parent >> 4].point, jumps[node].point, grid.rule)
    return True
