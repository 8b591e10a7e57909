# The methods that a user can name. Each tries its accelerators, and falls back on a general search.

from mazefast._kernels.general cimport alt, astar, bfs, buckets, dfs, stacks
from mazefast._kernels.grid cimport Grid
from mazefast._kernels.index cimport climb, labels
from mazefast._kernels.query cimport Query
from mazefast._kernels.route cimport Route, turn_around
from mazefast._kernels.scratch cimport Scratch
from mazefast._kernels.square cimport bfs_four, dfs_four, hadlock, jps, room_search, tiles


cdef enum:
    MOST_JUMP_GOALS = 16  # each run looks at every goal, while any number of starts cost nothing

ctypedef int (*Method)(const Grid*, Query*, Scratch*, Route*) except -1 nogil


cdef inline int by_bfs(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = "bibfs" if query.both_ends else "bfs"
    if room_search.applies(grid, query):
        return room_search.search(grid, query, scratch, route)
    if bfs_four.applies(grid, query):
        return bfs_four.search(grid, query, scratch, route)
    return bfs.search(grid, query, scratch, route)


cdef inline int by_bibfs(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    query.both_ends = True
    return by_bfs(grid, query, scratch, route)


cdef inline int by_dfs(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = "bidfs" if query.both_ends else "dfs"
    if dfs_four.applies(grid, query):
        return dfs_four.search(grid, query, scratch, route)
    return dfs.search(grid, query, scratch, route)


cdef inline int by_bidfs(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    query.both_ends = True
    return by_dfs(grid, query, scratch, route)


cdef inline int by_astar(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method, query.guided = "astar", True
    if hadlock.applies(grid, query):
        return hadlock.search(grid, query, scratch, route)
    if stacks.applies(grid, query):
        return stacks.search(grid, query, scratch, route)
    if tiles.applies(grid, query):
        return tiles.search(grid, query, scratch, route)
    if alt.applies(grid, query):
        return alt.search(grid, query, scratch, route)
    return astar.search(grid, query, scratch, route)


cdef inline int by_dijkstra(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = "dijkstra"
    if tiles.applies(grid, query):
        return tiles.search(grid, query, scratch, route)
    if buckets.applies(grid, query):
        return buckets.search(grid, query, scratch, route)
    return astar.search(grid, query, scratch, route)


cdef inline int by_jps(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = "jps"
    if not jps.applies(grid, query):
        return by_astar(grid, query, scratch, route)
    if query.goals.count > max(query.starts.count, MOST_JUMP_GOALS) and not query.tracing:
        return from_the_goals(by_jps, grid, query[0], scratch, route)
    return jps.search(grid, query, scratch, route)


cdef inline int by_index(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = "index"
    if labels.applies(grid, query):
        return labels.search(grid, query, scratch, route)
    return climb.search(grid, query, scratch, route)


cdef inline int from_the_goals(Method method, const Grid* grid, Query query, Scratch* scratch,
                               Route* route) except -1 nogil:
    query.starts, query.goals, query.backward = query.goals, query.starts, not query.backward
    if not method(grid, &query, scratch, route):
        return False
    turn_around(grid, route)
    return True
