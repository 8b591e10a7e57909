# Dijkstra's algorithm on Dial's buckets, where no step is free and the costliest is at most 1000 times the cheapest.
#
# The queue is a ring of buckets, each one cheapest step wide. No cell can improve another in its own bucket, so a
# bucket's cells go through each stage together: sort, settle, list the neighbors, push their nodes. The stages have few
# branches to guess, so their cache misses overlap.
#
# Where a step pays for the cell that it enters, the first node for a cell is the best of those by steps as long. So
# the cell's mark keeps the rank of that length, and only a shorter step may relax it again.

from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memset

from mazefast._kernels.base cimport poll_interrupt, prefetch, take_lowest
from mazefast._kernels.general.bucket_queue cimport BUCKETS, BucketQueue, bucket_pop, bucket_push, init_bucket_queue
from mazefast._kernels.general.bucket_sort cimport OpenNode, sorted_nodes
from mazefast._kernels.general.early_exit cimport should_stop
from mazefast._kernels.general.open_list cimport OPEN_MARK, is_settled, levels_per_cost, open_mark, relax
from mazefast._kernels.general.search_tree cimport (AHEAD, begin_parents, entry_after, entry_cost, join,
                                                    list_entry_steps, look_ahead, set_mark)
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.model cimport (ANY_MAP, BACKWARD, ENTERED_CELL, FIELD, GOAL_MARK, MANY_ENDS, MARK_BITS,
                                      MARK_MASK, MAX_STEPS, START_SIDE, UNIT, Grid, Query, Route, Scratch, end_cell,
                                      end_entry, has, is_irregular, is_open, is_uneven, legal_steps, lists_touches,
                                      max_edge_cost, min_edge_cost, needs_only, needs_only_landing, size_of_cost, touch)


cdef enum:
    GROUP = 64  # cells that go through the stages together

cdef struct Ranking:
    bint is_on
    uint8_t ranks[MAX_STEPS]  # as marks; if it is off, they let every node through
    int64_t to_entry[MAX_STEPS]


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    return (needs_only(grid, query, ANY_MAP | BACKWARD | MANY_ENDS | FIELD)
            and 1e-280 < min_edge_cost(grid) < 1e280 and max_edge_cost(grid) < (BUCKETS - 4) * min_edge_cost(grid))


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* parents = begin_parents(grid, query, scratch)
    cdef OpenNode* nodes
    cdef int64_t i, cell, count = 0, live, turn = 0
    cdef BucketQueue queue
    cdef Ranking ranking
    route.accelerator = "dial"
    init_bucket_queue(&queue, min_edge_cost(grid), max_edge_cost(grid), &scratch.bucket_pool)
    rank_steps(&ranking, grid, has(query, BACKWARD))
    for i in range(query.starts.count):
        bucket_push(&queue, OpenNode(0, end_entry(end_cell(grid, query.starts, i), START_SIDE)), True)
    while queue.waiting and not should_stop(grid, query, scratch, 32 * count):
        while not queue.ends[turn & queue.mask]:
            turn += 1
        count, live = bucket_pop(&queue, turn, parents, &scratch.bucket), 0
        nodes = sorted_nodes(<OpenNode*>scratch.bucket.data, count, turn / queue.buckets_per_cost,
                             1 / queue.buckets_per_cost, &scratch.sorted_bucket)
        for i in range(count):
            nodes[live], cell = nodes[i], nodes[i].entry >> MARK_BITS
            if parents[cell] == GOAL_MARK:
                return join(grid, parents, nodes[i].entry, scratch, route) and straighten(grid, query, scratch, route)
            if not is_settled(parents[cell]):
                set_mark(scratch, parents, cell, nodes[i].entry & MARK_MASK)
                live += 1
        if route.distances != NULL:
            for i in range(live):
                route.distances[nodes[i].entry >> MARK_BITS] = nodes[i].distance
        for i in range((live + GROUP - 1) // GROUP):
            relax_neighbors(grid, query, scratch, &queue, &ranking, parents, nodes + GROUP * i, live - GROUP * i)
    return False


cdef inline void rank_steps(Ranking* ranking, const Grid* grid, bint backward) noexcept nogil:
    cdef int i, other
    list_entry_steps(grid, ranking.to_entry)
    ranking.is_on = not grid.links.count and not is_uneven(grid) and (
        grid.costs.cost_model == UNIT or (grid.costs.cost_model == ENTERED_CELL and not backward))
    memset(ranking.ranks, OPEN_MARK if ranking.is_on else OPEN_MARK - 1, MAX_STEPS)
    if ranking.is_on:
        for i in range(grid.moves.count):
            for other in range(grid.moves.count):
                ranking.ranks[i] += grid.moves.lengths[other] < grid.moves.lengths[i]


cdef inline OpenNode* list_node(OpenNode* end, OpenNode node, bint is_legal, uint8_t rank,
                                uint8_t* parents) noexcept nogil:
    """Add a node to a list, unless its cell's mark rules it out. Returns the list's new end."""
    cdef uint8_t mark = parents[node.entry >> MARK_BITS]
    cdef bint is_better = is_legal & (<uint8_t>(mark - 1) >= rank)  # the 0 for no node wraps around to the greatest
    if rank >= OPEN_MARK:
        parents[node.entry >> MARK_BITS] = mark ^ ((mark ^ rank) & -is_better)
    end[0] = node
    return end + (is_better | (is_legal & (mark == GOAL_MARK)))


cdef inline int64_t list_neighbors(const Grid* grid, bint backward, const Ranking* ranking, uint8_t* parents,
                                   const OpenNode* group, int64_t count, OpenNode* listed) noexcept nogil:
    """List the neighbors to relax for the first GROUP cells, and return their number.

    Each is listed with its parent's distance. Some of them are walls.
    """
    cdef OpenNode* end = listed
    cdef OpenNode parent
    cdef int64_t i, cell
    cdef uint64_t steps
    cdef int step, k, real_count = grid.moves.real_count
    cdef bint is_plain = needs_only_landing(grid, backward)
    for i in range(min(count, GROUP)):
        look_ahead(grid, parents, group[min(i + AHEAD, count - 1)].entry >> MARK_BITS)
        parent, cell = group[i], group[i].entry >> MARK_BITS
        if is_irregular(grid, cell):
            steps = legal_steps(grid, cell, backward)
            while steps:
                step = take_lowest(&steps)
                end = list_node(end, OpenNode(parent.distance, entry_after(grid, cell, step, START_SIDE)), True,
                                ranking.ranks[step], parents)
        elif is_plain:
            for k in range(real_count):
                end = list_node(end, OpenNode(parent.distance, (cell << MARK_BITS) + ranking.to_entry[k]), True,
                                ranking.ranks[grid.moves.real_steps[k]], parents)
        else:
            steps = legal_steps(grid, cell, backward)
            for k in range(real_count):
                step = grid.moves.real_steps[k]
                end = list_node(end, OpenNode(parent.distance, (cell << MARK_BITS) + ranking.to_entry[k]),
                                steps >> step & 1, ranking.ranks[step], parents)
    return end - listed


cdef inline int relax_neighbors(const Grid* grid, const Query* query, Scratch* scratch, BucketQueue* queue,
                                const Ranking* ranking, uint8_t* parents, const OpenNode* group,
                                int64_t count) except -1 nogil:
    cdef OpenNode[GROUP * MAX_STEPS + 1] listed
    cdef double per_cost = levels_per_cost(max_edge_cost(grid))
    cdef int64_t i, cell, live = 0
    cdef bint wanted
    count = list_neighbors(grid, has(query, BACKWARD), ranking, parents, group, count, listed)
    if lists_touches(scratch):
        for i in range(count):
            touch(scratch, listed[i].entry >> MARK_BITS)
    for i in range(count):
        listed[live], cell = listed[i], listed[i].entry >> MARK_BITS
        live += is_open(grid.bitmap, cell)
        if grid.costs.cost_model != UNIT and not grid.costs.is_in_place:
            prefetch(<const uint8_t*>grid.costs.plane + cell * size_of_cost(grid.costs.dtype))
    for i in range(live):
        listed[i].distance += entry_cost(grid, listed[i].entry, has(query, BACKWARD))
    for i in range(live):
        wanted = listed[i].distance <= query.limit
        if not ranking.is_on and wanted:
            wanted = relax(&parents[listed[i].entry >> MARK_BITS], open_mark(listed[i].distance, per_cost))
        bucket_push(queue, listed[i], wanted)
    return poll_interrupt(&scratch.interrupts, count)
