# A* over the corners. From each it takes only the edges that bend round its wall, since no other line is taut.

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int32_t, int64_t
from libc.stdlib cimport llabs

from mazefast._kernels.any_angle.beams cimport View, look_around
from mazefast._kernels.any_angle.corners cimport (UNKNOWN, Corner, CornerGraph, Edge, corners_of, find_edges,
                                                  is_tangent, length_of, number_at)
from mazefast._kernels.base cimport Stack, heap_least, heap_pop, heap_push, poll_interrupt, pop, push
from mazefast._kernels.general.line_of_sight cimport is_clear
from mazefast._kernels.model cimport CUT, Ends, Grid, Place, Scratch, end_place


cdef enum:
    WORK_OF_NEW_EDGES = 256  # finding a corner's edges takes about as long as expanding so many corners

cdef struct Point:  # doubled
    int64_t x, y

cdef struct LineSearch:
    CornerGraph* graph
    View* view
    Scratch* scratch
    Ends starts, goals
    Point low, high  # the box around the goals
    double best
    int32_t last     # the corner before the goal, or a start as in `Corner.parent`
    int32_t goal
    int64_t work     # in corners expanded


cdef inline Point center_of(const Grid* grid, Ends ends, int64_t number) noexcept nogil:
    cdef Place place = end_place(grid, ends, number)
    return Point(2 * place.at[2] + 1, 2 * place.at[1] + 1)


cdef inline Point point_of(const LineSearch* line, int32_t number) noexcept nogil:
    if number < 0:
        return center_of(line.view.grid, line.starts, -1 - number)
    return Point(2 * corners_of(line.graph)[number].x, 2 * corners_of(line.graph)[number].y)


cdef inline double between(const LineSearch* line, Point a, Point b) noexcept nogil:
    return length_of(line.view.grid, a.x - b.x, a.y - b.y)


cdef inline int begin(LineSearch* line) except -1 nogil:
    """Clear the corners that the last search wrote, which `scratch.dirty` lists, and queue those that a start sees."""
    cdef Scratch* scratch = line.scratch
    cdef Corner* corner
    cdef int64_t i
    while scratch.dirty.size:
        corner = corners_of(line.graph) + pop(&scratch.dirty)
        corner.distance, corner.goal, corner.is_closed = INFINITY, UNKNOWN, False
    scratch.heaps[0].size = line.work = 0
    if try_straight_lines(line):
        return 0
    line.low, line.high = Point(INT64_MAX, INT64_MAX), Point(0, 0)
    for i in range(line.goals.count):
        join_goal(line, <int32_t>i)
    for i in range(line.starts.count):
        join_start(line, <int32_t>(-1 - i))
    return 0


cdef inline int go_on(LineSearch* line, int64_t budget) except -1 nogil:
    """Search until the work passes the budget. Return True if the search is over."""
    cdef int32_t number
    while heap_least(&line.scratch.heaps[0]) < line.best:
        if line.work > budget:
            return False
        number = <int32_t>heap_pop(&line.scratch.heaps[0])
        if not corners_of(line.graph)[number].is_closed:
            expand(line, number)
    return True


cdef inline int try_straight_lines(LineSearch* line) except -1 nogil:
    """Try the straight line from each start to each goal. Return True if a clear one is as short as any can be."""
    cdef const Grid* grid = line.view.grid
    cdef double length, least = INFINITY
    cdef int32_t start, goal
    cdef Place here, there
    line.best = INFINITY
    for start in range(line.starts.count):
        for goal in range(line.goals.count):
            length = between(line, point_of(line, -1 - start), center_of(grid, line.goals, goal))
            least = min(least, length)
            if length < line.best:
                here, there = end_place(grid, line.starts, start), end_place(grid, line.goals, goal)
                if is_clear(grid, here, there, CUT):
                    line.best, line.last, line.goal = length, -1 - start, goal
                line.view.interrupts.work += llabs(here.at[1] - there.at[1]) + llabs(here.at[2] - there.at[2])
            poll_interrupt(line.view.interrupts, 16)
    return line.best == least


cdef inline int list_tangents(LineSearch* line, Point eye) except -1 nogil:
    """Put in `view.found` the numbers of the corners that a cell's center sees and that a line can bend round."""
    cdef Stack* found = line.view.found
    cdef const Corner* corner
    cdef int64_t i, count = 0
    found.size = 0
    look_around(line.view, eye.y >> 1, eye.x >> 1)
    for i in range(found.size):
        found.data[count] = number_at(line.graph, found.data[i])
        corner = corners_of(line.graph) + found.data[count]
        count += is_tangent(corner, 2 * corner.x - eye.x, 2 * corner.y - eye.y)
    found.size = count
    return 0


cdef inline double to_goal(const LineSearch* line, int32_t number, int32_t goal) noexcept nogil:
    if goal == UNKNOWN:
        return INFINITY
    return between(line, point_of(line, number), center_of(line.view.grid, line.goals, goal))


cdef inline int join_goal(LineSearch* line, int32_t goal) except -1 nogil:
    cdef Point eye = center_of(line.view.grid, line.goals, goal)
    cdef Corner* corners = corners_of(line.graph)
    cdef int32_t number
    line.low = Point(min(line.low.x, eye.x), min(line.low.y, eye.y))
    line.high = Point(max(line.high.x, eye.x), max(line.high.y, eye.y))
    list_tangents(line, eye)
    while line.view.found.size:
        number = <int32_t>pop(line.view.found)
        if corners[number].goal == UNKNOWN or to_goal(line, number, goal) < to_goal(line, number, corners[number].goal):
            push(&line.scratch.dirty, number)
            corners[number].goal = goal
    return 0


cdef inline int join_start(LineSearch* line, int32_t start) except -1 nogil:
    cdef int32_t number
    list_tangents(line, point_of(line, start))
    while line.view.found.size:
        number = <int32_t>pop(line.view.found)
        relax(line, number, start, between(line, point_of(line, start), point_of(line, number)))
    return 0


cdef inline int relax(LineSearch* line, int32_t number, int32_t parent, double distance) except -1 nogil:
    cdef Corner* corner = corners_of(line.graph) + number
    cdef int64_t x = 2 * corner.x, y = 2 * corner.y
    if distance < corner.distance and not corner.is_closed:
        push(&line.scratch.dirty, number)
        corner.distance, corner.parent = distance, parent
        heap_push(&line.scratch.heaps[0], distance + length_of(
            line.view.grid, max(line.low.x - x, x - line.high.x, 0), max(line.low.y - y, y - line.high.y, 0)), number)
    return 0


cdef inline int expand(LineSearch* line, int32_t number) except -1 nogil:
    cdef Corner* corner = corners_of(line.graph) + number
    cdef Point before = point_of(line, corner.parent)
    cdef int64_t across = 2 * corner.x - before.x, down = 2 * corner.y - before.y, i
    cdef bint is_south = down > 0 if down else across * corner.wall_x * corner.wall_y < 0
    cdef bint is_upright = is_south == (corner.wall_y > 0)
    cdef int64_t toward = llabs(down if is_upright else across), away = llabs(across if is_upright else down)
    cdef double total = corner.distance + to_goal(line, number, corner.goal)
    corner.is_closed, line.work = True, line.work + 1
    if total < line.best:
        line.best, line.last, line.goal = total, number, corner.goal
    if corner.first_edge[is_south] == UNKNOWN:
        find_edges(line.graph, line.view, number, is_south)
        line.work += WORK_OF_NEW_EDGES
    cdef const Edge* edges = <const Edge*>line.graph.edges.data
    for i in range(corner.first_edge[is_south], corner.first_edge[is_south] + corner.edge_count[is_south]):
        if edges[i].away * toward > away * edges[i].toward:
            break
        relax(line, edges[i].to, number, corner.distance + edges[i].length)
    return poll_interrupt(line.view.interrupts, 16 + corner.edge_count[is_south])


cdef inline int list_bends(const LineSearch* line, Stack* points) except -1 nogil:
    """List the y and x of each end and bend of the line, from the goal back to the start."""
    cdef Point kept = center_of(line.view.grid, line.goals, line.goal), here, before
    cdef int32_t number = line.last
    points.size = 0
    add_point(points, kept)
    while number >= 0:
        here, number = point_of(line, number), corners_of(line.graph)[number].parent
        before = point_of(line, number)
        if (here.x - kept.x) * (before.y - here.y) != (here.y - kept.y) * (before.x - here.x):
            kept = here
            add_point(points, kept)
    return add_point(points, point_of(line, number)) if line.best else 0


cdef inline int add_point(Stack* points, Point point) except -1 nogil:
    push(points, point.y)
    return push(points, point.x)
