# Agents that share a goal cannot all stand on it. If they kept pushing, they would never rest; if they never pushed,
# they would queue in a line and block the doors behind them. So they push until they are in a camp around the goal:
# the nearest cells, as far as those are about two thirds full.

from libc.stdint cimport int32_t, uint64_t

from mazefast._kernels.agents.fleet cimport NOBODY, Fleet, after
from mazefast._kernels.base cimport Stack, reserve, take_lowest


cdef enum:
    SPARE_CELLS = 5


cdef inline int settle(Fleet* fleet, Stack* queue) except -1 nogil:
    """Mark the agents that are in a camp as settled. Call this before any agent has chosen its step."""
    cdef int32_t i
    reserve(queue, (2 * fleet.count + SPARE_CELLS) * fleet.grid.moves.count)
    for i in range(fleet.count):
        if fleet.agents[i].cell == fleet.agents[i].goal:
            pitch_camp(fleet, i, queue)
    return 0


cdef inline void pitch_camp(Fleet* fleet, int32_t first, Stack* queue) noexcept nogil:
    """Settle the agents around the goal of `first`, by a breadth-first search that marks queued cells as claimed."""
    cdef int32_t goal = fleet.agents[first].goal, cell, neighbor, holder, head = 0, tail = 1, members = 0
    cdef uint64_t steps
    queue.data[0], fleet.sites[goal].claimant = goal, first
    while head < tail and 2 * head < 3 * members + 2 * SPARE_CELLS:
        cell, head = <int32_t>queue.data[head], head + 1
        holder, steps = fleet.sites[cell].holder, fleet.sites[cell].steps
        if holder != NOBODY and fleet.agents[holder].goal == goal:
            fleet.agents[holder].is_settled, members = fleet.agents[holder].table != NULL, members + 1
        while steps:
            neighbor = after(fleet, cell, take_lowest(&steps))
            if fleet.sites[neighbor].claimant == NOBODY:
                queue.data[tail], fleet.sites[neighbor].claimant, tail = neighbor, first, tail + 1
    for head in range(tail):
        fleet.sites[queue.data[head]].claimant = NOBODY
