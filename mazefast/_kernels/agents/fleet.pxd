# The agents, the cells as they see them, and the tables that lead each to its goal, from _queries/agents/tables.py.
#
# Where every step costs the same and changes a cell's color on a checkerboard, neighbors' distances differ by exactly
# one step. Then one bit of each distance, its second, tells which of two neighbors is closer, and the table is
# "narrow". Elsewhere it is "wide": a float32 distance for each cell, from which some step always leads strictly down.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t

from mazefast._kernels.base cimport Interrupts, poll_interrupt, splitmix64, take_lowest
from mazefast._kernels.model cimport Bitmap, Grid, cells_from, edge_cost, follow, is_open, legal_steps, row_start


cdef enum:
    NOBODY = -1
    WAIT = 31          # as a step
    MAX_CHOICES = 27
    MAX_CROSSINGS = 6  # of a step across a cube: its three other diagonals, each way
    MAX_REGRET = 15
    FAIR_REGRET = 4    # as much again as the best step costs

cdef struct Site:
    uint32_t steps    # that are legal from it
    uint8_t color
    uint8_t is_junction  # true even if agents stand in all the dead ends around it
    int32_t holder    # the agent that stands on it
    int32_t claimant  # the agent that will

cdef struct Agent:
    const uint8_t* table  # NULL if its goal is out of reach
    int32_t cell, goal
    int32_t next_cell     # or NOBODY, until it has chosen
    int32_t chain         # in a crowd, the agent whose pushes moved it in this tick
    int32_t will_pass     # and the agent that it is to pass in the next, or NOBODY
    uint8_t goal_color
    bint is_settled       # among those that rest around the goal that they share
    uint64_t window       # if `Fleet.is_plain`: its table's 5 x 5 bits around its cell, in rows of eight

cdef struct Crossings:  # the moves that pass through the middle of a step, as steps from its first cell to their ends
    int count
    uint8_t ends[MAX_CROSSINGS][2]

cdef struct Fleet:
    const Grid* grid
    Site* sites
    Agent* agents
    int32_t count
    bint has_wide_tables
    double scale   # what a unit of cost counts as in the tables
    bint is_plain  # the map is flat and the tables are narrow
    uint64_t random_state
    Crossings crossings[WAIT + 1]
    Interrupts interrupts


cdef inline uint64_t random_bits(Fleet* fleet) noexcept nogil:
    return splitmix64(&fleet.random_state)


cdef inline int32_t random_below(Fleet* fleet, int64_t count) noexcept nogil:
    return <int32_t>((random_bits(fleet) >> 32) * count >> 32)


cdef inline bint are_several(uint64_t steps) noexcept nogil:
    return steps & (steps - 1) != 0


cdef inline int survey(Fleet* fleet) except -1 nogil:
    """Fill in the sites and the crossings. A wall has steps too, for an agent on which a door has closed."""
    cdef const Grid* grid = fleet.grid
    cdef int64_t layer, row, col, cell
    cdef uint64_t steps
    cdef int step, ways
    for layer in range(grid.shape[0]):
        for row in range(grid.shape[1]):
            for col in range(grid.shape[2]):
                cell = row_start(grid, layer, row) + col
                fleet.sites[cell].steps = <uint32_t>legal_steps(grid, cell, False)
                fleet.sites[cell].color = (layer + row + col) & 1
            poll_interrupt(&fleet.interrupts, 2 * grid.shape[2])
    for cell in range(grid.size):
        fleet.sites[cell].holder = fleet.sites[cell].claimant = NOBODY
        steps, ways = fleet.sites[cell].steps, 0
        while steps:
            ways += are_several(fleet.sites[follow(grid, cell, take_lowest(&steps))].steps)
        fleet.sites[cell].is_junction = ways > 2
        poll_interrupt(&fleet.interrupts, 2)
    fleet.is_plain = grid.ndim == 2 and not fleet.has_wide_tables
    for step in range(grid.moves.count):
        list_crossings(grid, step, &fleet.crossings[step])
    return 0


cdef inline void list_crossings(const Grid* grid, int step, Crossings* crossings) noexcept nogil:
    """List the moves that cross a step. Two corners of its square or cube are opposite if their steps add up to it."""
    cdef const int32_t* whole = grid.moves.deltas[step]
    cdef int one, other, axis, a, b
    crossings.count = 0
    for one in range(grid.moves.count):
        for other in range(grid.moves.count):
            for axis in range(3):
                a, b = grid.moves.deltas[one][axis], grid.moves.deltas[other][axis]
                if a + b != whole[axis] or a * b:
                    break
            else:
                if grid.moves.real >> one & grid.moves.real >> other & 1:
                    crossings.ends[crossings.count][0], crossings.ends[crossings.count][1] = one, other
                    crossings.count += 1


cdef inline int32_t after(const Fleet* fleet, int32_t cell, int step) noexcept nogil:
    return cell if step == WAIT else <int32_t>follow(fleet.grid, cell, step)


cdef inline uint32_t weigh_steps(const Fleet* fleet, const Agent* agent, int32_t cell, uint8_t* regrets) noexcept nogil:
    """Return the steps that lead closer by a wide table, and write each legal step's regret.

    That is what it adds to the cheapest way, in quarters of the best step's cost. `regrets[WAIT]` gets the best step.
    """
    cdef const float* distances = <const float*>agent.table
    cdef uint64_t steps = fleet.sites[cell].steps, left = steps
    cdef double here = distances[cell], least = INFINITY, unit = 0, weight, loss
    cdef double[WAIT] offers
    cdef uint32_t downhill = 0, fair = 0
    cdef int32_t neighbor
    cdef int step, best = WAIT
    while left:
        step = take_lowest(&left)
        neighbor = after(fleet, cell, step)
        weight = fleet.scale * edge_cost(fleet.grid, cell, neighbor, step, False)
        offers[step] = distances[neighbor] + weight
        downhill |= <uint32_t>(distances[neighbor] + weight / 64 < here) << step  # not merely by rounding
        if distances[neighbor] < here and offers[step] < least:
            best, least, unit = step, offers[step], weight
    if best == WAIT:
        least, unit = here, fleet.scale * fleet.grid.costs.least * fleet.grid.moves.shortest
    cdef double per_unit = FAIR_REGRET / max(unit, 1e-300)
    while steps:
        step = take_lowest(&steps)
        loss = (offers[step] - least) * per_unit
        regrets[step] = <uint8_t>(max(loss, 0) + 0.5) if loss < MAX_REGRET else MAX_REGRET
        fair |= <uint32_t>(regrets[step] <= FAIR_REGRET) << step
    regrets[WAIT] = best
    return downhill & fair | <uint32_t>(best != WAIT) << best


cdef inline int best_step(const Fleet* fleet, const Agent* agent, int32_t cell) noexcept nogil:
    """Return the first step of a cheapest way by a wide table, or WAIT at the goal."""
    cdef uint8_t[WAIT + 1] regrets
    weigh_steps(fleet, agent, cell, regrets)
    return regrets[WAIT]


cdef inline bint is_nearer_by_bits(const Fleet* fleet, const Agent* agent, int32_t cell,
                                   int32_t neighbor) noexcept nogil:
    cdef Bitmap bits = Bitmap(agent.table, 0)
    return is_open(bits, cell) ^ is_open(bits, neighbor) ^ fleet.sites[cell].color ^ agent.goal_color


cdef inline bint is_closer(const Fleet* fleet, const Agent* agent, int32_t cell, int step) noexcept nogil:
    """Return True if a legal step takes the agent closer to its goal. Such steps never lead round in a circle."""
    if fleet.has_wide_tables or agent.table == NULL:
        return closer_steps(fleet, agent, cell) >> step & 1
    return is_nearer_by_bits(fleet, agent, cell, after(fleet, cell, step))


cdef inline uint32_t closer_steps(const Fleet* fleet, const Agent* agent, int32_t cell) noexcept nogil:
    cdef uint64_t steps = fleet.sites[cell].steps
    cdef uint8_t[WAIT + 1] regrets
    cdef uint32_t closer = 0
    cdef int step
    if agent.table == NULL:
        return 0
    if fleet.has_wide_tables:
        return weigh_steps(fleet, agent, cell, regrets)
    while steps:
        step = take_lowest(&steps)
        closer |= <uint32_t>is_nearer_by_bits(fleet, agent, cell, after(fleet, cell, step)) << step
    return closer


cdef inline double progress_of(const Fleet* fleet, const Agent* agent) noexcept nogil:
    """Return how much nearer to its goal an agent's chosen step takes it: in cost, or by a narrow table in steps."""
    cdef const float* distances = <const float*>agent.table
    if agent.table == NULL or agent.cell == agent.next_cell:
        return 0
    if fleet.has_wide_tables:
        return (<double>distances[agent.cell] - distances[agent.next_cell]) / fleet.scale
    return 2 * is_nearer_by_bits(fleet, agent, agent.cell, agent.next_cell) - 1


cdef inline uint64_t window_of(const Fleet* fleet, const Agent* agent) noexcept nogil:
    cdef Bitmap bits = Bitmap(agent.table, fleet.grid.bitmap.stride)
    cdef int64_t first
    cdef uint64_t window = 0
    cdef int row
    for row in range(5):
        first = min(max(agent.cell - 2 + (row - 2) * bits.stride, 0), fleet.grid.size - 64)
        window |= (cells_from(bits, first, 0) & 31) << 8 * row
    return window


cdef inline uint32_t closer_in_window(const Agent* agent, int down, int across, const Site* site) noexcept nogil:
    """Return `closer_steps` for the site that lies `down` and `across` from the agent, read from the agent's window."""
    cdef uint32_t around = <uint32_t>(agent.window >> (8 * down + across + 9))
    around ^= -((around >> 9 & 1) ^ site.color ^ agent.goal_color)
    return site.steps & ((around >> 8 & 5) | (around & 2) | (around >> 14 & 8)) & -<uint32_t>(agent.table != NULL)
