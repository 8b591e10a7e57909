# What "auto" runs. A glance at a fixed sample of the map tells corridors from clutter from open ground.

cdef enum Method:  # as in _codes.py
    AUTO, BFS, BIBFS, DFS, BIDFS, ASTAR, DIJKSTRA, JPS, INDEX, NEAREST

cdef enum:
    SAMPLES = 256
    TINY = 4096  # cells, with padding: here any search is over before a glance would be


cdef Method glance(const Search* s) noexcept nogil:
    """The best method for one start and one goal on this map."""
    cdef int64_t opened = 0, roomy = 0, corners = 0, row, col, cell
    cdef uint64_t state = 0, a, b, c, d
    cdef double total = 0
    cdef int _
    if s.cost == NULL and s.rule != FOUR:
        return JPS
    if s.cost == NULL and s.size <= TINY:
        return BIBFS
    for _ in range(SAMPLES):
        state = state * 6364136223846793005ULL + 1442695040888963407ULL
        row, col = (state >> 32) * s.rows >> 32, (state >> 8 & 0xFFFFFF) * s.cols >> 24
        cell = cell_at(s.bitmap, row, col)
        if s.cost != NULL:
            if is_open(s.bitmap, cell):
                opened += 1
                total += s.cost[cell]
            continue
        a, b = cells_from(s.bitmap, cell, 0) & SCAN_MASK, cells_from(s.bitmap, cell + 1, 0) & SCAN_MASK  # a b
        c, d = cells_from(s.bitmap, cell, 1) & SCAN_MASK, cells_from(s.bitmap, cell + 1, 1) & SCAN_MASK  # c d
        opened += count_bits(a)
        roomy += count_bits(a & b & c & d)
        corners += count_bits((a & b & (c ^ d)) | (c & d & (a ^ b)))
    if s.cost != NULL:  # the estimate assumes the least cost everywhere, so it guides only where that is nearly so
        return ASTAR if total < 1.5 * s.least_cost * opened or not fits_buckets(s) else DIJKSTRA
    if 16 * roomy < opened:
        return BIBFS
    return JPS if 50 * corners < opened else ASTAR


cdef Method choose(const Search* s, Method usual, bint indexed) noexcept nogil:
    cdef bint one_pair = s.starts.count == 1 and s.goals.count == 1
    if indexed and one_pair and not s.tracing:
        return INDEX
    if s.cost != NULL:
        return usual
    if s.rule == FOUR:  # a trace of jumps is a few dots, so a traced search goes cell by cell
        return BIBFS if not one_pair else ASTAR if s.tracing and usual == JPS else usual
    return ASTAR if s.tracing or s.goals.count > FEW_GOALS else JPS


cdef int run_method(Search* s, Method method, Index* index) except -1 nogil:
    """Search from `s.starts` to `s.goals`. True if there is a route."""
    cdef int64_t i
    cdef Point goal
    cdef bint plain_pair = s.starts.count == 1 == s.goals.count and not s.tracing
    s.frontiers[0].size = s.frontiers[1].size = s.heaps[0].size = s.heaps[1].size = 0
    s.nodes.size = s.steps.size = 0
    s.limit = INFINITY
    if method == INDEX:
        return ask_index(s, index)
    need_marks(s)
    s.low_goal = s.high_goal = s.goals.at[0]
    for i in range(1, s.goals.count):
        goal = s.goals.at[i]
        s.low_goal.row, s.high_goal.row = min(s.low_goal.row, goal.row), max(s.high_goal.row, goal.row)
        s.low_goal.col, s.high_goal.col = min(s.low_goal.col, goal.col), max(s.high_goal.col, goal.col)
    if method == BFS or method == BIBFS:
        if plain_pair and s.rule == FOUR and is_worth_folding(s):
            return not is_walled_in(s) and bfs_folded(s, BOTH_ENDS if method == BIBFS else ONE_END)
        return bfs(s, BOTH_ENDS if method == BIBFS else ONE_END)
    if method == DFS or method == BIDFS:
        return dfs(s, method == BIDFS)
    if method == NEAREST:
        return not bfs(s, NEAREST_CELL)
    if method == JPS:
        return (plain_pair and go_direct(s)) or jps(s)
    if method == DIJKSTRA:
        return dijkstra(s)
    if s.cost == NULL and s.rule == FOUR and plain_pair:
        return hadlock(s)
    return by_heap(s, s.least_cost)
