# Dijkstra's algorithm on Dial's buckets, where no step is free and the dearest is at most 1000 times the cheapest.
#
# The queue is a ring of buckets, each one cheapest step wide. No cell can improve another in its own bucket, so a
# bucket's cells go through each stage together: sort, settle, list the neighbors, file new offers. The stages have few
# branches to guess, so their cache misses overlap.
#
# Where a step pays for the cell that it enters, the first offer to a cell is the best of those by steps as long. So
# the cell's mark keeps the rank of that length, and only a shorter step may offer again.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

from mazefast._kernels.bitmap cimport is_open
from mazefast._kernels.costs cimport ENTERED_CELL, UNIT, address_of_cost
from mazefast._kernels.general.offers cimport OFFERED, accept_offer, is_settled, levels_per_cost, offer_mark
from mazefast._kernels.general.ring cimport BUCKETS, Ring, file_offer, make_ring, take_bucket
from mazefast._kernels.general.sorting cimport Offer, sorted_offers
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.general.trail cimport (AHEAD, begin_marks, entry_after, join, list_entry_steps, look_ahead,
                                              price_of_entry, set_mark)
from mazefast._kernels.grid cimport (MOST_STEPS, Grid, cheapest_step, dearest_step, is_irregular, legal_steps,
                                     needs_only_landing)
from mazefast._kernels.interrupts cimport poll_interrupt
from mazefast._kernels.marks cimport GOAL_MARK, MARK_BITS, MARK_MASK, START_SIDE, end_entry
from mazefast._kernels.portable cimport prefetch, take_lowest
from mazefast._kernels.query cimport Query, end_cell
from mazefast._kernels.route cimport Route
from mazefast._kernels.scratch cimport Scratch, lists_touches, touch
from mazefast._kernels.watch cimport should_stop


cdef enum:
    GROUP = 64  # cells that go through the stages together

cdef struct Ranking:
    bint is_on
    uint8_t ranks[MOST_STEPS]  # as marks; if it is off, they let every offer through
    int64_t to_entry[MOST_STEPS]


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return (1e-280 < cheapest_step(grid) < 1e280 and dearest_step(grid) < (BUCKETS - 4) * cheapest_step(grid)
            and not query.tracing and query.initial == NULL)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* marks = begin_marks(grid, query, scratch)
    cdef Offer* offers
    cdef int64_t i, cell, count = 0, live, turn = 0
    cdef Ring ring
    cdef Ranking ranking
    make_ring(&ring, cheapest_step(grid), dearest_step(grid), &scratch.pool)
    rank_steps(&ranking, grid, query.backward)
    for i in range(query.starts.count):
        file_offer(&ring, Offer(0, end_entry(end_cell(grid, query.starts, i), START_SIDE)), True)
    while ring.waiting and not should_stop(grid, query, scratch, 32 * count):
        while not ring.ends[turn & ring.mask]:
            turn += 1
        count, live = take_bucket(&ring, turn, marks, &scratch.taken), 0
        offers = sorted_offers(<Offer*>scratch.taken.data, count, turn / ring.buckets_per_cost,
                               1 / ring.buckets_per_cost, &scratch.records)
        for i in range(count):
            offers[live], cell = offers[i], offers[i].entry >> MARK_BITS
            if marks[cell] == GOAL_MARK:
                return join(grid, marks, offers[i].entry, scratch, route) and straighten(grid, query, scratch, route)
            if not is_settled(marks[cell]):
                set_mark(scratch, marks, cell, offers[i].entry & MARK_MASK)
                live += 1
        for i in range(live if route.distances != NULL else 0):
            route.distances[offers[i].entry >> MARK_BITS] = offers[i].distance
        for i in range((live + GROUP - 1) // GROUP):
            make_offers(grid, query, scratch, &ring, &ranking, marks, offers + GROUP * i, live - GROUP * i)
    return False


cdef inline void rank_steps(Ranking* ranking, const Grid* grid, bint backward) noexcept nogil:
    cdef int i, other
    list_entry_steps(grid, ranking.to_entry)
    ranking.is_on = not grid.links.count and (
        grid.costs.pricing == UNIT or (grid.costs.pricing == ENTERED_CELL and not backward))
    memset(ranking.ranks, OFFERED if ranking.is_on else OFFERED - 1, MOST_STEPS)
    for i in range(grid.moves.count if ranking.is_on else 0):
        for other in range(grid.moves.count):
            ranking.ranks[i] += grid.moves.lengths[other] < grid.moves.lengths[i]


cdef inline Offer* list_offer(Offer* end, Offer offer, bint is_legal, uint8_t rank, uint8_t* marks) noexcept nogil:
    """Add an offer to a list, unless its cell's mark rules it out. Returns the list's new end."""
    cdef uint8_t mark = marks[offer.entry >> MARK_BITS]
    cdef bint is_better = is_legal & (<uint8_t>(mark - 1) >= rank)  # the 0 for no offer wraps around to the greatest
    if rank >= OFFERED:
        marks[offer.entry >> MARK_BITS] = mark ^ ((mark ^ rank) & -is_better)
    end[0] = offer
    return end + (is_better | (is_legal & (mark == GOAL_MARK)))


cdef inline int64_t list_neighbors(const Grid* grid, bint backward, const Ranking* ranking, uint8_t* marks,
                                   const Offer* group, int64_t count, Offer* listed) noexcept nogil:
    """Those of the first GROUP cells that may be made an offer, with their parents' distances. Some are walls."""
    cdef Offer* end = listed
    cdef Offer parent
    cdef int64_t i, cell
    cdef uint64_t steps
    cdef int step, k, real_count = grid.moves.real_count
    cdef bint is_plain = needs_only_landing(grid, backward)
    for i in range(min(count, GROUP)):
        look_ahead(grid, marks, group[min(i + AHEAD, count - 1)].entry >> MARK_BITS)
        parent, cell = group[i], group[i].entry >> MARK_BITS
        if is_irregular(grid, cell):
            steps = legal_steps(grid, cell, backward)
            while steps:
                step = take_lowest(&steps)
                end = list_offer(end, Offer(parent.distance, entry_after(grid, cell, step, START_SIDE)), True,
                                 ranking.ranks[step], marks)
        elif is_plain:
            for k in range(real_count):
                end = list_offer(end, Offer(parent.distance, (cell << MARK_BITS) + ranking.to_entry[k]), True,
                                 ranking.ranks[grid.moves.real_steps[k]], marks)
        else:
            steps = legal_steps(grid, cell, backward)
            for k in range(real_count):
                step = grid.moves.real_steps[k]
                end = list_offer(end, Offer(parent.distance, (cell << MARK_BITS) + ranking.to_entry[k]),
                                 steps >> step & 1, ranking.ranks[step], marks)
    return end - listed


cdef inline int make_offers(const Grid* grid, const Query* query, Scratch* scratch, Ring* ring, const Ranking* ranking,
                            uint8_t* marks, const Offer* group, int64_t count) except -1 nogil:
    cdef Offer[GROUP * MOST_STEPS + 1] listed
    cdef double per_cost = levels_per_cost(dearest_step(grid))
    cdef int64_t i, cell, live = 0
    cdef bint wanted
    count = list_neighbors(grid, query.backward, ranking, marks, group, count, listed)
    for i in range(count if lists_touches(scratch) else 0):
        touch(scratch, listed[i].entry >> MARK_BITS)
    for i in range(count):
        listed[live], cell = listed[i], listed[i].entry >> MARK_BITS
        live += is_open(grid.bitmap, cell)
        if grid.costs.pricing != UNIT:
            prefetch(address_of_cost(&grid.costs, cell))
    for i in range(live):
        listed[i].distance += price_of_entry(grid, listed[i].entry, query.backward)
    for i in range(live):
        wanted = listed[i].distance <= query.limit
        if not ranking.is_on and wanted:
            wanted = accept_offer(&marks[listed[i].entry >> MARK_BITS], offer_mark(listed[i].distance, per_cost))
        file_offer(ring, listed[i], wanted)
    return poll_interrupt(&scratch.interrupts, count)
