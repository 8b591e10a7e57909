# What "auto" runs.


from mazefast._kernels.general cimport buckets
from mazefast._kernels.general.estimate cimport FEW_GOALS
from mazefast._kernels.general.pocket cimport is_walled_in
from mazefast._kernels.grid cimport UNIT, Grid, all_steps_alike
from mazefast._kernels.index cimport climb
from mazefast._kernels.methods cimport Method, by_astar, by_bibfs, by_dijkstra, by_index, by_jps
from mazefast._kernels.query cimport Query, is_one_pair
from mazefast._kernels.route cimport Route
from mazefast._kernels.scratch cimport Scratch
from mazefast._kernels.square cimport jps
from mazefast._kernels.square.steps cimport is_plain_four


cdef inline Method default_method(const Grid* grid, const Query* query) noexcept nogil:
    if climb.applies(grid, query):
        return by_index
    if grid.costs.pricing != UNIT:  # the estimate assumes the least cost everywhere, so it guides only if that is so
        if grid.sample.mean_cost < 1.5 * grid.costs.least or not buckets.applies(grid, query):
            return by_astar
        return by_dijkstra
    if all_steps_alike(grid) and (grid.sample.corridors or not is_one_pair(query) or not is_plain_four(grid)):
        return by_bibfs
    if is_plain_four(grid) and grid.sample.cluttered:
        return by_astar
    # A trace of jumps is a few dots, so a traced search goes cell by cell.
    if query.tracing or query.goals.count > FEW_GOALS or not jps.applies(grid, query):
        return by_astar
    return by_jps


cdef inline int by_auto(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef Method method = default_method(grid, query)
    route.method = "bibfs"
    if not (scratch.reused or query.tracing or method == by_bibfs):
        if is_walled_in(grid, query.goals, query.starts, True, grid.size // 4096, &scratch.interrupts):
            return False
    return method(grid, query, scratch, route)
