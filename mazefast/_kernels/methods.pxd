# The methods that a user can name. Each tries its accelerators, and falls back on a general search.

from mazefast._kernels.general cimport astar, bfs, buckets, dfs, nearest
from mazefast._kernels.grid cimport Grid
from mazefast._kernels.index cimport climb
from mazefast._kernels.query cimport Query
from mazefast._kernels.route cimport Route
from mazefast._kernels.scratch cimport Scratch
from mazefast._kernels.square cimport bfs_four, dfs_four, hadlock, jps


ctypedef int (*Method)(const Grid*, Query*, Scratch*, Route*) except -1 nogil


cdef inline int by_bfs(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = "bibfs" if query.both_ends else "bfs"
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
    return astar.search(grid, query, scratch, route)


cdef inline int by_dijkstra(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = "dijkstra"
    if buckets.applies(grid, query):
        return buckets.search(grid, query, scratch, route)
    return astar.search(grid, query, scratch, route)


cdef inline int by_jps(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = "jps"
    if jps.applies(grid, query):
        return jps.search(grid, query, scratch, route)
    return by_astar(grid, query, scratch, route)


cdef inline int by_index(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = "index"
    return climb.search(grid, query, scratch, route)


cdef inline int by_nearest(const Grid* grid, Query* query, Scratch* scratch, Route* route) except -1 nogil:
    route.method = "nearest"
    return nearest.search(grid, query, scratch, route)
