# Mending a field of distances in place after some cells have changed (Ramalingam and Reps, 1996).
#
# First each cell is dropped whose distance no neighbor explains any more, and those that it explained are tested in
# turn. Then the dropped cells, and those around the change, take the best offer of a neighbor, and Dijkstra's algorithm
# spreads what has improved. The work is in proportion to the cells whose distance changes.
#
# Every cell but a source must have a strictly nearer neighbor. So a free step, or one lost in rounding, adds one ulp.

from libc.math cimport INFINITY, nextafter, nextafterf
from libc.stdint cimport int64_t, uint64_t

from mazefast._kernels.base cimport (Heap, Stack, bits_of, double_of, heap_least, heap_pop, heap_push, poll_interrupt,
                                     pop, push, reserve, take_lowest)
from mazefast._kernels.model cimport Grid, Scratch, edge_cost, follow, is_open, legal_steps, link_end


ctypedef fused Distance:
    float
    double

cdef struct Repair:
    const Grid* grid
    bint is_outward          # the distances are from the sources, and not to them
    double scale             # what a unit of cost counts as in the distances
    const int64_t* sources   # sorted
    int64_t source_count
    const int64_t* touched   # the cells that changed, and all their neighbors
    int64_t touched_count
    double limit             # No greater distance is kept.
    int64_t budget           # of cells that may change, past which a new field is quicker
    # If it is not NULL, this is called before a cell's neighbors are read, so that they can be worked out on demand.
    int (*reveal)(void* context, int64_t cell) except -1 nogil
    void* context
    Stack* journal           # If it is not NULL, each cell that is written goes here, and then the bits that it held.


cdef inline bint mend(const Repair* repair, Distance* distances, Scratch* scratch) except -1 nogil:
    """Bring the distances up to date, and return True. Past the budget, leave them spoiled and return False."""
    cdef Stack* dropped = &scratch.frontiers[0]
    cdef Heap* heap = &scratch.heaps[0]
    cdef Stack* former = &scratch.dirty  # the bits of what each dropped cell held
    cdef int64_t i, cell, neighbor, head = 0
    cdef uint64_t steps
    cdef Distance held
    cdef int step
    dropped.size = former.size = heap.size = 0
    for i in range(repair.touched_count):
        if not is_open(repair.grid.bitmap, repair.touched[i]):
            write(repair, distances, repair.touched[i], INFINITY)
    for i in range(repair.touched_count):
        drop_if_unexplained(repair, distances, repair.touched[i], dropped, former)
    while head < dropped.size:
        if dropped.size > repair.budget:
            return False
        cell, held, head = dropped.data[head], <Distance>double_of(former.data[head]), head + 1
        steps = legal_steps(repair.grid, cell, not repair.is_outward)
        while steps:
            step = take_lowest(&steps)
            neighbor = follow(repair.grid, cell, step)
            if held < distances[neighbor] < INFINITY and with_slack(distances, distances[neighbor]) >= after_step(
                    held, repair.scale * edge_cost(repair.grid, cell, neighbor, step, not repair.is_outward)):
                drop_if_unexplained(repair, distances, neighbor, dropped, former)
        poll_interrupt(&scratch.interrupts, 32)
    take_offers(repair, distances, dropped.data, dropped.size, heap)
    take_offers(repair, distances, repair.touched, repair.touched_count, heap)
    return spread(repair, distances, scratch, dropped.size + repair.budget)


cdef inline int write(const Repair* repair, Distance* distances, int64_t cell, double distance) except -1 nogil:
    if repair.journal != NULL:
        reserve(repair.journal, 2)
        push(repair.journal, cell)
        push(repair.journal, bits_of(distances[cell]))
    distances[cell] = <Distance>distance
    return 0


cdef inline void roll_back(Stack* journal, double* distances) noexcept nogil:
    cdef double distance
    while journal.size:
        distance = double_of(pop(journal))
        distances[pop(journal)] = distance


cdef inline int list_touched(const Grid* grid, int64_t cell, Stack* touched) except -1 nogil:
    """List a cell that changed, and each cell that any step or link joins it to."""
    cdef int64_t end = link_end(grid, cell, grid.moves.count)
    cdef int k
    push(touched, cell)
    for k in range(grid.moves.count):
        push(touched, follow(grid, cell, k))
    while end < grid.links.count and grid.links.cells[end] == cell:
        push(touched, grid.links.others[end])
        end += 1
    return 0


cdef inline int take_offers(const Repair* repair, Distance* distances, const int64_t* cells, int64_t count,
                            Heap* heap) except -1 nogil:
    """Lower each open one of these cells to the best offer of a neighbor, and queue those that gain."""
    cdef int64_t i
    for i in range(count):
        if is_open(repair.grid.bitmap, cells[i]):
            lower(repair, distances, cells[i], best_offer(repair, distances, cells[i], INFINITY), heap)
    return 0


cdef inline bint spread(const Repair* repair, Distance* distances, Scratch* scratch, int64_t most) except -1 nogil:
    """Run Dijkstra's algorithm from the cells in the heap. Return False once over `most` have been settled."""
    cdef const Grid* grid = repair.grid
    cdef Heap* heap = &scratch.heaps[0]
    cdef int64_t cell, neighbor, settled = 0
    cdef uint64_t steps
    cdef double key
    cdef int step
    while heap.size and settled <= most:
        key = heap_least(heap)
        cell = heap_pop(heap)
        if key != distances[cell]:
            continue
        if repair.reveal != NULL:
            repair.reveal(repair.context, cell)
        steps, settled = legal_steps(grid, cell, not repair.is_outward), settled + 1
        while steps:
            step = take_lowest(&steps)
            neighbor = follow(grid, cell, step)
            if distances[neighbor] > key:
                lower(repair, distances, neighbor, after_step(
                    distances[cell], repair.scale * edge_cost(grid, cell, neighbor, step, not repair.is_outward)), heap)
        poll_interrupt(&scratch.interrupts, 16)
    return not heap.size


cdef inline double after_step(Distance distance, double weight) noexcept nogil:
    cdef Distance total = <Distance>(distance + weight)
    if total > distance:
        return total
    if Distance is float:
        return nextafterf(distance, INFINITY)
    else:
        return nextafter(distance, INFINITY)


cdef inline double with_slack(const Distance* distances, double distance) noexcept nogil:
    """Return a distance enlarged past the rounding in which two equal ways may differ."""
    return distance + abs(distance) * (2.0 ** -21 if Distance is float else 2.0 ** -44)


cdef inline int lower(const Repair* repair, Distance* distances, int64_t cell, double offer,
                      Heap* heap) except -1 nogil:
    if with_slack(distances, offer) < distances[cell] and offer <= repair.limit:
        write(repair, distances, cell, offer)
        heap_push(heap, offer, cell)
    return 0


cdef inline double best_offer(const Repair* repair, Distance* distances, int64_t cell, double below) except? -1 nogil:
    """Return a cell's least distance by way of a neighbor that is nearer than `below`."""
    cdef const Grid* grid = repair.grid
    cdef uint64_t steps = legal_steps(grid, cell, repair.is_outward)
    cdef double least = INFINITY
    cdef int64_t neighbor
    cdef int step
    if repair.reveal != NULL:
        repair.reveal(repair.context, cell)
    while steps:
        step = take_lowest(&steps)
        neighbor = follow(grid, cell, step)
        if distances[neighbor] < below:
            least = min(least, after_step(distances[neighbor],
                                          repair.scale * edge_cost(grid, cell, neighbor, step, repair.is_outward)))
    return least


cdef inline int drop_if_unexplained(const Repair* repair, Distance* distances, int64_t cell,
                                    Stack* dropped, Stack* former) except -1 nogil:
    cdef double here = distances[cell]
    if (here < INFINITY and best_offer(repair, distances, cell, here) > with_slack(distances, here)
            and not is_source(repair, cell)):
        write(repair, distances, cell, INFINITY)
        push(dropped, cell)
        push(former, bits_of(here))
    return 0


cdef inline bint is_source(const Repair* repair, int64_t cell) noexcept nogil:
    cdef int64_t low = 0, high = repair.source_count - 1, middle
    while low < high:
        middle = (low + high) // 2
        if repair.sources[middle] < cell:
            low = middle + 1
        else:
            high = middle
    return repair.sources[low] == cell
