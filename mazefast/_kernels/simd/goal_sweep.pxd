# The distances to sixteen goals at once, one in each lane, on a flat map with four neighbors and no costs.
# Each run of open cells is swept both ways, and passes its distances to the runs that it touches. Passes go down and
# up the map in turn, over the runs that have gained. Goals that lie near each other need the fewest.

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport bit, highest_bit, load_word, lowest_bit
from mazefast._kernels.model cimport Grid
from mazefast._kernels.simd.interface cimport FAR, GOAL_LANES, Contact, GoalBatch, Run, Runs


cdef extern from "simd/shorts.h" nogil:
    ctypedef struct Shorts "MfShorts":
        pass
    Shorts relaxed "mf_relaxed"(Shorts own, Shorts neighbor)
    bint relax_row "mf_relax_row"(Shorts* own, const Shorts* neighbors, int64_t count)
    void take_second_bits "mf_take_second_bits"(Shorts* cells, int16_t blank, uint16_t* bits, int16_t* greatest)

cdef enum:
    MAX_WORK_PER_CELL = 128  # past this, a search from each goal is quicker


cdef inline bint sweep_goals(const Grid* grid, Runs* runs, GoalBatch* batch) noexcept nogil:
    """Fill in the lengths and tables of a batch of goals, and return True.

    Return False if the work grew too large or a distance does not fit; `runs` cannot be used again after that.
    """
    cdef int64_t work = 0, before = -1, lane
    cdef bint is_downward = True
    for lane in range(batch.count):
        runs.distances[GOAL_LANES * <int64_t>batch.goals[lane] + lane] = 0
        mark(runs, run_holding(runs, batch.goals[lane]))
    while work > before:
        before = work
        work += pass_down(runs) if is_downward else pass_up(runs)
        is_downward = not is_downward
        if work > before:
            work += runs.count >> 7
        if work > MAX_WORK_PER_CELL * grid.size:
            return False
    for lane in range(batch.count):
        batch.lengths[lane] = runs.distances[GOAL_LANES * <int64_t>batch.starts[lane] + lane]
    return write_tables(grid, runs.distances, batch)


cdef inline int64_t run_holding(const Runs* runs, int32_t cell) noexcept nogil:
    cdef int64_t low = 0, high = runs.count - 1, middle
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if runs.all[middle].end <= cell else (low, middle)
    return low


cdef inline void mark(Runs* runs, int64_t run) noexcept nogil:
    runs.pending[run >> 6] |= bit(run & 63)


cdef inline int64_t pass_down(Runs* runs) noexcept nogil:
    cdef int64_t word, work = 0
    cdef uint64_t ahead
    cdef int place
    for word in range((runs.count + 63) >> 6):
        ahead = runs.pending[word]
        while ahead:
            place = lowest_bit(ahead)
            work += sweep_run(runs, 64 * word + place)
            ahead = runs.pending[word] & -bit(place)
    return work


cdef inline int64_t pass_up(Runs* runs) noexcept nogil:
    cdef int64_t word, work = 0
    cdef uint64_t ahead
    cdef int place
    for word in reversed(range((runs.count + 63) >> 6)):
        ahead = runs.pending[word]
        while ahead:
            place = highest_bit(ahead)
            work += sweep_run(runs, 64 * word + place)
            ahead = runs.pending[word] & (bit(place) - 1)
    return work


cdef inline int64_t sweep_run(Runs* runs, int64_t number) noexcept nogil:
    cdef const Run* run = &runs.all[number]
    cdef const Contact* contact
    cdef Shorts* first = <Shorts*>runs.distances + run.first
    cdef Shorts* last = <Shorts*>runs.distances + run.end - 1
    cdef Shorts eastward = first[0], westward = last[0]
    cdef uint64_t has_gained
    cdef int64_t i
    runs.pending[number >> 6] ^= bit(number & 63)
    for i in range(1, run.end - run.first):
        first[i] = eastward = relaxed(first[i], eastward)
        last[-i] = westward = relaxed(last[-i], westward)
    for i in range(run.contacts, run[1].contacts):
        contact = &runs.contacts[i]
        first = <Shorts*>runs.distances + contact.first
        has_gained = relax_row(first + contact.shift, first, contact.count)
        runs.pending[contact.run >> 6] |= has_gained << (contact.run & 63)
    return 16 + run.end - run.first


cdef inline bint write_tables(const Grid* grid, int16_t* distances, GoalBatch* batch) noexcept nogil:
    """Write the second bit of each distance to its goal's table, and reset the distances to FAR.

    Return False if a distance was too large to fit.
    """
    cdef uint16_t[4][GOAL_LANES] bits
    cdef int16_t[GOAL_LANES] greatest
    cdef int64_t word, part, lane
    memset(greatest, 0, sizeof(greatest))
    for word in range(grid.size >> 6):
        if load_word(grid.bitmap.bits + 8 * word):
            for part in range(4):
                take_second_bits(<Shorts*>distances + 64 * word + 16 * part, FAR, bits[part], greatest)
            for lane in range(batch.count):
                store_word(batch.tables[lane] + 8 * word, bits[0][lane] | <uint64_t>bits[1][lane] << 16
                           | <uint64_t>bits[2][lane] << 32 | <uint64_t>bits[3][lane] << 48)
    for lane in range(GOAL_LANES):
        if greatest[lane] == FAR:
            return False
    return True


cdef inline void store_word(uint8_t* address, uint64_t word) noexcept nogil:
    word = load_word(<const uint8_t*>&word)  # which puts its low byte first
    memcpy(address, &word, 8)
