# Mending a table of one bit a cell, by general/repair.pxd. The distances that it reads are decoded as it asks for them.
#
# A cell's bit and its color give its distance modulo 4, and so the distance of a neighbor that is known gives all of
# it. The first cell decoded is given any distance with the right remainder, since only differences count. Only where
# the edit touches cells that are not joined nearby is the way down to the goal walked, to tell how they differ.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t

from mazefast._kernels.agents.fleet cimport Fleet
from mazefast._kernels.base cimport Stack, push
from mazefast._kernels.general.repair cimport Repair, mend
from mazefast._kernels.model cimport Bitmap, Scratch, is_open


cdef enum:
    UNKNOWN = 0
    OUT_OF_REACH = -1
    FIRST_DISTANCE = 1 << 30  # so far from 0 that no difference reaches it

cdef struct Decoder:
    const Fleet* fleet
    const int32_t* regions  # as they were before the edit
    int32_t* before         # each decoded cell's old distance; the rest are UNKNOWN between repairs
    double* distances       # and its present one
    Stack* decoded
    uint8_t* table
    int32_t goal


cdef inline bint mend_narrow(Repair* repair, Decoder* decoder, Scratch* scratch) except -1 nogil:
    """Mend a table and return True, or return False and leave it as it was. `repair.scale` must make a step 1."""
    cdef int64_t i, cell, first = 0
    cdef int32_t offset = 0
    repair.reveal, repair.context, decoder.decoded = reveal, decoder, &scratch.frontiers[1]
    decoder.decoded.size = 0
    for i in range(repair.touched_count):
        cell = repair.touched[i]
        if decoder.before[cell] == UNKNOWN:
            if not was_in_reach(decoder, cell):
                decode(decoder, cell, OUT_OF_REACH)
            elif not first:
                decode(decoder, cell, FIRST_DISTANCE + remainder_at(decoder, cell))
                first = cell
            else:
                offset = offset or decoder.before[first] - steps_to_goal(decoder, first)
                decode(decoder, cell, offset + steps_to_goal(decoder, cell))
        reveal_around(decoder, cell)
    cdef bint is_mended = not first or mend(repair, decoder.distances, scratch)
    for i in range(decoder.decoded.size):
        cell = decoder.decoded.data[i]
        decoder.before[cell] = UNKNOWN
        if is_mended and decoder.distances[cell] < INFINITY:
            decoder.table[cell >> 3] &= ~(1 << (cell & 7))
            decoder.table[cell >> 3] |= (<int64_t>(decoder.distances[cell] + 0.5) >> 1 & 1) << (cell & 7)
    return is_mended


cdef inline bint was_in_reach(const Decoder* decoder, int64_t cell) noexcept nogil:
    return decoder.regions[cell] == decoder.regions[decoder.goal]


cdef inline int32_t remainder_at(const Decoder* decoder, int64_t cell) noexcept nogil:
    cdef int parity = decoder.fleet.sites[cell].color ^ decoder.fleet.sites[decoder.goal].color
    return 2 * is_open(Bitmap(decoder.table, 0), cell) + parity


cdef inline int decode(Decoder* decoder, int64_t cell, int32_t distance) except -1 nogil:
    push(decoder.decoded, cell)
    decoder.before[cell] = distance
    # INFINITY is a C float, so without the cast the distance would be rounded to one.
    decoder.distances[cell] = INFINITY if distance == OUT_OF_REACH else <double>distance
    return 0


cdef inline int reveal(void* context, int64_t cell) except -1 nogil:
    """Decode the neighbors of a decoded cell. Those that were in reach beside one that was not are touched cells."""
    cdef Decoder* decoder = <Decoder*>context
    cdef int32_t here = decoder.before[cell]
    cdef int64_t neighbor
    cdef int k
    for k in range(decoder.fleet.grid.moves.real_count):
        neighbor = cell + decoder.fleet.grid.moves.offsets[decoder.fleet.grid.moves.real_steps[k]]
        if decoder.before[neighbor] != UNKNOWN:
            continue
        if not was_in_reach(decoder, neighbor):
            decode(decoder, neighbor, OUT_OF_REACH)
        elif here != OUT_OF_REACH:
            decode(decoder, neighbor, here + 1 if (here + 1) & 3 == remainder_at(decoder, neighbor) else here - 1)
    return 0


cdef inline int reveal_around(Decoder* decoder, int64_t cell) except -1 nogil:
    """Decode as far as two steps from a cell, which joins the sides of a wall by way of its corners."""
    cdef int64_t i = decoder.decoded.size, end
    reveal(decoder, cell)
    end = decoder.decoded.size
    while i < end:
        if decoder.before[decoder.decoded.data[i]] != OUT_OF_REACH:
            reveal(decoder, decoder.decoded.data[i])
        i += 1
    return 0


cdef inline int32_t steps_to_goal(const Decoder* decoder, int64_t cell) noexcept nogil:
    """Count the steps down the table, on the map as it was. Going straight on is tried first, as it seldom fails."""
    cdef const int64_t* offsets = decoder.fleet.grid.moves.offsets
    cdef int32_t steps = 0, here = remainder_at(decoder, cell)
    cdef int64_t neighbor
    cdef int step = 0
    while cell != decoder.goal:
        neighbor = cell + offsets[step]
        if was_in_reach(decoder, neighbor) and remainder_at(decoder, neighbor) == (here - 1) & 3:
            cell, here, steps = neighbor, (here - 1) & 3, steps + 1
        else:
            step = step + 1 if step + 1 < decoder.fleet.grid.moves.count else 0
    return steps
