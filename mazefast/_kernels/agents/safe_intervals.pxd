# One agent's earliest route through the others' routes, by A* over safe intervals (Phillips and Likhachev, 2011). It is
# the twin of space_time.pxd for long plans on large maps, where a bitmap for each tick would not fit.
#
# Each cell has a list of the agents' stays on it, in order of time, which begins with an empty stay before tick 0.
# A node of the search is the free time that follows one stay.

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free, llabs

from mazefast._kernels.agents.fleet cimport Crossings, Fleet, after
from mazefast._kernels.base cimport Heap, Stack, heap_least, heap_pop, heap_push, pop, push, take_lowest, zeroed
from mazefast._kernels.model cimport Grid, Place, place_of


cdef enum:
    NO_ROUTE = -1

cdef struct Stay:
    int32_t cell, next_cell
    int32_t begin, end   # the first tick, and the one after the last
    int32_t later        # the next stay on this cell, or 0
    int32_t reached      # 1 more than the earliest tick at which the search is here after this stay, or 0
    int32_t parent

cdef struct Timetable:
    Stay* stays          # the empty one of each cell, and then the others
    int32_t used, spare  # `spare` begins a list of those that were freed
    int64_t horizon
    Heap heap
    Stack visited


cdef inline int begin(Timetable* table, const Fleet* fleet, int64_t horizon, int64_t most_stays) except -1 nogil:
    cdef int32_t cell
    table.horizon, table.used = horizon, <int32_t>fleet.grid.size
    table.stays = <Stay*>zeroed(sizeof(Stay) * (fleet.grid.size + most_stays))
    for cell in range(table.used):
        table.stays[cell].cell = cell
    return 0


cdef inline void release(Timetable* table) noexcept nogil:
    free(table.stays)
    free(table.heap.items)
    free(table.visited.data)


cdef inline int32_t stay_by(const Timetable* table, int32_t cell, int64_t tick) noexcept nogil:
    """Return the last stay on a cell that begins no later than a tick."""
    cdef int32_t stay = cell
    while table.stays[stay].later and table.stays[table.stays[stay].later].begin <= tick:
        stay = table.stays[stay].later
    return stay


cdef inline bint is_taken(const Timetable* table, int32_t cell, int64_t tick) noexcept nogil:
    return tick < table.stays[stay_by(table, cell, tick)].end


cdef inline void toggle(Timetable* table, const int32_t* route, int64_t arrival) noexcept nogil:
    """Reserve a route, or free it if it is reserved."""
    cdef Stay* stays = table.stays
    cdef int32_t first = 0, end, before, stay
    while first <= arrival:
        end = first + 1
        while end <= arrival and route[end] == route[first]:
            end += 1
        before = stay_by(table, route[first], first - 1)
        stay = stays[before].later
        if stay and stays[stay].begin == first:
            stays[before].later, stays[stay].later, table.spare = stays[stay].later, table.spare, stay
        else:
            stay = table.spare or table.used
            table.used, table.spare = table.used + (not table.spare), stays[stay].later
            stays[stay] = Stay(route[first], route[min(end, arrival)], first,
                               end if end <= arrival else <int32_t>table.horizon + 1, stays[before].later, 0, 0)
            stays[before].later = stay
        first = end


cdef inline bint moves_between(const Timetable* table, int32_t cell, int32_t next_cell, int64_t tick) noexcept nogil:
    cdef const Stay* stay = &table.stays[stay_by(table, cell, tick - 1)]
    return stay.end == tick and stay.next_cell == next_cell


cdef inline bint is_barred(const Timetable* table, const Fleet* fleet, int32_t cell, int step,
                           int64_t tick) noexcept nogil:
    """Return True if a step that ends at this tick would swap with another agent, or cross it."""
    cdef const Crossings* crossings = &fleet.crossings[step]
    cdef int i
    for i in range(crossings.count):
        if moves_between(table, after(fleet, cell, crossings.ends[i][0]), after(fleet, cell, crossings.ends[i][1]),
                         tick):
            return True
    return moves_between(table, after(fleet, cell, step), cell, tick)


cdef inline int64_t last_free_tick(const Timetable* table, int32_t stay) noexcept nogil:
    return table.stays[table.stays[stay].later].begin - 1 if table.stays[stay].later else table.horizon


cdef inline int64_t fewest_steps(const Grid* grid, int32_t cell, Place goal) noexcept nogil:
    """Return a lower bound on the steps from a cell to the goal."""
    cdef Place place = place_of(grid, cell)
    cdef int64_t gap, total = 0, widest = 0
    cdef int axis
    for axis in range(3):
        gap = llabs(place.at[axis] - goal.at[axis])
        gap = min(gap, grid.shape[axis] - gap) if grid.wraps[axis] else gap
        total, widest = total + gap, max(widest, gap)
    return total if grid.moves.real_count == 2 * grid.ndim else widest


cdef inline int64_t earliest_route(Timetable* table, Fleet* fleet, const uint64_t* allowed, int32_t start, int32_t goal,
                                   int64_t latest, int32_t* route) except -2 nogil:
    """Write an agent's earliest route to `route`, and return its arrival tick, or NO_ROUTE if that is too late."""
    cdef Stay* stays = table.stays
    cdef Place target = place_of(fleet.grid, goal)
    cdef int64_t arrival = NO_ROUTE, tick, ahead, last
    cdef int32_t here, there, cell, neighbor
    cdef uint64_t steps
    cdef int step
    latest, table.heap.size = min(latest, table.horizon), 0
    reach(table, start, start, 0, 0)
    while table.heap.size and heap_least(&table.heap) < latest + 1 and arrival == NO_ROUTE:
        here = <int32_t>heap_pop(&table.heap)
        cell, last = stays[here].cell, min(last_free_tick(table, here) + 1, latest)
        if cell == goal and not stays[here].later:
            arrival = walk_back(table, here, route)
        steps = fleet.sites[cell].steps
        while steps:
            step = take_lowest(&steps)
            neighbor = after(fleet, cell, step)
            if not allowed[neighbor >> 6] >> (neighbor & 63) & 1:
                continue
            there, ahead = stay_by(table, neighbor, stays[here].reached), fewest_steps(fleet.grid, neighbor, target)
            while there and stays[there].end <= last:
                tick = max(stays[here].reached, stays[there].end)
                while tick <= last and is_barred(table, fleet, cell, step, tick):
                    tick += 1
                if tick <= min(last, last_free_tick(table, there)):
                    reach(table, there, here, tick, ahead)
                there = stays[there].later
        fleet.interrupts.work += 32
    while table.visited.size:
        stays[pop(&table.visited)].reached = 0
    return arrival


cdef inline int reach(Timetable* table, int32_t stay, int32_t parent, int64_t tick, int64_t ahead) except -1 nogil:
    """Note a way into the free time after a stay, if it is the earliest. Of equal keys, the nearer goal goes first."""
    if 0 < table.stays[stay].reached <= tick + 1:
        return 0
    push(&table.visited, stay)
    table.stays[stay].reached, table.stays[stay].parent = <int32_t>tick + 1, parent
    return heap_push(&table.heap, tick + ahead + ahead / (ahead + 1.0), stay)


cdef inline int64_t walk_back(const Timetable* table, int32_t stay, int32_t* route) noexcept nogil:
    cdef int64_t tick, arrival = table.stays[stay].reached - 1
    for tick in reversed(range(arrival + 1)):
        if tick < table.stays[stay].reached - 1:
            stay = table.stays[stay].parent
        route[tick] = table.stays[stay].cell
    return arrival
