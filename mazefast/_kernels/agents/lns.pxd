# Refining a plan by large neighborhood search (Li and others, 2021). A round takes out a late agent and a few that are
# in its way, and routes them again in a random order. The new routes stay if they are together no later.

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from mazefast._kernels.agents cimport safe_intervals, space_time
from mazefast._kernels.agents.fleet cimport WAIT, Agent, Fleet, after, best_step, closer_steps, random_below
from mazefast._kernels.agents.safe_intervals cimport NO_ROUTE, Timetable
from mazefast._kernels.agents.space_time cimport SpaceTime, add_cell, has_cell, taken_at
from mazefast._kernels.base cimport count_bits, lowest_bit, poll_interrupt, zeroed
from mazefast._kernels.model cimport UNIT


cdef enum:
    MAX_GROUP = 8
    CANDIDATES = 4  # the latest of so many agents starts a group; and so many walks look for those in its way

cdef struct Schedule:
    int32_t* cells       # for each tick, each agent's
    int32_t* arrivals
    const int32_t* earliest  # each agent's arrival if it were alone
    int64_t horizon
    int64_t delay        # of all agents together

cdef struct Lns:
    SpaceTime space
    Timetable timetable  # in place of the planes of `space`, if those would be too large
    int32_t* routes      # the old ones of a group, and then the new
    int32_t group[MAX_GROUP]
    int size


cdef inline int begin(Lns* lns, Fleet* fleet, const Schedule* plan, int64_t max_bytes) except -1 nogil:
    """Set up a refinement, with bitmaps for each tick if they take at most `max_bytes`, or little beside the plan."""
    cdef int64_t stays = MAX_GROUP * (plan.horizon + 1)
    cdef int32_t number
    space_time.begin(&lns.space, fleet, plan.horizon, max(max_bytes, 16 * fleet.count * plan.horizon * (max_bytes > 0)))
    if lns.space.planes == NULL:
        for number in range(fleet.count):
            stays += plan.arrivals[number] + 1
        safe_intervals.begin(&lns.timetable, fleet, plan.horizon, stays)
    lns.routes = <int32_t*>zeroed(8 * MAX_GROUP * (plan.horizon + 1))
    for number in range(fleet.count):
        copy_route(fleet, plan, number, lns.routes)
        toggle(lns, fleet, lns.routes, plan.arrivals[number])
        poll_interrupt(&fleet.interrupts, 4 * plan.horizon)
    return 0


cdef inline void release(Lns* lns) noexcept nogil:
    space_time.release(&lns.space)
    safe_intervals.release(&lns.timetable)
    free(lns.routes)


cdef inline void toggle(Lns* lns, const Fleet* fleet, const int32_t* route, int64_t arrival) noexcept nogil:
    if lns.space.planes == NULL:
        safe_intervals.toggle(&lns.timetable, route, arrival)
    else:
        space_time.toggle(&lns.space, fleet, route, arrival)


cdef inline bint is_taken(const Lns* lns, int32_t cell, int64_t tick) noexcept nogil:
    if lns.space.planes == NULL:
        return safe_intervals.is_taken(&lns.timetable, cell, tick)
    return has_cell(taken_at(&lns.space, tick), cell)


cdef inline int64_t earliest_route(Lns* lns, Fleet* fleet, int32_t start, int32_t goal, int64_t latest,
                                   int32_t* route) except -2 nogil:
    if lns.space.planes == NULL:
        return safe_intervals.earliest_route(&lns.timetable, fleet, lns.space.allowed, start, goal, latest, route)
    return space_time.earliest_route(&lns.space, fleet, start, goal, latest, route)


cdef inline void copy_route(const Fleet* fleet, const Schedule* plan, int32_t number, int32_t* route) noexcept nogil:
    cdef int64_t tick
    for tick in range(plan.arrivals[number] + 1):
        route[tick] = plan.cells[tick * fleet.count + number]


cdef inline int32_t delay_of(const Schedule* plan, int32_t number) noexcept nogil:
    return plan.arrivals[number] - plan.earliest[number]


cdef inline void choose_group(Lns* lns, Fleet* fleet, const Schedule* plan) noexcept nogil:
    cdef int32_t late = random_below(fleet, fleet.count), other
    cdef int i, _, wanted = 2 + random_below(fleet, MAX_GROUP - 1)
    for _ in range(CANDIDATES - 1):
        other = random_below(fleet, fleet.count)
        late = other if delay_of(plan, other) > delay_of(plan, late) else late
    lns.group[0], lns.size = late, 1
    for _ in range(CANDIDATES):
        add_those_in_the_way(lns, fleet, plan, lns.group[random_below(fleet, lns.size)], wanted)
    for i in range(lns.size):
        other = i + random_below(fleet, lns.size - i)
        lns.group[i], lns.group[other] = lns.group[other], lns.group[i]


cdef inline void add_those_in_the_way(Lns* lns, Fleet* fleet, const Schedule* plan, int32_t number,
                                      int wanted) noexcept nogil:
    """Add to the group the agents that block a direct walk to this agent's goal.

    The walk begins at the agent's start, or somewhere on its route.
    """
    cdef int64_t tick = random_below(fleet, plan.arrivals[number] + 1)
    tick *= random_below(fleet, 2)
    cdef int32_t cell = plan.cells[tick * fleet.count + number], holder, i, _
    cdef const int32_t* cells
    cdef uint64_t steps
    while lns.size < wanted and tick + 1 < plan.arrivals[number]:
        tick, steps = tick + 1, closer_steps(fleet, &fleet.agents[number], cell)
        for _ in range(random_below(fleet, count_bits(steps))):
            steps &= steps - 1
        cell = after(fleet, cell, lowest_bit(steps) if steps else WAIT)
        cells, holder = plan.cells + tick * fleet.count, 0
        if not is_taken(lns, cell, tick):
            continue
        for i in range(lns.size):
            if cells[lns.group[i]] == cell:
                break
        else:
            for i in range(fleet.count):
                holder += i if cells[i] == cell else 0
            lns.group[lns.size], lns.size = holder, lns.size + 1


cdef inline int improve(Lns* lns, Fleet* fleet, Schedule* plan) except -1 nogil:
    """Run one round: route a group of agents again, and keep the new routes if they are together no later."""
    cdef int64_t[MAX_GROUP] arrivals
    cdef int64_t slack = 0, tick, length = plan.horizon + 1
    cdef int32_t* old_routes = lns.routes
    cdef int32_t* new_routes = lns.routes + MAX_GROUP * length
    cdef int32_t number
    cdef int i, routed = 0
    choose_group(lns, fleet, plan)
    fleet.interrupts.work += 64
    for i in range(lns.size):
        slack += delay_of(plan, lns.group[i])
    if not slack:
        return 0
    fleet.interrupts.work += lns.size * length
    for i in range(lns.size):
        copy_route(fleet, plan, lns.group[i], old_routes + i * length)
        toggle(lns, fleet, old_routes + i * length, plan.arrivals[lns.group[i]])
    while routed < lns.size:
        number = lns.group[routed]
        if fleet.grid.costs.cost_model != UNIT:
            keep_to_cheap_cells(&lns.space, fleet, &fleet.agents[number], old_routes + routed * length,
                                plan.arrivals[number])
        arrivals[routed] = earliest_route(lns, fleet, plan.cells[number], fleet.agents[number].goal,
                                          plan.earliest[number] + slack, new_routes + routed * length)
        if arrivals[routed] == NO_ROUTE:
            for i in range(routed):
                toggle(lns, fleet, new_routes + i * length, arrivals[i])
            for i in range(lns.size):
                toggle(lns, fleet, old_routes + i * length, plan.arrivals[lns.group[i]])
            return 0
        toggle(lns, fleet, new_routes + routed * length, arrivals[routed])
        slack, routed = slack - (arrivals[routed] - plan.earliest[number]), routed + 1
    plan.delay -= slack
    for i in range(lns.size):
        number = lns.group[i]
        for tick in range(max(arrivals[i], plan.arrivals[number]) + 1):
            plan.cells[tick * fleet.count + number] = new_routes[i * length + min(tick, arrivals[i])]
        plan.arrivals[number] = <int32_t>arrivals[i]
    return 0


cdef inline void keep_to_cheap_cells(SpaceTime* space, const Fleet* fleet, const Agent* agent, const int32_t* route,
                                     int64_t arrival) noexcept nogil:
    """Allow the wave only the cells of the agent's route and of its cheapest way, since the wave ignores costs."""
    cdef int32_t cell = route[0]
    cdef int64_t tick
    memset(space.allowed, 0, 8 * space.words)
    for tick in range(arrival + 1):
        add_cell(space.allowed, route[tick])
    while cell != agent.goal:
        cell = after(fleet, cell, best_step(fleet, agent, cell))
        add_cell(space.allowed, cell)
