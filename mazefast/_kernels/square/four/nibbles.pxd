# With four neighbors a mark fits half a byte, and an entry is `cell << 4 | mark`. A cell is tested when its entry's
# turn comes, not when it is queued, so queueing has no branch.

from libc.stdint cimport int64_t, uint8_t, uint16_t
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport Buffer, add_four, append, append_byte, extend, poll_interrupt
from mazefast._kernels.model cimport (BOTH_ENDS, END_POINT, FIRST_STEP, GOAL_MARK, GOAL_SIDE, START_SIDE, Grid, Query,
                                      Route, Scratch, begin_search, end_cell, has, reverse_steps, side_of, step_back,
                                      step_mark, touch)
from mazefast._kernels.square.directions cimport offset_of


cdef extern from "square/tables.h":
    ctypedef struct MarkMasks "MfMarkMasks":
        uint8_t half           # of a byte of two marks
        uint8_t mark           # placed in that half
        uint16_t not_backward  # every direction but the way back
    const MarkMasks[32] MARK_MASKS "MF_MARK_MASKS"  # by the low five bits of an entry

cdef enum:
    NIBBLE_BITS = 4
    NIBBLE = 15

cdef struct SuccessorTable:  # for each set of straight moves, what to add to an entry to get its neighbors' entries
    int64_t offsets[16][4]
    uint8_t counts[16]


cdef inline int mark_at(const uint8_t* parents, int64_t cell) noexcept nogil:
    return parents[cell >> 1] >> (cell << 2 & 4) & NIBBLE


cdef inline int add_mark(Scratch* scratch, uint8_t* parents, int64_t cell, int mark) except -1 nogil:
    parents[cell >> 1] |= mark << (cell << 2 & 4)
    return touch(scratch, cell >> 1)


cdef inline int64_t nibble_end(int64_t cell, int side) noexcept nogil:
    return cell << NIBBLE_BITS | (END_POINT + side)


cdef inline uint8_t* begin_nibbles(const Grid* grid, const Query* query, Scratch* scratch) except NULL nogil:
    """Begin a search and return its blank marks. In a search from one end, the goals are marked already."""
    cdef uint8_t* parents = begin_search(scratch, grid.size >> 1)
    cdef int64_t i
    if not has(query, BOTH_ENDS):
        for i in range(query.goals.count):
            add_mark(scratch, parents, end_cell(grid, query.goals, i), GOAL_MARK)
    return parents


cdef inline void list_successors(SuccessorTable* table, int64_t stride, int64_t span,
                                 const uint8_t* order) noexcept nogil:
    """Lay out each set of moves, `span` cells long, in the given order of the four straight directions."""
    cdef int[16] sets  # of the directions so far
    cdef int k, i, moves, more
    sets[0] = table.counts[0] = 0
    memset(table.offsets[0], 0, 4 * sizeof(int64_t))
    for k in range(4):
        for i in range(1 << k):
            moves = sets[i]
            more = sets[i + (1 << k)] = moves | 1 << order[k]
            memcpy(table.offsets[more], table.offsets[moves], 4 * sizeof(int64_t))
            table.offsets[more][table.counts[moves]] = (span * offset_of(stride, order[k]) * (1 << NIBBLE_BITS)
                                                        + step_mark(order[k], START_SIDE))
            table.counts[more] = table.counts[moves] + 1


cdef inline int64_t* queue_successors(const SuccessorTable* table, int64_t* tail, int64_t entry,
                                      unsigned moves) noexcept nogil:
    """Append the entries for `moves`. It writes four whatever their number, so there must be room for four."""
    add_four(tail, entry & ~(NIBBLE - 1), table.offsets[moves])
    return tail + table.counts[moves]


cdef inline int join_nibbles(const Grid* grid, const uint8_t* parents, int64_t entry, int64_t span, Scratch* scratch,
                             Route* route) except -1 nogil:
    """Build the route through an entry that has stepped onto a cell of the other side. Returns True."""
    cdef int side = side_of(entry), mark = entry & NIBBLE, _
    cdef int64_t met = entry >> NIBBLE_BITS
    cdef int64_t[2] cells = [met, met]
    cdef Buffer* trails[2]
    trails[START_SIDE], trails[GOAL_SIDE] = &route.steps, &scratch.spare_steps
    cells[side] = 0  # a cell in the margin, which never has a mark
    if mark >= FIRST_STEP:
        for _ in range(span):
            append_byte(trails[side], step_back(mark))
        cells[side] = met + span * grid.moves.offsets[step_back(mark)]
    walk_both_back(grid, parents, span, cells, trails, scratch)
    route.first = cells[START_SIDE] or met
    reverse_steps(route.steps.data, route.steps.size)
    append(&route.steps, scratch.spare_steps.data, scratch.spare_steps.size)
    return True


cdef inline int walk_both_back(const Grid* grid, const uint8_t* parents, int64_t span, int64_t* cells, Buffer** trails,
                               Scratch* scratch) except -1 nogil:
    """Follow the marks from two cells to their end points: both at once, since each step waits on a load."""
    cdef int64_t one = cells[0], other = cells[1], batch = 64, i, _
    cdef int64_t[12] back, advance
    cdef int one_mark, other_mark
    cdef uint8_t* one_trail
    cdef uint8_t* other_trail
    for i in range(12):
        advance[i] = span if i >= FIRST_STEP else 0
        back[i] = advance[i] * grid.moves.offsets[step_back(i) & 3]
    while mark_at(parents, one) >= FIRST_STEP or mark_at(parents, other) >= FIRST_STEP:
        one_trail, other_trail = <uint8_t*>extend(trails[0], 2 * batch), <uint8_t*>extend(trails[1], 2 * batch)
        for _ in range(batch):
            one_mark, other_mark = mark_at(parents, one), mark_at(parents, other)
            if (one_mark | other_mark) < FIRST_STEP:
                break
            one_trail[0] = one_trail[1] = step_back(one_mark)
            other_trail[0] = other_trail[1] = step_back(other_mark)
            one_trail, other_trail = one_trail + advance[one_mark], other_trail + advance[other_mark]
            one, other = one + back[one_mark], other + back[other_mark]
        trails[0].size, trails[1].size = one_trail - trails[0].data, other_trail - trails[1].data
        poll_interrupt(&scratch.interrupts, batch)
        batch = min(2 * batch, 1 << 16)
    cells[0], cells[1] = one, other
    return 0
