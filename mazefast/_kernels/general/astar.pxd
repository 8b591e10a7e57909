# A* on a heap, for any costs; without its estimate, Dijkstra's algorithm.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.general.estimate cimport Estimate, aim, cost_to_go
from mazefast._kernels.general.offers cimport accept_offer, is_settled, levels_per_cost, offer_mark
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.general.trail cimport begin_marks, entry_after, join, parent_of, price_of_entry, set_mark
from mazefast._kernels.grid cimport Grid, dearest_step, follow, legal_steps, place_of, step_price
from mazefast._kernels.heap cimport Heap, heap_least, heap_pop, heap_push
from mazefast._kernels.marks cimport FIRST_STEP, GOAL_MARK, MARK_BITS, MARK_MASK, START_SIDE, end_entry
from mazefast._kernels.portable cimport take_lowest
from mazefast._kernels.query cimport Query, end_cell, start_distance
from mazefast._kernels.route cimport ENTERED, Route, record
from mazefast._kernels.scratch cimport Scratch, touch
from mazefast._kernels.watch cimport should_stop


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* marks = begin_marks(grid, query, scratch)
    cdef Heap* heap = &scratch.heaps[0]
    cdef double here, price, key, per_cost = levels_per_cost((1 + query.guided) * dearest_step(grid))
    cdef int64_t i, entry, cell, neighbor
    cdef uint64_t steps
    cdef int step
    cdef Estimate estimate
    if query.guided:
        aim(&estimate, grid, query)
        per_cost *= not grid.links.count  # a link may raise the estimate by any amount
    for i in range(query.starts.count):
        cell = end_cell(grid, query.starts, i)
        key = start_distance(query, i) - query.lowest + still_to_pay(grid, query, &estimate, cell)
        heap_push(heap, key, end_entry(cell, START_SIDE))
    while heap.size and not should_stop(grid, query, scratch, 64):
        key = heap_least(heap)
        entry = heap_pop(heap)
        cell = entry >> MARK_BITS
        if is_settled(marks[cell]):
            continue
        record(query, route, cell, ENTERED)
        if marks[cell] == GOAL_MARK:
            return join(grid, marks, entry, scratch, route) and straighten(grid, query, scratch, route)
        settle(grid, query, scratch, route, marks, entry)
        here, steps = max(key - still_to_pay(grid, query, &estimate, cell), 0), legal_steps(grid, cell, query.backward)
        while steps:
            step = take_lowest(&steps)
            neighbor = follow(grid, cell, step)
            if is_settled(marks[neighbor]):
                continue
            price = step_price(grid, cell, neighbor, step, query.backward)
            if route.distances == NULL or route.distances[cell] + price <= query.limit:
                key = here + price if here + price > here else after_free_step(grid, here, step)
                key += still_to_pay(grid, query, &estimate, neighbor)
                if accept_offer(&marks[neighbor], offer_mark(key, per_cost)):
                    touch(scratch, neighbor)
                    heap_push(heap, key, entry_after(grid, cell, step, START_SIDE))
    return False


cdef inline double still_to_pay(const Grid* grid, const Query* query, const Estimate* estimate,
                                int64_t cell) noexcept nogil:
    return cost_to_go(grid, estimate, place_of(grid, cell)) if query.guided else 0


cdef inline double after_free_step(const Grid* grid, double key, int step) noexcept nogil:
    """A step that costs nothing still adds a few units in the last place, so that the shortest free way wins."""
    return key + (key * 2.0 ** -50 + 1e-307) * (grid.moves.lengths[step] / grid.moves.shortest
                                                if step < grid.moves.count else 1)


cdef inline int settle(const Grid* grid, const Query* query, Scratch* scratch, Route* route, uint8_t* marks,
                       int64_t entry) except -1 nogil:
    """Mark a cell. A field's distance is summed from its parent's, because keys are not exact."""
    cdef int64_t cell = entry >> MARK_BITS
    cdef int mark = entry & MARK_MASK
    if route.distances != NULL and mark >= FIRST_STEP:
        route.distances[cell] = (route.distances[parent_of(grid, cell, mark)]
                                 + price_of_entry(grid, entry, query.backward))
    return set_mark(scratch, marks, cell, mark)
