# Dijkstra's algorithm on the product. Its queue is a ring of Dial's buckets, each as wide as the cheapest step, so that
# no node can improve another in its bucket. Where steps are free, or differ too much for a ring, it is a heap.

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free

from mazefast._kernels.base cimport (Buffer, Heap, Interrupts, Stack, bit, extend, heap_least, heap_pop, heap_push,
                                     highest_bit, lowest_bit, poll_interrupt, prefetch, push, quotient, rarely,
                                     take_lowest, zeroed)
from mazefast._kernels.model cimport Bitmap, Costs, cost_or_one, follow, is_open, legal_steps
from mazefast._kernels.states.product cimport (FORBIDDEN, Arc, Product, Visit, distance_at, is_arrival, is_below,
                                               moves_from, node_of, set_distance, take_step)


cdef enum:
    MAX_BUCKETS = 1 << 16
    AHEAD = 8

cdef struct Queue:
    Stack* buckets    # or NULL
    uint64_t* filled  # a bit for each
    int64_t mask, waiting
    double buckets_per_cost
    Heap heap
    Buffer passing    # the states that are being walked through
    bint has_overflowed


cdef inline int begin(Queue* queue, double cheapest, double costliest) except -1 nogil:
    if cheapest > 1e-280 and costliest < (MAX_BUCKETS - 4) * cheapest:
        queue.buckets_per_cost = (1 + 1e-6) / cheapest
        queue.mask = (<int64_t>2 << highest_bit(<int64_t>(costliest * queue.buckets_per_cost) + 2 | 63)) - 1
        queue.filled = <uint64_t*>zeroed((queue.mask + 1) // 8)
        queue.buckets = <Stack*>zeroed((queue.mask + 1) * sizeof(Stack))
    return 0


cdef inline void release(Queue* queue) noexcept nogil:
    cdef int64_t i
    if queue.buckets != NULL:
        for i in range(queue.mask + 1):
            free(queue.buckets[i].data)
    free(queue.buckets)
    free(queue.filled)
    free(queue.heap.items)
    free(queue.passing.data)


cdef inline int relax(Product* product, Queue* queue, int64_t node, double distance) except -1 nogil:
    return lower(product, queue, node, distance) if is_below(product, node, distance) else 0


cdef inline int lower(Product* product, Queue* queue, int64_t node, double distance) except -1 nogil:
    cdef double before = distance_at(product, node)
    cdef int64_t turn
    set_distance(product, node, distance)
    queue.has_overflowed |= product.is_whole and distance >= 0xFFFFFFFFU
    if queue.buckets == NULL:
        return heap_push(&queue.heap, distance, node)
    turn = <int64_t>(distance * queue.buckets_per_cost)
    if before * queue.buckets_per_cost >= turn + 1:
        push(&queue.buckets[turn & queue.mask], node)
        queue.filled[(turn & queue.mask) >> 6] |= bit(turn & 63)
        queue.waiting += 1
    return 0


cdef inline int search(Product* product, Queue* queue, Interrupts* interrupts) except -1 nogil:
    """Run Dijkstra's algorithm a little past the best arrival, so that ties can be found."""
    cdef int64_t turn = 0, node, i
    cdef double distance
    cdef Stack* bucket
    while queue.heap.size and heap_least(&queue.heap) <= product.best * (1 + 1e-9) and not queue.has_overflowed:
        distance = heap_least(&queue.heap)
        node = heap_pop(&queue.heap)
        if distance == distance_at(product, node):
            poll_interrupt(interrupts, expand(product, queue, node, distance))
    while queue.waiting and not queue.has_overflowed:
        while not queue.filled[(turn & queue.mask) >> 6] >> (turn & 63):
            turn = (turn | 63) + 1
        turn += lowest_bit(queue.filled[(turn & queue.mask) >> 6] >> (turn & 63))
        if turn > product.best * (1 + 1e-9) * queue.buckets_per_cost:
            break
        bucket = &queue.buckets[turn & queue.mask]
        for i in range(bucket.size):
            prefetch(<char*>product.distances
                     + (bucket.data[min(i + AHEAD, bucket.size - 1)] << (3 - product.is_whole)))
            distance = distance_at(product, bucket.data[i])
            if distance * queue.buckets_per_cost >= turn:
                poll_interrupt(interrupts, expand(product, queue, bucket.data[i], distance))
        queue.waiting, bucket.size = queue.waiting - bucket.size, 0
        queue.filled[(turn & queue.mask) >> 6] ^= bit(turn & 63)
    return 0


cdef inline int64_t expand(Product* product, Queue* queue, int64_t node, double distance) except -1 nogil:
    """Relax the arcs out of a node, walking through the states that are not kept. Return the work done."""
    cdef int64_t cell = quotient(node, product.slot_count), neighbor, after, work = 0
    cdef int64_t state = product.kept_states[node - cell * product.slot_count]
    cdef int step, wait = product.grid.moves.count
    cdef const int32_t* moves
    cdef Visit* visit
    cdef uint64_t steps
    cdef double cost = 0
    if product.arcs != NULL:
        return expand_plain(product, queue, Visit(cell, state, distance))
    while True:
        if is_arrival(product, cell, state):
            product.best = min(product.best, distance)
        moves, steps = moves_from(product, cell), (legal_steps(product.grid, cell, False)
                                                   | bit(wait)) & product.steps[state]
        while steps:
            step = take_lowest(&steps)
            neighbor = cell if step == wait else follow(product.grid, cell, step)
            after = take_step(product, cell, state, step, moves[step], neighbor, &cost)
            if after == FORBIDDEN:
                continue
            if product.slots[after] >= 0:
                relax(product, queue, node_of(product, neighbor, after), distance + cost)
            else:
                (<Visit*>extend(&queue.passing, sizeof(Visit)))[0] = Visit(neighbor, after, distance + cost)
        work += 8
        if not queue.passing.size:
            return work
        queue.passing.size -= sizeof(Visit)
        visit = <Visit*>(queue.passing.data + queue.passing.size)
        cell, state, distance = visit.cell, visit.state, visit.distance


cdef inline int64_t expand_plain(Product* product, Queue* queue, Visit here) except -1 nogil:
    """Do as `expand` does, but by the list of arcs, and with what the loop reads held in registers."""
    cdef Product plain = product[0]
    cdef Bitmap bitmap = plain.grid.bitmap
    cdef Costs costs = plain.grid.costs
    cdef const Arc* arc
    cdef Visit following
    cdef int64_t i, neighbor, node, work = 0
    cdef double distance
    while True:
        if is_arrival(&plain, here.cell, here.state):
            product.best = min(product.best, here.distance)
        following.cell, work = 0, work + 4
        for i in range(plain.first_arcs[here.state], plain.first_arcs[here.state + 1]):
            arc = plain.arcs + i
            neighbor = here.cell + arc.offset
            if not is_open(bitmap, neighbor):
                continue
            distance = here.distance + (arc.length * cost_or_one(&costs, neighbor)
                                        + arc.extra)
            node = neighbor * plain.slot_count + arc.slot
            if arc.slot < 0:
                if following.cell:
                    (<Visit*>extend(&queue.passing, sizeof(Visit)))[0] = following
                following = Visit(neighbor, arc.after, distance)
            elif rarely(is_below(&plain, node, distance)):
                lower(product, queue, node, distance)
        if following.cell:
            here = following
        elif queue.passing.size:
            queue.passing.size -= sizeof(Visit)
            here = (<Visit*>(queue.passing.data + queue.passing.size))[0]
        else:
            return work
