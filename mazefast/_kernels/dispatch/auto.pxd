# What "auto" runs. The sample of the map picks a search; one that goes badly gives up, and a surer one takes over.

from libc.math cimport sqrt
from libc.stdint cimport int64_t

from mazefast._kernels.dispatch.methods cimport (BY_BFS, Method, by_astar, by_bfs, by_bibfs, by_dijkstra, by_index,
                                                 by_jps, from_the_goals)
from mazefast._kernels.general cimport alt, dial
from mazefast._kernels.general.early_exit cimport gave_up
from mazefast._kernels.general.enclosure_check cimport is_enclosed
from mazefast._kernels.general.landmarks cimport landmarks_help
from mazefast._kernels.index cimport ch_query
from mazefast._kernels.model cimport (FOUR, TRACE, UNIT, Grid, Place, Query, Route, Scratch, all_steps_alike,
                                      costs_are_nearly_least, end_place, has, nearest_end, squared_gap)
from mazefast._kernels.simd.interface cimport GAVE_UP, simd, tiles_apply, wave_applies
from mazefast._kernels.square cimport hadlock, jps


cdef enum:
    GAP_PER_PROBED_CELL = 16  # a look for walls around the goal costs about as much as writing the path would
    MAX_PROBED_CELLS = 256
    MIN_BUDGET = 4096
    LOPSIDED = 4              # from one side with so many times the other's ends, a flood would cover far more


cdef inline int breadth_first(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    if query.goals.count > LOPSIDED * query.starts.count:
        return by_bfs(grid, query, scratch, route)
    if query.starts.count > LOPSIDED * query.goals.count and not has(query, TRACE):
        return from_the_goals(by_bfs, grid, query[0], scratch, route)
    return by_bibfs(grid, query, scratch, route)


cdef inline Method default_method(const Grid* grid, const Query* query) noexcept nogil:
    if ch_query.applies(grid, query):
        return by_index
    if landmarks_help(grid, query) and (tiles_apply(grid, query) or alt.applies(grid, query)):
        return by_astar
    if grid.costs.cost_model != UNIT:  # the heuristic assumes the least cost everywhere, and helps only if that is so
        if tiles_apply(grid, query):
            if grid.sample.mean_cost < 3 * grid.costs.least and not grid.sample.corridors:
                return by_astar
        elif costs_are_nearly_least(grid) or not dial.applies(grid, query):
            return by_astar
        return by_dijkstra
    if all_steps_alike(grid) and grid.sample.corridors:
        return breadth_first
    # A trace of jumps is a few dots, so a traced search goes cell by cell.
    if has(query, TRACE) or not jps.applies(grid, query) or (grid.sample.cluttered and hadlock.applies(grid, query)):
        return by_astar
    return by_jps


cdef inline int flood_work(const Grid* grid) noexcept nogil:
    """Return the rough work of a breadth-first search for each cell of the map, walls included."""
    return 8 if grid.rule != FOUR else 1 if grid.sample.cluttered else 3


cdef inline int by_auto(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef Method method = default_method(grid, query)
    if method == breadth_first or method == by_index or has(query, TRACE):
        return method(grid, query, scratch, route)
    cdef Place start = end_place(grid, query.starts, 0)
    cdef double gap = sqrt(squared_gap(start, nearest_end(grid, query.goals, start)))
    if is_enclosed(grid, query.goals, query.starts, True, <int64_t>min(gap / GAP_PER_PROBED_CELL, MAX_PROBED_CELLS),
                   &scratch.interrupts):
        route.method = BY_BFS  # from the goals
        return False
    cdef double cells
    cdef Query attempt = query[0]
    if all_steps_alike(grid):
        cells = min(gap * gap * (gap if grid.ndim == 3 else 1), grid.size)
        attempt.budget = <int64_t>(MIN_BUDGET + cells * flood_work(grid))
    scratch.work = 0
    if method(grid, &attempt, scratch, route):
        return True
    if not gave_up(&attempt, scratch):
        return False
    cdef int outcome = simd(grid).wave_search(grid, query, scratch, route) if wave_applies(grid, query) else GAVE_UP
    route.method = BY_BFS
    return breadth_first(grid, query, scratch, route) if outcome == GAVE_UP else outcome
