# A mark says how a cell was entered, and by which end's search:
#
#     0 not yet       2 + side: it is an end point       4 + 2 * step + side: by a step
#
# A queue holds entries, `cell << 8 | mark`: a cell, and the mark that it gets if it has none when its turn comes.
# A search from one end marks the goals beforehand, so every search ends by meeting the other side.
# Until A* or the buckets settle a cell, its mark may instead say its best g-value so far; see general/open_list.pxd.

from libc.stdint cimport int64_t

from mazefast._kernels.model.grid cimport opposite


cdef enum:
    START_SIDE = 0
    GOAL_SIDE = 1
    END_POINT = 2
    GOAL_MARK = END_POINT + GOAL_SIDE
    FIRST_STEP = 4
    MARK_BITS = 8
    MARK_MASK = 255


cdef inline int64_t end_entry(int64_t cell, int side) noexcept nogil:
    return cell << MARK_BITS | (END_POINT + side)


cdef inline int step_mark(int step, int side) noexcept nogil:
    return FIRST_STEP + 2 * step + side


cdef inline int step_back(int mark) noexcept nogil:
    """Return the step from a marked cell to the cell that it was entered from."""
    return opposite((mark - FIRST_STEP) >> 1)


cdef inline int side_of(int64_t mark_or_entry) noexcept nogil:
    return mark_or_entry & 1
