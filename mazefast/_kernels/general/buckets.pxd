# Dijkstra's algorithm on Dial's buckets, where no step is free and the dearest is at most 1000 times the cheapest.
#
# The queue is a ring of buckets, each one cheapest step wide. No cell can improve another in its own bucket, so a
# bucket needs no sorting, and its cells go through each stage together: keep each cell's best offer, list the
# neighbors, file new offers. The stages have few branches to guess, so their cache misses overlap.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from mazefast._kernels.general.offers cimport accept_offer, is_outbid, is_settled, levels_per_cost, offer_mark
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.general.trail cimport begin_marks, entry_after, join, set_mark
from mazefast._kernels.grid cimport MOST_STEPS, Grid, cheapest_step, dearest_step, follow, legal_steps, step_price
from mazefast._kernels.interrupts cimport poll_interrupt
from mazefast._kernels.marks cimport GOAL_MARK, MARK_BITS, MARK_MASK, START_SIDE, end_entry
from mazefast._kernels.memory cimport Buffer, append, extend, zeroed
from mazefast._kernels.portable cimport hash_of, highest_bit, take_lowest
from mazefast._kernels.query cimport Query, end_cell
from mazefast._kernels.route cimport Route
from mazefast._kernels.scratch cimport BUCKETS, Scratch, touch
from mazefast._kernels.watch cimport should_stop


cdef enum:
    GROUP = 64  # cells that go through the stages together

cdef struct Offer:
    double distance
    int64_t entry

cdef struct Ring:
    Buffer* buckets
    int64_t mask             # one less than the number of buckets in use
    double buckets_per_cost
    double levels_per_cost
    int64_t waiting          # offers, in all the buckets


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return (1e-280 < cheapest_step(grid) < 1e280 and dearest_step(grid) < (BUCKETS - 4) * cheapest_step(grid)
            and not query.tracing and query.initial == NULL)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* marks = begin_marks(grid, query, scratch)
    cdef Ring ring = empty_ring(grid, scratch)
    cdef Offer offer, best = Offer(INFINITY, 0)
    cdef Offer* offers
    cdef int64_t i, count = 0, turn = 0
    for i in range(query.starts.count):
        file_offer(&ring, Offer(0, end_entry(end_cell(grid, query.starts, i), START_SIDE)), True)
    while ring.waiting and not should_stop(grid, query, scratch, 32 * count):
        while not ring.buckets[turn & ring.mask].size:
            turn += 1
        count = take_best_offers(&ring, &ring.buckets[turn & ring.mask], marks, scratch)
        offers = <Offer*>scratch.records.data
        for i in range(count):
            offer = offers[i]
            if marks[offer.entry >> MARK_BITS] == GOAL_MARK:
                best = offer if offer.distance < best.distance else best
                continue
            set_mark(scratch, marks, offer.entry >> MARK_BITS, offer.entry & MARK_MASK)
            if route.distances != NULL:
                route.distances[offer.entry >> MARK_BITS] = offer.distance
        if best.entry:
            return join(grid, marks, best.entry, scratch, route) and straighten(grid, query, scratch, route)
        for i in range((count + GROUP - 1) // GROUP):
            make_offers(grid, query, scratch, &ring, marks, offers + GROUP * i, min(count - GROUP * i, GROUP))
    return False


cdef inline Ring empty_ring(const Grid* grid, Scratch* scratch) except * nogil:
    cdef double per_cost = (1 + 1e-6) / cheapest_step(grid)  # a shade narrower than a step, whatever the rounding
    cdef int64_t mask = (<int64_t>2 << highest_bit(<int64_t>(dearest_step(grid) * per_cost) + 2)) - 1, i
    if scratch.buckets == NULL:
        scratch.buckets = <Buffer*>zeroed(BUCKETS * sizeof(Buffer))
    for i in range(mask + 1):
        scratch.buckets[i].size = 0
    return Ring(scratch.buckets, mask, per_cost, levels_per_cost(dearest_step(grid)), 0)


cdef inline int file_offer(Ring* ring, Offer offer, bint wanted) except -1 nogil:
    """An offer that is not wanted is written and taken back, which is quicker than guessing a branch."""
    cdef Buffer* bucket = &ring.buckets[<int64_t>(offer.distance * ring.buckets_per_cost) & ring.mask]
    append(bucket, &offer, sizeof(Offer))
    bucket.size -= sizeof(Offer) * (not wanted)
    ring.waiting += wanted
    return 0


cdef inline int64_t take_best_offers(Ring* ring, Buffer* bucket, const uint8_t* marks,
                                     Scratch* scratch) except -1 nogil:
    """Empty a bucket into `scratch.records`, keeping each unsettled cell's least offer. Returns their number."""
    cdef Offer* offers = <Offer*>bucket.data
    cdef int64_t count = bucket.size // <int64_t>sizeof(Offer), live = 0, kept = 0, i, cell
    cdef Offer offer
    ring.waiting, bucket.size, scratch.records.size = ring.waiting - count, 0, 0
    for i in range(count):
        offer = offers[live] = offers[i]
        cell = offer.entry >> MARK_BITS
        live += not (is_settled(marks[cell]) | is_outbid(marks[cell], offer_mark(offer.distance, ring.levels_per_cost)))
    cdef int bits = highest_bit(live + 1) + 3
    cdef Offer* best = <Offer*>extend(&scratch.records, live * sizeof(Offer) + (sizeof(uint32_t) << bits))
    cdef uint32_t* table = <uint32_t*>(best + live)  # a hash table of places in `best`, counted from 1
    cdef uint64_t slot
    memset(table, 0, sizeof(uint32_t) << bits)
    for i in range(live):
        offer = offers[i]
        slot = hash_of(offer.entry >> MARK_BITS, bits)
        while table[slot] and (best[table[slot] - 1].entry ^ offer.entry) >> MARK_BITS:
            slot = (slot + 1) & ((<uint64_t>1 << bits) - 1)
        if not table[slot]:
            best[kept], kept = offer, kept + 1
            table[slot] = <uint32_t>kept
        elif offer.distance < best[table[slot] - 1].distance:
            best[table[slot] - 1] = offer
    return kept


cdef inline int make_offers(const Grid* grid, const Query* query, Scratch* scratch, Ring* ring, uint8_t* marks,
                            const Offer* group, int64_t count) except -1 nogil:
    cdef uint32_t[GROUP * MOST_STEPS + 1] listed  # a place in the group, and a step to an unsettled neighbor
    cdef int64_t i, cell, listed_count = 0
    cdef uint64_t steps
    cdef int step
    cdef Offer offer
    for i in range(count):
        cell = group[i].entry >> MARK_BITS
        steps = legal_steps(grid, cell, query.backward)
        while steps:
            step = take_lowest(&steps)
            listed[listed_count] = <uint32_t>(i << 8 | step)
            listed_count += not is_settled(marks[follow(grid, cell, step)])
    for i in range(listed_count):
        offer, step = group[listed[i] >> 8], listed[i] & 255
        cell = offer.entry >> MARK_BITS
        offer.entry = entry_after(grid, cell, step, START_SIDE)
        offer.distance += step_price(grid, cell, offer.entry >> MARK_BITS, step, query.backward)
        if offer.distance <= query.limit:
            touch(scratch, offer.entry >> MARK_BITS)
            file_offer(ring, offer, accept_offer(&marks[offer.entry >> MARK_BITS],
                                                 offer_mark(offer.distance, ring.levels_per_cost)))
    return poll_interrupt(&scratch.interrupts, 4 * count)
