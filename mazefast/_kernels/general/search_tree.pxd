# What the general searches do with their marks, a byte per cell: set them up, and follow them into a route.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.base cimport Buffer, append_byte, poll_interrupt, prefetch
from mazefast._kernels.model cimport (BOTH_ENDS, FIRST_STEP, GOAL_MARK, GOAL_SIDE, MARK_BITS, MARK_MASK, START_SIDE,
                                      Grid, Query, Route, Scratch, begin_search, edge_cost, end_cell, follow, has,
                                      opposite, side_of, step_back, step_mark, touch, turn_around, way_back)


cdef enum:
    AHEAD = 8  # look_ahead is called for a cell this many cells before its turn


cdef inline uint8_t* begin_parents(const Grid* grid, const Query* query, Scratch* scratch) except NULL nogil:
    """Begin a search and return its blank marks. In a search from one end, the goals are marked already."""
    cdef uint8_t* parents = begin_search(scratch, grid.size)
    cdef int64_t i
    if not has(query, BOTH_ENDS):
        for i in range(query.goals.count):
            set_mark(scratch, parents, end_cell(grid, query.goals, i), GOAL_MARK)
    return parents


cdef inline int set_mark(Scratch* scratch, uint8_t* parents, int64_t cell, int mark) except -1 nogil:
    touch(scratch, cell)
    parents[cell] = mark
    return 0


cdef inline int64_t entry_after(const Grid* grid, int64_t cell, int step, int side) noexcept nogil:
    """Return the entry for the neighbor that a step leads to.

    Its mark holds the opposite of the way back, which for a link is not the step taken.
    """
    return follow(grid, cell, step) << MARK_BITS | step_mark(opposite(way_back(grid, cell, step)), side)


cdef inline void list_entry_steps(const Grid* grid, int64_t* to_entry) noexcept nogil:
    """List, for each real step, what to add to `cell << MARK_BITS | side` to get `entry_after` of a regular cell."""
    cdef int i, step
    for i in range(grid.moves.real_count):
        step = grid.moves.real_steps[i]
        to_entry[i] = grid.moves.offsets[step] * (1 << MARK_BITS) + step_mark(step, START_SIDE)


cdef inline uint64_t steps_beyond(const Grid* grid, const uint8_t* parents, int64_t cell, uint64_t steps,
                                  int side) noexcept nogil:
    """Return `steps` without those that land on a cell that this side has marked. Links are not filtered."""
    cdef uint64_t marked = 0
    cdef int step, mark
    for step in range(grid.moves.count):
        mark = parents[follow(grid, cell, step)]
        marked |= <uint64_t>((mark != 0) & (side_of(mark) == side)) << step
    return steps & ~marked


cdef inline int64_t parent_of(const Grid* grid, int64_t cell, int mark) noexcept nogil:
    """Return the cell that `cell` was entered from. For an end point, return 0: a margin cell that is never marked."""
    return follow(grid, cell, step_back(mark)) if mark >= FIRST_STEP else 0


cdef inline double entry_cost(const Grid* grid, int64_t entry, bint backward) noexcept nogil:
    """Return the cost of the step that made an entry."""
    cdef int64_t cell = entry >> MARK_BITS
    cdef int back = step_back(entry & MARK_MASK)
    return edge_cost(grid, cell, follow(grid, cell, back), back, not backward)


cdef inline void look_ahead(const Grid* grid, const uint8_t* parents, int64_t cell) noexcept nogil:
    """Fetch the marks around a cell whose turn will soon come."""
    cdef int axis
    for axis in range(3 - grid.ndim, 2):
        prefetch(parents + cell - grid.strides[axis])
        prefetch(parents + cell + grid.strides[axis])


cdef inline int walk_back(const Grid* grid, const uint8_t* parents, int64_t cell, int mark, Scratch* scratch,
                          Buffer* steps) except -1 nogil:
    """Append the steps from a cell that was entered by `mark` back to its end point."""
    while mark >= FIRST_STEP:
        append_byte(steps, step_back(mark))
        cell = follow(grid, cell, step_back(mark))
        mark = parents[cell]
        poll_interrupt(&scratch.interrupts, 1)
    return 0


cdef inline int join(const Grid* grid, const uint8_t* parents, int64_t entry, Scratch* scratch,
                     Route* route) except -1 nogil:
    """Build the route through an entry that has stepped onto a cell of the other side. Returns True."""
    cdef int64_t met = entry >> MARK_BITS
    cdef int[2] entered_by
    entered_by[side_of(entry)], entered_by[1 - side_of(entry)] = entry & MARK_MASK, parents[met]
    route.steps.size = 0
    route.first = met
    walk_back(grid, parents, met, entered_by[START_SIDE], scratch, &route.steps)
    turn_around(grid, route)
    walk_back(grid, parents, met, entered_by[GOAL_SIDE], scratch, &route.steps)
    return True
