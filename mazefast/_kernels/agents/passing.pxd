# A crowd's tick: PIBT (pibt.pxd) with one more rule, passing. Plain PIBT always moves the oldest agent on, but it jams
# in two ways. Each is noticed as it happens, so nothing need be known of the map's corridors.
#
# - A full pocket. An agent's best step fails, though its pushes met no agent that another had moved or held. So all
#   behind that step is full, and the agent in the way must pass the one that it blocks.
# - Home by pushing. An agent pushes another off its own goal. If that one wants to come back through the cell, they
#   would push to and fro for ever. So the agent at home must pass the other.
#
# To pass, an agent moves before all others, away from the other's goal: aside if it can, and else by pushing the other
# on. It ends with the first tick in which it does not push the other. The order of priority never changes.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from mazefast._kernels.agents.fleet cimport NOBODY, WAIT, Agent, Fleet, after, closer_steps, progress_of, random_bits
from mazefast._kernels.agents.pibt cimport (HINDRANCE, RETREATS, STAYS, Turn, blocker_of, claim, insert_key, is_done,
                                            is_in_line, rank_choices)
from mazefast._kernels.base cimport poll_interrupt, take_lowest


cdef enum:  # as in _grid/codes.py
    FREE, HELD, IN_THE_WAY
    PATIENCE_WITH_HELD = 8  # ticks, after which a held agent is in the way of a stalled one that it blocks

cdef struct Crowd:  # each has an item for every agent; _queries/agents/crowd.py describes them
    int32_t* cells
    int32_t* order
    int32_t* passing
    int32_t* held
    int32_t* idle
    int32_t* stalled
    double* detours

cdef struct Chain:  # of agents that push each other
    int32_t first
    int32_t kept  # the cell that a passer leaves, which those that it pushes may not take; or NOBODY
    bint met_another_chain, met_another_goal


cdef inline int move_crowd(Fleet* fleet, Turn* turns, Crowd* crowd) except -1 nogil:
    """Choose the step of every agent that has none yet, and note in `crowd.passing` who is to pass whom next."""
    cdef Agent* agents = fleet.agents
    cdef int32_t i, number, other
    for i in range(fleet.count):
        agents[i].chain, agents[i].will_pass = i, NOBODY
        if crowd.held[i]:
            claim(fleet, i, WAIT)
    for i in range(fleet.count):
        number = crowd.order[i]
        other = crowd.passing[number]
        if (other != NOBODY and agents[number].next_cell == NOBODY and agents[other].next_cell == NOBODY
                and wants(fleet, &agents[other], agents[number].cell)
                and push_from(fleet, turns, crowd, number, other) == other):
            agents[number].will_pass = other
    for i in range(fleet.count):
        number = crowd.order[i]
        if agents[number].next_cell != NOBODY or (is_done(fleet, &agents[number], agents[number].cell)
                                                  and claim(fleet, number, WAIT)):
            continue
        other = push_from(fleet, turns, crowd, number, NOBODY)
        if other != NOBODY and agents[number].next_cell == agents[number].goal != agents[other].goal:
            agents[number].will_pass = other
        poll_interrupt(&fleet.interrupts, 16)
    for i in range(fleet.count):
        crowd.passing[i] = agents[i].will_pass
        note_progress(fleet, crowd, i)
    return 0


cdef inline bint follow_script(Fleet* fleet, const int32_t* led, const int32_t* leads, int64_t count) noexcept nogil:
    """Fix the next cells of some agents, and return True. If a wall or another agent is in the way, fix none."""
    cdef int64_t i, j
    cdef int32_t holder
    cdef bint is_clear
    for i in range(count):
        holder = fleet.sites[leads[i]].holder
        is_clear = holder == NOBODY
        for j in range(count):
            is_clear |= holder == led[j]
        if not is_clear or not (holder == led[i] or is_beside(fleet, fleet.agents[led[i]].cell,
                                                              fleet.sites[fleet.agents[led[i]].cell].steps, leads[i])):
            return False
    for i in range(count):
        fleet.sites[leads[i]].claimant, fleet.agents[led[i]].next_cell = led[i], leads[i]
    return True


cdef inline bint is_beside(const Fleet* fleet, int32_t cell, uint64_t steps, int32_t other) noexcept nogil:
    """Return True if one of these steps leads from a cell to the other."""
    while steps:
        if after(fleet, cell, take_lowest(&steps)) == other:
            return True
    return False


cdef inline bint wants(const Fleet* fleet, const Agent* agent, int32_t cell) noexcept nogil:
    return is_beside(fleet, agent.cell, closer_steps(fleet, agent, agent.cell), cell)


cdef inline int32_t push_from(Fleet* fleet, Turn* turns, Crowd* crowd, int32_t first, int32_t other) noexcept nogil:
    """Move an agent, which is passing `other` unless that is NOBODY. Return the agent that it pushed, or NOBODY."""
    cdef Chain chain = Chain(first, NOBODY if other == NOBODY else fleet.agents[first].cell, False, False)
    cdef int32_t depth = 0, pushed
    cdef Agent* agent
    if other == NOBODY:
        rank_choices(fleet, turns, first, False, HINDRANCE)
    else:
        rank_ways_past(fleet, turns, first, &fleet.agents[other])
    while True:
        pushed = claim_next(fleet, &turns[depth], crowd, &chain)
        agent = &fleet.agents[turns[depth].agent]
        if pushed != NOBODY:
            depth, fleet.agents[pushed].chain = depth + 1, first
            # Hindrance breaks a tie the same way each time, which could close a cycle. So a passer's chain ignores it.
            rank_choices(fleet, &turns[depth], pushed, is_in_line(fleet, turns, depth, pushed),
                         HINDRANCE if other == NOBODY else 0)
        elif agent.next_cell != NOBODY:
            return turns[1].agent if depth else NOBODY
        else:  # It is stuck, so it stays, and the agent that pushed it tries another cell.
            fleet.sites[agent.cell].claimant, agent.next_cell = turns[depth].agent, agent.cell
            chain.met_another_goal |= agent.goal != fleet.agents[first].goal
            if not depth:
                return NOBODY
            depth -= 1
            if (not depth and turns.tried == 1 and other == NOBODY and chain.met_another_goal
                    and not chain.met_another_chain):
                agent.will_pass = first


cdef inline void rank_ways_past(Fleet* fleet, Turn* turn, int32_t number, const Agent* other) noexcept nogil:
    """Rank a passer's choices: first aside, then into the other's cell, then waiting, and last the other's own way."""
    cdef int32_t cell = fleet.agents[number].cell
    cdef uint64_t steps = fleet.sites[cell].steps, chance = random_bits(fleet)
    cdef uint32_t its_way = closer_steps(fleet, other, cell), key
    cdef int step
    turn.agent, turn.tried, turn.count, turn.is_in_line, turn.keys[0] = number, 0, 1, False, STAYS | WAIT
    while steps:
        step, chance = take_lowest(&steps), chance >> 9 | chance << 55
        key = RETREATS * (its_way >> step & 1) | HINDRANCE * (after(fleet, cell, step) == other.cell)
        turn.count = insert_key(turn.keys, turn.count, key | (chance & 511) << 5 | step)


cdef inline int32_t claim_next(Fleet* fleet, Turn* turn, Crowd* crowd, Chain* chain) noexcept nogil:
    """Claim an agent's next possible choice, if it has one. Return the agent that this pushes, or NOBODY."""
    cdef Agent* agent = &fleet.agents[turn.agent]
    cdef int32_t wanted, blocker
    cdef int step
    agent.next_cell = NOBODY
    while turn.tried < turn.count:
        step, turn.tried = turn.keys[turn.tried] & WAIT, turn.tried + 1
        wanted = after(fleet, agent.cell, step)
        if wanted == chain.kept and turn.agent != chain.first:  # Otherwise a full room would only turn round.
            continue
        blocker = blocker_of(fleet, agent.cell, step)
        if blocker == NOBODY:
            fleet.sites[wanted].claimant, agent.next_cell, blocker = turn.agent, wanted, fleet.sites[wanted].holder
            return blocker if blocker != NOBODY and fleet.agents[blocker].next_cell == NOBODY else NOBODY
        chain.met_another_chain |= fleet.agents[blocker].chain != chain.first
        if (crowd.held[blocker] and turn.tried == 1 and crowd.stalled[turn.agent] >= PATIENCE_WITH_HELD
                and wanted != agent.goal and not agent.is_settled):
            crowd.held[blocker] = IN_THE_WAY
    return NOBODY


cdef inline void note_progress(const Fleet* fleet, Crowd* crowd, int32_t number) noexcept nogil:
    cdef const Agent* agent = &fleet.agents[number]
    crowd.detours[number] -= progress_of(fleet, agent)
    if crowd.detours[number] < 0 or crowd.held[number]:
        crowd.detours[number], crowd.idle[number], crowd.stalled[number] = 0, 0, 0
        return
    crowd.idle[number] += crowd.idle[number] < 1 << 30
    if agent.cell == agent.next_cell and (agent.cell == agent.goal or agent.is_settled):
        crowd.stalled[number] -= crowd.stalled[number] > 0
    else:
        crowd.stalled[number] += crowd.stalled[number] < 1 << 30
