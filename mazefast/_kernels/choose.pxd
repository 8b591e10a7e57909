# What "auto" runs. The sample of the map picks a search; one that goes badly gives up, and a surer one takes over.

from libc.math cimport sqrt
from libc.stdint cimport int64_t

from mazefast._kernels.costs cimport UNIT
from mazefast._kernels.general cimport buckets
from mazefast._kernels.general.pocket cimport is_walled_in
from mazefast._kernels.grid cimport Grid, all_steps_alike, squared_gap
from mazefast._kernels.index cimport climb
from mazefast._kernels.methods cimport Method, by_astar, by_bibfs, by_dijkstra, by_index, by_jps
from mazefast._kernels.query cimport Query, end_place
from mazefast._kernels.route cimport Route
from mazefast._kernels.scratch cimport Scratch
from mazefast._kernels.square cimport jps, tiles
from mazefast._kernels.square.steps cimport is_plain_four
from mazefast._kernels.watch cimport gave_up


cdef enum:
    GAP_PER_PROBED_CELL = 16  # a look for walls around the goal costs about as much as writing the path would
    MOST_PROBED = 256


cdef inline Method default_method(const Grid* grid, const Query* query) noexcept nogil:
    if climb.applies(grid, query):
        return by_index
    if grid.costs.pricing != UNIT:  # the estimate assumes the least cost everywhere, so it guides only if that is so
        if tiles.applies(grid, query):
            if grid.sample.mean_cost < 3 * grid.costs.least and not grid.sample.corridors:
                return by_astar
        elif grid.sample.mean_cost < 1.2 * grid.costs.least or not buckets.applies(grid, query):
            return by_astar
        return by_dijkstra
    if all_steps_alike(grid) and grid.sample.corridors:
        return by_bibfs
    # A trace of jumps is a few dots, so a traced search goes cell by cell.
    if query.tracing or not jps.applies(grid, query) or (is_plain_four(grid) and grid.sample.cluttered):
        return by_astar
    return by_jps


cdef inline int by_auto(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef Method method = default_method(grid, query)
    if method == by_bibfs or method == by_index or query.tracing:
        return method(grid, query, scratch, route)
    cdef double gap = sqrt(squared_gap(end_place(grid, query.starts, 0), end_place(grid, query.goals, 0)))
    if is_walled_in(grid, query.goals, query.starts, True, <int64_t>min(gap / GAP_PER_PROBED_CELL, MOST_PROBED),
                    &scratch.interrupts):
        route.method = "bibfs"
        return False
    cdef Query attempt = query[0]
    if all_steps_alike(grid):
        attempt.budget = <int64_t>(4096 + 2 * min(gap ** grid.ndim, grid.size))  # about what `by_bibfs` would take
    scratch.work = 0
    if method(grid, &attempt, scratch, route):
        return True
    return gave_up(&attempt, scratch) and by_bibfs(grid, query, scratch, route)
