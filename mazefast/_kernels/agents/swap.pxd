# The swap rule (Okumura, 2023). Two agents that must pass each other in a corridor would push to and fro for ever.
# Instead, one backs away to a junction and pulls the other after it.
#
# Only plans use it. It has no memory, so a crowd could swing on it for ever, where a search would try something else.

from libc.stdint cimport int32_t, uint64_t

from mazefast._kernels.agents.fleet cimport NOBODY, Agent, Fleet, after, are_several, is_closer
from mazefast._kernels.base cimport bit, lowest_bit, take_lowest
from mazefast._kernels.model cimport opposite


cdef inline uint64_t ways_on(const Fleet* fleet, int32_t cell, int entered_by) noexcept nogil:
    """Return the steps onward from a cell, except those into a dead end where an agent stands on its own goal."""
    cdef uint64_t steps = fleet.sites[cell].steps & ~bit(opposite(entered_by)), left = steps
    cdef int32_t neighbor, holder
    cdef int step
    while left:
        step = take_lowest(&left)
        neighbor = after(fleet, cell, step)
        holder = fleet.sites[neighbor].holder
        if not are_several(fleet.sites[neighbor].steps) and holder != NOBODY and fleet.agents[holder].goal == neighbor:
            steps ^= bit(step)
    return steps


cdef inline bint must_swap(Fleet* fleet, const Agent* behind, const Agent* ahead, int32_t cell,
                           int step) noexcept nogil:
    """Return True if `behind`, by pushing `ahead` on from this step, would leave `ahead` wanting to come back."""
    cdef uint64_t onward
    while is_closer(fleet, behind, cell, step):
        onward = ways_on(fleet, after(fleet, cell, step), step)
        if are_several(onward):
            return False
        if not onward:
            return is_closer(fleet, ahead, after(fleet, cell, step), opposite(step))
        cell, step = after(fleet, cell, step), lowest_bit(onward)
        fleet.interrupts.work += 1
    return cell == behind.goal and is_closer(fleet, ahead, after(fleet, cell, step), opposite(step))


cdef inline bint can_swap(Fleet* fleet, int32_t cell, int step) noexcept nogil:
    """Return True if backing away from this step leads to a junction."""
    cdef int32_t origin = after(fleet, cell, step)
    cdef uint64_t onward
    step = opposite(step)
    while cell != origin:
        onward = ways_on(fleet, cell, step)
        if are_several(onward) or not onward:
            return onward != 0
        step = lowest_bit(onward)
        cell = after(fleet, cell, step)
        fleet.interrupts.work += 1
    return False


cdef inline int32_t swap_partner(Fleet* fleet, const Agent* agent, int step) noexcept nogil:
    """Return the agent to swap with: one that blocks this agent's way, or one beside it that it would block.

    Return NOBODY if no swap is needed or possible.
    """
    cdef int32_t cell = agent.cell, other = fleet.sites[after(fleet, cell, step)].holder
    cdef uint64_t sides = fleet.sites[cell].steps ^ bit(step)
    cdef const Agent* agents = fleet.agents
    if (other != NOBODY and agents[other].next_cell == NOBODY and agents[other].goal != agent.goal
            and must_swap(fleet, agent, &agents[other], cell, step)):
        return other if can_swap(fleet, cell, step) else NOBODY
    while sides:
        other = fleet.sites[after(fleet, cell, take_lowest(&sides))].holder
        if other != NOBODY and agents[other].goal != agent.goal and must_swap(fleet, &agents[other], agent, cell, step):
            return other if can_swap(fleet, cell, step) else NOBODY
    return NOBODY
