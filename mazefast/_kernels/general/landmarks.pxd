# ALT (Goldberg and Harrelson, 2005): a landmark that is much nearer to a cell than to the goal shows that the cell is
# far from the goal. _core/map/landmarks.py makes the table, and slack.py beside it allows for edits.

from libc.stdint cimport int16_t, int64_t

from mazefast._kernels.model cimport Ends, Grid, Query, end_cell


cdef enum:
    LANDMARKS = 16
    OUT_OF_REACH = 32767

cdef struct GoalDistances:
    int16_t goal[LANDMARKS]  # from each landmark to the nearest goal, at the least


cdef inline void init_goal_distances(GoalDistances* to_goal, const Grid* grid, Ends goals) noexcept nogil:
    cdef int64_t i, least, distance
    cdef int k
    for k in range(LANDMARKS):
        least = OUT_OF_REACH
        for i in range(goals.count):
            distance = grid.landmarks.table[LANDMARKS * end_cell(grid, goals, i) + k]
            least = min(least, 0 if distance == OUT_OF_REACH else distance)
        to_goal.goal[k] = <int16_t>max(least - 1 - grid.landmarks.slack[k], 0)  # less 1 for the table's rounding


cdef inline double landmark_bound(const GoalDistances* to_goal, const Grid* grid, int64_t cell) noexcept nogil:
    cdef const int16_t* distances = grid.landmarks.table + LANDMARKS * cell
    cdef int16_t greatest = 0, gap
    cdef int k
    for k in range(LANDMARKS):
        gap = to_goal.goal[k] - distances[k]
        greatest = max(greatest, gap)
    return greatest * grid.landmarks.unit


cdef inline bint landmarks_help(const Grid* grid, const Query* query) noexcept nogil:
    """Return True if there are landmarks, and their bound at the first start exceeds what edits have taken off it."""
    cdef GoalDistances to_goal
    cdef int k, slack = 0
    if grid.landmarks.table == NULL:
        return False
    init_goal_distances(&to_goal, grid, query.goals)
    for k in range(LANDMARKS):
        slack = max(slack, grid.landmarks.slack[k])
    return landmark_bound(&to_goal, grid, end_cell(grid, query.starts, 0)) > slack * grid.landmarks.unit
