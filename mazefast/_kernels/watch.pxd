# How a search notices that it is going badly. It reports its work, in units of about a nanosecond, and is told to stop
# if that passes its budget, or if the goals turn out to be walled in: it would otherwise fill the map to learn that.

from libc.stdint cimport int64_t

from mazefast._kernels.general.pocket cimport is_walled_in
from mazefast._kernels.grid cimport Grid
from mazefast._kernels.interrupts cimport poll_interrupt
from mazefast._kernels.portable cimport rarely
from mazefast._kernels.query cimport Query
from mazefast._kernels.scratch cimport Scratch


cdef enum:
    WORK_PER_PROBED_CELL = 1024  # so that probes add a few percent
    MOST_PROBED = 1 << 18


cdef inline int should_stop(const Grid* grid, const Query* query, Scratch* scratch, int64_t work) except -1 nogil:
    """It also hears Ctrl-C."""
    scratch.work += work
    poll_interrupt(&scratch.interrupts, work >> 2)
    if rarely(scratch.work >= scratch.next_probe) and not query.tracing:
        scratch.next_probe = 8 * scratch.work
        if is_walled_in(grid, query.goals, query.starts, not query.backward,
                        min(16 + scratch.work // WORK_PER_PROBED_CELL, MOST_PROBED), &scratch.interrupts):
            scratch.work = 0
            return True
    return gave_up(query, scratch)


cdef inline bint gave_up(const Query* query, const Scratch* scratch) noexcept nogil:
    return scratch.work > query.budget
