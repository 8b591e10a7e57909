# A leg is the way between two points that is tried first: a sweep in one direction, then a run in another.

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport llabs
from libc.string cimport memset

from mazefast._kernels.base cimport Buffer, extend
from mazefast._kernels.model cimport FOUR, Bitmap, Grid, Query, Route, is_open
from mazefast._kernels.square.directions cimport EAST, NORTH, SOUTH, WEST, Point, cell_of, end_point, legal_moves


cdef struct Leg:
    int directions[2]
    int64_t counts[2]


cdef inline bint is_sweep(int direction, int rule) noexcept nogil:
    """Return True if a direction is that of a sweep: diagonal or, with four neighbors, north or south."""
    return direction & 1 if rule == FOUR else direction >= 4


cdef inline Leg leg_between(Point a, Point b, int rule) noexcept nogil:
    cdef Leg leg
    cdef int64_t rows = llabs(b.row - a.row), cols = llabs(b.col - a.col)
    cdef int vertical = SOUTH if b.row > a.row else NORTH, horizontal = EAST if b.col > a.col else WEST
    if rule == FOUR:
        leg.directions[0], leg.directions[1] = vertical, horizontal
        leg.counts[0], leg.counts[1] = rows, cols
    else:
        leg.directions[0] = 4 + (horizontal if vertical == horizontal + 1 else vertical)
        leg.directions[1] = vertical if rows > cols else horizontal
        leg.counts[0], leg.counts[1] = min(rows, cols), llabs(rows - cols)
    return leg


cdef inline bint leg_is_clear(const Grid* grid, Point a, Point b, Bitmap passable) noexcept nogil:
    """Return True if every step from a to b is legal, and every cell between them is set in `passable`."""
    cdef Leg leg = leg_between(a, b, grid.rule)
    cdef int64_t cell = cell_of(grid.bitmap, a), last = cell_of(grid.bitmap, b), _
    cdef int part, direction
    for part in range(2):
        direction = leg.directions[part]
        for _ in range(leg.counts[part]):
            if direction >= 4 and not legal_moves(grid.bitmap, cell, grid.rule) >> direction & 1:
                return False
            cell += grid.moves.offsets[direction]
            if cell != last and not is_open(passable, cell):
                return False
    return True


cdef inline int add_leg(Buffer* steps, Point a, Point b, int rule) except -1 nogil:
    cdef Leg leg = leg_between(a, b, rule)
    cdef uint8_t* added = <uint8_t*>extend(steps, leg.counts[0] + leg.counts[1])
    memset(added, leg.directions[0], leg.counts[0])
    memset(added + leg.counts[0], leg.directions[1], leg.counts[1])
    return 0


cdef inline int go_direct(const Grid* grid, const Query* query, Route* route) except -1 nogil:
    """Take the leg from the one start to the one goal, if nothing is in its way."""
    cdef Point start = end_point(query.starts, 0), goal = end_point(query.goals, 0)
    if not leg_is_clear(grid, start, goal, grid.bitmap):
        return False
    route.first = cell_of(grid.bitmap, start)
    add_leg(&route.steps, start, goal, grid.rule)
    return True
