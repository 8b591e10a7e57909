# The methods that a user can name. Each tries its accelerators, and falls back on a general search.

from libc.stdint cimport INT64_MAX, int64_t

from mazefast._kernels.general cimport alt, astar, bfs, dfs, dial, greedy, unit_astar
from mazefast._kernels.general.enclosure_check cimport is_enclosed
from mazefast._kernels.general.straighten cimport straighten
from mazefast._kernels.index cimport ch_query, hub_labels
from mazefast._kernels.model cimport (BACKWARD, BOTH_ENDS, HEURISTIC, MANY_ENDS, TRACE, Grid, Query, Route, Scratch,
                                      all_steps_alike, has, needs_only, turn_around)
from mazefast._kernels.simd.interface cimport (GAVE_UP, NOT_FOUND, canonical_applies, corridors_apply,
                                               gap_between_ends, row_rounds_apply, simd, tiles_apply)
from mazefast._kernels.square cimport hadlock, jps, remembered
from mazefast._kernels.square.four cimport bfs_four, dfs_four
from mazefast._kernels.square.lattice cimport room_search


cdef enum:  # in the order of METHODS in _grid/methods.py, and one more
    BY_AUTO, BY_BFS, BY_BIBFS, BY_DFS, BY_BIDFS, BY_ASTAR, BY_DIJKSTRA, BY_JPS, BY_GREEDY, BY_INDEX

cdef enum:
    CELLS_PER_TRIED_ROOM = 48
    CELLS_PER_PROBED = 16384
    MAX_JUMP_GOALS = 16  # each run looks at every goal, while any number of starts cost nothing

ctypedef int (*Method)(const Grid*, Query*, Scratch*, Route*) except -1 nogil


cdef inline int through_corridors(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    """Walking the corridors reads the whole map, so between near ends a search from room to room has the first try."""
    cdef int64_t probed = min(32 + grid.size // CELLS_PER_PROBED, 4096)
    cdef int outcome = GAVE_UP
    if 4 * gap_between_ends(query) < grid.shape[1] + grid.shape[2] and room_search.applies(grid, query):
        outcome = room_search.search(grid, query, scratch, route, grid.size // CELLS_PER_TRIED_ROOM)
    elif (is_enclosed(grid, query.goals, query.starts, True, probed, &scratch.interrupts)
          or is_enclosed(grid, query.starts, query.goals, False, probed, &scratch.interrupts)):
        return NOT_FOUND
    return simd(grid).corridor_search(grid, query, scratch, route) if outcome == GAVE_UP else outcome


cdef inline int by_bfs(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = BY_BIBFS if has(query, BOTH_ENDS) else BY_BFS
    cdef int outcome = through_corridors(grid, query, scratch, route) if corridors_apply(grid, query) else GAVE_UP
    if outcome != GAVE_UP:
        return outcome
    if room_search.applies(grid, query):
        return room_search.search(grid, query, scratch, route, INT64_MAX)
    if bfs_four.applies(grid, query):
        return bfs_four.search(grid, query, scratch, route)
    return bfs.search(grid, query, scratch, route)


cdef inline int by_bibfs(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    query.flags |= BOTH_ENDS
    return by_bfs(grid, query, scratch, route)


cdef inline int by_dfs(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = BY_BIDFS if has(query, BOTH_ENDS) else BY_DFS
    if dfs_four.applies(grid, query):
        return dfs_four.search(grid, query, scratch, route)
    return dfs.search(grid, query, scratch, route)


cdef inline int by_bidfs(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    query.flags |= BOTH_ENDS
    return by_dfs(grid, query, scratch, route)


cdef inline int by_astar(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef int outcome
    route.method = BY_ASTAR
    query.flags |= HEURISTIC
    if row_rounds_apply(grid, query):
        return simd(grid).row_rounds(grid, query, scratch, route)
    if hadlock.applies(grid, query):
        return hadlock.search(grid, query, scratch, route)
    if unit_astar.applies(grid, query):
        return unit_astar.search(grid, query, scratch, route)
    if tiles_apply(grid, query):
        outcome = simd(grid).tile_search(grid, query, scratch, route)
        if outcome != GAVE_UP:
            return outcome
        route.accelerator = NULL
    elif alt.applies(grid, query):
        return alt.search(grid, query, scratch, route)
    return astar.search(grid, query, scratch, route)


cdef inline int by_dijkstra(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef int outcome
    if all_steps_alike(grid) and needs_only(grid, query, BACKWARD | MANY_ENDS):
        outcome = by_bfs(grid, query, scratch, route)  # where all edges cost the same, its queue is first in, first out
        route.method = BY_DIJKSTRA
        return outcome and straighten(grid, query, scratch, route)
    route.method = BY_DIJKSTRA
    if tiles_apply(grid, query):
        outcome = simd(grid).tile_search(grid, query, scratch, route)
        if outcome != GAVE_UP:
            return outcome
        route.accelerator = NULL
    if dial.applies(grid, query):
        return dial.search(grid, query, scratch, route)
    return astar.search(grid, query, scratch, route)


cdef inline int by_jps(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = BY_JPS
    if not jps.applies(grid, query):
        return by_astar(grid, query, scratch, route)
    if query.goals.count > max(query.starts.count, MAX_JUMP_GOALS) and not has(query, TRACE):
        return from_the_goals(by_jps, grid, query[0], scratch, route)
    cdef int outcome = GAVE_UP
    if canonical_applies(grid, query):
        outcome = simd(grid).canonical_search(grid, query, scratch, route)
    elif remembered.applies(grid, query):
        outcome = remembered.search(grid, query, scratch, route)
    if outcome != GAVE_UP:
        return outcome
    return jps.search(grid, query, scratch, route)


cdef inline int by_greedy(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = BY_GREEDY
    return greedy.search(grid, query, scratch, route)


cdef inline int by_index(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = BY_INDEX
    if hub_labels.applies(grid, query):
        return hub_labels.search(grid, query, scratch, route)
    return ch_query.search(grid, query, scratch, route)


cdef inline int from_the_goals(Method method, const Grid* grid, Query query, Scratch* scratch,
                               Route* route) except -1 nogil:
    query.starts, query.goals, query.flags = query.goals, query.starts, query.flags ^ BACKWARD
    if not method(grid, &query, scratch, route):
        return False
    turn_around(grid, route)
    return True


cdef inline Method named_method(int number) noexcept nogil:
    """Return the search for any method but "auto", which auto.pxd builds from these."""
    cdef Method[BY_INDEX] named = [NULL, by_bfs, by_bibfs, by_dfs, by_bidfs, by_astar, by_dijkstra, by_jps, by_greedy]
    return named[number]
