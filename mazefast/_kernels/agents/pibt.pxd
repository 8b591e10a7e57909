# One tick for every agent, by priority inheritance with backtracking (PIBT; Okumura and others, 2022). In order of
# priority, each claims the best cell that it can. An agent that stands there is pushed: it chooses next, and if it has
# nowhere to go, it stays and the pusher tries another cell.
#
# `move_all` is the tick of a plan, with the swap rule. A crowd has its own, in passing.pxd.

from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from mazefast._kernels.agents.fleet cimport (MAX_CHOICES, NOBODY, WAIT, Agent, Crossings, Fleet, Site, after,
                                             closer_in_window, closer_steps, random_bits, weigh_steps, window_of)
from mazefast._kernels.agents.swap cimport swap_partner
from mazefast._kernels.base cimport WORK_BETWEEN_CHECKS, check_interrupt, count_bits, prefetch, take_lowest
from mazefast._kernels.model cimport is_open, opposite


cdef enum:
    STUCK = -2
    MANY = 512  # agents, whose tables no longer stay in the cache
    AHEAD = 12

cdef enum:  # the parts of a choice's key, above its step and some random bits. The least key is tried first
    HINDRANCE = 1 << 14
    REGRET = 1 << 19
    STAYS = 1 << 24
    RETREATS = 2 << 24
    STAYS_ON_A_WALL = 3 << 24

cdef struct Turn:  # an agent in the chain of those that push each other
    int32_t agent, partner
    int count, tried
    bint is_in_line  # those before it have its goal, and the first is settled; so it need not give way
    uint32_t keys[MAX_CHOICES]


cdef inline void begin_tick(Fleet* fleet, const int32_t* cells) noexcept nogil:
    cdef Agent* agent
    cdef int32_t i, row
    for i in range(fleet.count):
        agent = &fleet.agents[min(i + AHEAD, fleet.count - 1)]
        if fleet.is_plain and fleet.count > MANY and agent.table != NULL:
            for row in range(-2, 3):
                prefetch(agent.table + ((cells[min(i + AHEAD, fleet.count - 1)] + row * fleet.grid.bitmap.stride) >> 3))
        agent = &fleet.agents[i]
        if fleet.is_plain and agent.table != NULL and agent.cell != cells[i]:
            agent.cell = cells[i]
            agent.window = window_of(fleet, agent)
        agent.cell, agent.next_cell, fleet.sites[cells[i]].holder = cells[i], NOBODY, i


cdef inline void end_tick(Fleet* fleet, int32_t* next_cells) noexcept nogil:
    cdef const Agent* agent
    cdef int32_t i
    for i in range(fleet.count):
        agent = &fleet.agents[i]
        fleet.sites[agent.cell].holder, next_cells[i] = NOBODY, agent.next_cell
        if agent.next_cell != NOBODY:
            fleet.sites[agent.next_cell].claimant = NOBODY


cdef inline bint is_done(const Fleet* fleet, const Agent* agent, int32_t cell) noexcept nogil:
    return is_open(fleet.grid.bitmap, cell) if agent.table == NULL else cell == agent.goal


cdef inline int32_t reorder(const Fleet* fleet, const int32_t* cells, const int32_t* order,
                            int32_t* new_order) noexcept nogil:
    """Order the agents so that the one longest away from its goal goes first. Return how many are away."""
    cdef int32_t i, number, away = 0, done = fleet.count
    cdef bint is_away
    for i in range(fleet.count):
        number = order[i]
        is_away = not (is_done(fleet, &fleet.agents[number], cells[number]) | fleet.agents[number].is_settled)
        new_order[away] = new_order[done - 1] = number
        away, done = away + is_away, done - 1 + is_away
    return away


cdef inline bint moves_between(const Fleet* fleet, int32_t cell, int32_t next_cell) noexcept nogil:
    return fleet.sites[cell].holder != NOBODY and fleet.agents[fleet.sites[cell].holder].next_cell == next_cell


cdef inline int32_t blocker_of(const Fleet* fleet, int32_t cell, int step) noexcept nogil:
    """Return an agent that has claimed the cell that a step leads to, swaps with it, or crosses it; or NOBODY."""
    cdef int32_t wanted = after(fleet, cell, step)
    cdef const Crossings* crossings = &fleet.crossings[step]
    cdef int i
    if fleet.sites[wanted].claimant != NOBODY:
        return fleet.sites[wanted].claimant
    if moves_between(fleet, wanted, cell):
        return fleet.sites[wanted].holder
    for i in range(crossings.count):
        if moves_between(fleet, after(fleet, cell, crossings.ends[i][0]), after(fleet, cell, crossings.ends[i][1])):
            return fleet.sites[after(fleet, cell, crossings.ends[i][0])].holder
    return NOBODY


cdef inline bint claim(Fleet* fleet, int32_t number, int step) noexcept nogil:
    """Claim the cell that a step leads to and return True, unless another agent blocks the step."""
    cdef int32_t cell = fleet.agents[number].cell, wanted = after(fleet, cell, step)
    if blocker_of(fleet, cell, step) != NOBODY:
        return False
    fleet.sites[wanted].claimant, fleet.agents[number].next_cell = number, wanted
    return True


cdef inline bint move_all(Fleet* fleet, Turn* turns, const int32_t* order) except -1 nogil:
    """Move every agent that has not chosen yet. Return False on failure, which is possible only if some had chosen."""
    cdef const Agent* agent
    cdef int32_t i
    for i in range(fleet.count):
        agent = &fleet.agents[order[i]]
        if agent.next_cell == NOBODY and not (is_done(fleet, agent, agent.cell) and claim(fleet, order[i], WAIT)):
            if not push_through(fleet, turns, order[i]):
                return False
    return True


cdef inline bint is_in_line(const Fleet* fleet, const Turn* turns, int32_t depth, int32_t pushed) noexcept nogil:
    """Return `Turn.is_in_line` for an agent that is pushed by the one before it in a chain."""
    cdef const Agent* first = &fleet.agents[turns[0].agent]
    return fleet.agents[pushed].goal == first.goal and (first.is_settled if depth == 1 else turns[depth - 1].is_in_line)


cdef inline bint push_through(Fleet* fleet, Turn* turns, int32_t first) except -1 nogil:
    cdef int32_t depth = 0, pushed = first
    cdef Agent* agent
    while pushed != NOBODY:
        if pushed == STUCK:
            depth -= 1
            agent = &fleet.agents[turns[depth].agent]
            fleet.sites[agent.cell].claimant, agent.next_cell = turns[depth].agent, agent.cell
            if not depth:
                return False
        else:
            begin_turn(fleet, &turns[depth], pushed)
            depth += 1
            if fleet.interrupts.work > 8 * WORK_BETWEEN_CHECKS:  # Swaps in long corridors can make one tick slow.
                check_interrupt(&fleet.interrupts)
                fleet.interrupts.work = 4 * WORK_BETWEEN_CHECKS  # The slice of search that this tick is in stays spent.
        pushed = claim_next(fleet, &turns[depth - 1])
    for depth in reversed(range(depth)):
        if turns[depth].partner != NOBODY and turns[depth].tried == 1:
            pull(fleet, turns[depth].partner, fleet.agents[turns[depth].agent].cell)
    return True


cdef inline void begin_turn(Fleet* fleet, Turn* turn, int32_t number) noexcept nogil:
    cdef const Agent* agent = &fleet.agents[number]
    cdef uint32_t closer = rank_choices(fleet, turn, number, False, HINDRANCE)
    cdef int best = turn.keys[0] & WAIT
    if closer and not fleet.sites[after(fleet, agent.cell, best)].is_junction:
        turn.partner = swap_partner(fleet, agent, best)


cdef inline uint32_t rank_choices(Fleet* fleet, Turn* turn, int32_t number, bint is_in_line,
                                  uint32_t weight) noexcept nogil:
    """Rank an agent's choices: closer cells first, then those out of the way of nearby agents, then at random.

    `weight` is HINDRANCE, or 0 to ignore those agents. Return the steps that lead closer.
    """
    cdef const Agent* agent = &fleet.agents[number]
    turn.keys[0] = STAYS | WAIT
    if not is_open(fleet.grid.bitmap, agent.cell):  # A mended table holds anything at a wall.
        turn.keys[0], weight = STAYS_ON_A_WALL | WAIT, 0
    cdef uint32_t closer = (rank_four_steps(fleet, turn, agent, weight) if fleet.is_plain
                            else rank_steps(fleet, turn, agent, weight))
    turn.agent, turn.partner, turn.tried, turn.is_in_line = number, NOBODY, 0, is_in_line
    if is_in_line:
        turn.count = count_bits(closer)
    return closer


cdef inline uint32_t rank_steps(Fleet* fleet, Turn* turn, const Agent* agent, uint32_t weight) noexcept nogil:
    """Insert an agent's steps into `turn.keys`, best first, and return those that lead closer to its goal."""
    cdef int32_t cell = agent.cell, holder
    cdef uint64_t steps = fleet.sites[cell].steps, left = steps, wanted, chance = random_bits(fleet)
    cdef bint has_regrets = fleet.has_wide_tables and agent.table != NULL
    cdef uint8_t[WAIT + 1] regrets
    cdef uint32_t closer = weigh_steps(fleet, agent, cell, regrets) if has_regrets else closer_steps(fleet, agent, cell)
    cdef uint32_t key
    cdef uint32_t[WAIT + 1] hindrance
    cdef int step
    memset(hindrance, 0, sizeof(hindrance))
    while left and weight:
        step = take_lowest(&left)
        holder = fleet.sites[after(fleet, cell, step)].holder
        wanted = 0 if holder == NOBODY else closer_steps(fleet, &fleet.agents[holder], cell) & ~(1 << step)
        while wanted:
            hindrance[take_lowest(&wanted)] += weight
    turn.count = 1
    while steps:
        step, chance = take_lowest(&steps), chance >> 9 | chance << 55
        key = (0 if closer >> step & 1 else RETREATS) | hindrance[step] | (chance & 511) << 5 | step
        if has_regrets:
            key |= REGRET * regrets[step]
        turn.count = insert_key(turn.keys, turn.count, key)
    return closer


cdef inline uint32_t rank_four_steps(Fleet* fleet, Turn* turn, const Agent* agent, uint32_t weight) noexcept nogil:
    """Do as `rank_steps` on a flat map with narrow tables, with few branches. Steps go west, north, east and south."""
    cdef const Site* site = &fleet.sites[agent.cell]
    cdef uint64_t chance = random_bits(fleet)
    cdef uint32_t closer = closer_in_window(agent, 0, 0, site), hindrances = 0, wanted, key  # a byte for each step
    cdef int32_t holder
    cdef int step, down, across
    for step in range(4):
        down, across = (step - 2) * (step & 1), (step - 1) * (~step & 1)
        holder = site[down * fleet.grid.bitmap.stride + across].holder
        wanted = closer_in_window(&fleet.agents[max(holder, 0)], -down, -across, site) & ~(1 << step) & ~(holder >> 31)
        hindrances += in_bytes(wanted)
    for step in range(4):
        key = (~closer >> step & 1) * RETREATS | (hindrances >> 8 * step & 7) * weight
        key |= (chance >> 9 * step & 511) << 5 | step
        insert_key(turn.keys, step + 1, key | ((site.steps >> step & 1) - 1))  # an illegal step comes last
    turn.count = 1 + in_bytes(site.steps) % 255
    return closer


cdef inline uint32_t in_bytes(uint32_t four_bits) noexcept nogil:
    return four_bits * 0x204081 & 0x01010101


cdef inline int insert_key(uint32_t* keys, int count, uint32_t key) noexcept nogil:
    """Insert a key into a sorted list with no branch to guess, and return the new length."""
    cdef int i
    for i in range(count):
        keys[i], key = min(keys[i], key), max(keys[i], key)
    keys[count] = key
    return count + 1


cdef inline int32_t claim_next(Fleet* fleet, Turn* turn) noexcept nogil:
    """Claim an agent's next possible choice, and return the agent that this pushes, NOBODY, or STUCK.

    To swap, an agent takes its choices from the worst.
    """
    cdef int32_t holder, choice
    fleet.agents[turn.agent].next_cell = NOBODY
    while turn.tried < turn.count:
        choice, turn.tried = turn.tried if turn.partner == NOBODY else turn.count - 1 - turn.tried, turn.tried + 1
        if claim(fleet, turn.agent, turn.keys[choice] & WAIT):
            holder = fleet.sites[fleet.agents[turn.agent].next_cell].holder
            return holder if holder != NOBODY and fleet.agents[holder].next_cell == NOBODY else NOBODY
    return STUCK


cdef inline void pull(Fleet* fleet, int32_t number, int32_t vacated) noexcept nogil:
    cdef uint64_t steps = fleet.sites[vacated].steps
    cdef int step
    while steps and fleet.agents[number].next_cell == NOBODY:
        step = take_lowest(&steps)
        if after(fleet, vacated, step) == fleet.agents[number].cell:
            claim(fleet, number, opposite(step))
