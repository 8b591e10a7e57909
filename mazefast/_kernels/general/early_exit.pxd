# How a search notices that it is going badly. It reports its work, in units of about a nanosecond, and is told to stop
# if that passes its budget, or if the goals turn out to be walled in: it would otherwise fill the map to learn that.

from libc.stdint cimport int64_t

from mazefast._kernels.base cimport poll_interrupt, rarely
from mazefast._kernels.general.enclosure_check cimport is_enclosed
from mazefast._kernels.model cimport BACKWARD, TRACE, Grid, Query, Scratch, has


cdef enum:
    WORK_PER_PROBED_CELL = 1024  # so that probes add a few percent
    MAX_PROBED_CELLS = 1 << 18
    MIN_JUDGED_WORK = 1 << 15


cdef inline int should_stop(const Grid* grid, const Query* query, Scratch* scratch, int64_t work) except -1 nogil:
    """Count `work`, and return True if the search should stop. Raises on Ctrl-C."""
    scratch.work, scratch.total_work = scratch.work + work, scratch.total_work + work
    poll_interrupt(&scratch.interrupts, work >> 2)
    if rarely(scratch.work >= scratch.next_probe) and not has(query, TRACE):
        scratch.next_probe = 8 * scratch.work
        if is_enclosed(grid, query.goals, query.starts, not has(query, BACKWARD),
                       min(16 + scratch.work // WORK_PER_PROBED_CELL, MAX_PROBED_CELLS), &scratch.interrupts):
            scratch.work = 0
            return True
    return gave_up(query, scratch)


cdef inline bint lags(const Query* query, Scratch* scratch, double progress) noexcept nogil:
    """Return True, and use up the budget, if the budget will not last to the goal.

    `progress` is the share of the way that is done. Work grows as its square.
    """
    if scratch.work > MIN_JUDGED_WORK + query.budget * (1.0 / 64 + progress * progress):
        scratch.work = query.budget + 1
    return gave_up(query, scratch)


cdef inline bint gave_up(const Query* query, const Scratch* scratch) noexcept nogil:
    return scratch.work > query.budget
