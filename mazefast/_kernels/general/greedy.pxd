# Greedy best-first search: it always goes on from the cell that looks nearest the goal, so its path may be long.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from mazefast._kernels.base cimport Heap, heap_pop, heap_push, take_lowest
from mazefast._kernels.general.early_exit cimport should_stop
from mazefast._kernels.general.heuristic cimport Heuristic, heuristic_cost, init_heuristic
from mazefast._kernels.general.open_list cimport OPEN_MARK, is_settled
from mazefast._kernels.general.search_tree cimport begin_parents, entry_after, join, set_mark
from mazefast._kernels.model cimport (ENTERED, GOAL_MARK, MARK_BITS, MARK_MASK, START_SIDE, Grid, Query, Route, Scratch,
                                      end_cell, end_entry, follow, legal_steps, place_of, record, touch)


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef uint8_t* parents = begin_parents(grid, query, scratch)
    cdef Heap* heap = &scratch.heaps[0]
    cdef int64_t i, entry, cell, neighbor
    cdef uint64_t steps
    cdef int step
    cdef Heuristic heuristic
    init_heuristic(&heuristic, grid, query)
    for i in range(query.starts.count):
        cell = end_cell(grid, query.starts, i)
        if is_new(scratch, parents, cell):
            heap_push(heap, heuristic_cost(grid, &heuristic, place_of(grid, cell)), end_entry(cell, START_SIDE))
    while heap.size and not should_stop(grid, query, scratch, 64):
        entry = heap_pop(heap)
        cell = entry >> MARK_BITS
        record(query, route, cell, ENTERED)
        if parents[cell] == GOAL_MARK:
            return join(grid, parents, entry, scratch, route)
        set_mark(scratch, parents, cell, entry & MARK_MASK)
        steps = legal_steps(grid, cell, False)
        while steps:
            step = take_lowest(&steps)
            neighbor = follow(grid, cell, step)
            if is_new(scratch, parents, neighbor):
                heap_push(heap, heuristic_cost(grid, &heuristic, place_of(grid, neighbor)),
                          entry_after(grid, cell, step, START_SIDE))
    return False


cdef inline int is_new(Scratch* scratch, uint8_t* parents, int64_t cell) except -1 nogil:
    """Return True if a cell has not been queued yet. From now on the cell counts as queued, unless it is a goal."""
    if parents[cell] == OPEN_MARK or is_settled(parents[cell]):
        return False
    if parents[cell] != GOAL_MARK:
        parents[cell] = OPEN_MARK
        touch(scratch, cell)
    return True
