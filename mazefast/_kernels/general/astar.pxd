# A* on a heap, for any costs; without its heuristic, Dijkstra's algorithm.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.base cimport Heap, heap_least, heap_pop, heap_push, take_lowest
from mazefast._kernels.general.early_exit cimport should_stop
from mazefast._kernels.general.heuristic cimport Heuristic, heuristic_cost, init_heuristic
from mazefast._kernels.general.open_list cimport is_settled, levels_per_cost, open_mark, relax
from mazefast._kernels.general.search_tree cimport begin_parents, entry_after, entry_cost, join, parent_of, set_mark
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.model cimport (BACKWARD, ENTERED, FIELD, FIRST_STEP, GOAL_MARK, HEURISTIC, MARK_BITS, MARK_MASK,
                                      START_SIDE, TINY_COSTS, Grid, Query, Route, Scratch, edge_cost, end_cell,
                                      end_entry, follow, has, legal_steps, max_edge_cost, place_of, record,
                                      start_distance, touch)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* parents = begin_parents(grid, query, scratch)
    cdef Heap* heap = &scratch.heaps[0]
    cdef double here, weight, key, per_cost = levels_per_cost((1 + has(query, HEURISTIC)) * max_edge_cost(grid))
    cdef int64_t i, entry, cell, neighbor
    cdef uint64_t steps
    cdef int step
    cdef Heuristic heuristic
    if has(query, HEURISTIC):
        init_heuristic(&heuristic, grid, query)
        per_cost *= not grid.links.count  # a link may raise the heuristic by any amount
    for i in range(query.starts.count):
        cell = end_cell(grid, query.starts, i)
        key = start_distance(query, i) - query.lowest + h_value(grid, query, &heuristic, cell)
        heap_push(heap, key, end_entry(cell, START_SIDE))
    while heap.size and not should_stop(grid, query, scratch, 64):
        key = heap_least(heap)
        entry = heap_pop(heap)
        cell = entry >> MARK_BITS
        if is_settled(parents[cell]):
            continue
        record(query, route, cell, ENTERED)
        if parents[cell] == GOAL_MARK:
            return join(grid, parents, entry, scratch, route) and straighten(grid, query, scratch, route)
        settle(grid, query, scratch, route, parents, entry)
        here, steps = max(key - h_value(grid, query, &heuristic, cell), 0), legal_steps(grid, cell,
                                                                                        has(query, BACKWARD))
        while steps:
            step = take_lowest(&steps)
            neighbor = follow(grid, cell, step)
            if is_settled(parents[neighbor]):
                continue
            weight = edge_cost(grid, cell, neighbor, step, has(query, BACKWARD))
            if route.distances == NULL or route.distances[cell] + weight <= query.limit:
                key = here + weight
                if key == here and not has(query, FIELD | TINY_COSTS):
                    key = after_free_step(grid, here, step)
                key += h_value(grid, query, &heuristic, neighbor)
                if relax(&parents[neighbor], open_mark(key, per_cost)):
                    touch(scratch, neighbor)
                    heap_push(heap, key, entry_after(grid, cell, step, START_SIDE))
    return False


cdef inline double h_value(const Grid* grid, const Query* query, const Heuristic* heuristic,
                           int64_t cell) noexcept nogil:
    return heuristic_cost(grid, heuristic, place_of(grid, cell)) if has(query, HEURISTIC) else 0


cdef inline double after_free_step(const Grid* grid, double key, int step) noexcept nogil:
    """Return the key after a step that costs nothing: a few ulps more, so that the shortest free way wins."""
    return key + (key * 2.0 ** -50 + 1e-307) * (grid.moves.lengths[step] / grid.moves.shortest
                                                if step < grid.moves.count else 1)


cdef inline int settle(const Grid* grid, const Query* query, Scratch* scratch, Route* route, uint8_t* parents,
                       int64_t entry) except -1 nogil:
    """Mark a cell. A field's distance is summed from its parent's, because keys are not exact."""
    cdef int64_t cell = entry >> MARK_BITS
    cdef int mark = entry & MARK_MASK
    if route.distances != NULL and mark >= FIRST_STEP:
        route.distances[cell] = (route.distances[parent_of(grid, cell, mark)]
                                 + entry_cost(grid, entry, has(query, BACKWARD)))
    return set_mark(scratch, parents, cell, mark)
