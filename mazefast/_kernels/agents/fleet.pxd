# The agents, the cells as they see them, and the tables that lead each to its goal. _core/agents/tables.py makes those.
#
# Where every step costs the same and changes a cell's color on a checkerboard, neighbors' distances differ by exactly
# 1.
# Then one bit of each distance, its second, tells which of two neighbors is closer.
# Elsewhere a table is "wide": 32 bits a cell, of which the low five are its best step and the rest begin its distance.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t

from mazefast._kernels.base cimport Interrupts, double_of, poll_interrupt, splitmix64, take_lowest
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


cdef inline uint32_t entry_for(const Agent* agent, int32_t cell) noexcept nogil:
    return (<const uint32_t*>agent.table)[cell]


cdef inline double distance_in(uint32_t entry) noexcept nogil:
    return double_of(<uint64_t>(entry & ~WAIT) << 31)


cdef inline int regret(const Fleet* fleet, const Agent* agent, int32_t cell, int step) noexcept nogil:
    """Return what a step adds to the cheapest way, in quarters of the best step's cost. The table must be wide."""
    cdef uint32_t here = entry_for(agent, cell)
    cdef int32_t neighbor = after(fleet, cell, step)
    cdef int best = here & WAIT
    if step == best:
        return 0
    cdef double unit = fleet.grid.costs.least * fleet.grid.moves.shortest
    cdef double loss = edge_cost(fleet.grid, cell, neighbor, step, False)
    if best != WAIT:
        unit = edge_cost(fleet.grid, cell, after(fleet, cell, best), best, False)
    loss = FAIR_REGRET * max(loss + distance_in(entry_for(agent, neighbor)) - distance_in(here), 0)
    return <int>(loss / unit + 0.5) if loss < MAX_REGRET * unit else MAX_REGRET


cdef inline bint is_closer(const Fleet* fleet, const Agent* agent, int32_t cell, int step) noexcept nogil:
    """Return True if a legal step takes the agent closer to its goal. Such steps never lead round in a circle."""
    cdef int32_t neighbor = after(fleet, cell, step)
    cdef Bitmap bits = Bitmap(agent.table, 0)
    if agent.table == NULL:
        return False
    if not fleet.has_wide_tables:
        return is_open(bits, cell) ^ is_open(bits, neighbor) ^ fleet.sites[cell].color ^ agent.goal_color
    return step == entry_for(agent, cell) & WAIT or (entry_for(agent, neighbor) | WAIT < entry_for(agent, cell) | WAIT
                                                     and regret(fleet, agent, cell, step) <= FAIR_REGRET)


cdef inline uint32_t closer_steps(const Fleet* fleet, const Agent* agent, int32_t cell) noexcept nogil:
    cdef uint64_t steps = fleet.sites[cell].steps
    cdef uint32_t closer = 0
    cdef int step
    while steps:
        step = take_lowest(&steps)
        closer |= <uint32_t>is_closer(fleet, agent, cell, step) << step
    return closer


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
