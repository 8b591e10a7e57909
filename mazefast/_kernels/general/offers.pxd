# A* and the buckets keep no distance per cell: distances live in the queue, as offers.
#
# Until a cell is settled, its mark holds a coarse level of the best offer so far, so that most worse offers are never
# queued. Only the level's low seven bits are kept. That is enough, because all live offers lie within one step's
# price of each other, and a level is made so wide that this is under half of their range.

from libc.stdint cimport int64_t, uint8_t

from mazefast._kernels.marks cimport GOAL_MARK


cdef enum:
    OFFERED = 128  # plus the level
    LEVELS = 128


cdef inline double levels_per_cost(double spread) noexcept nogil:
    """`spread` is the most by which two live offers can differ."""
    return (LEVELS // 2 - 2) / spread if spread > 1e-280 else 0


cdef inline bint is_settled(uint8_t mark) noexcept nogil:
    """Marks from the start's side are even, and not 0."""
    return (mark != 0) & ((mark & (OFFERED | 1)) == 0)


cdef inline uint8_t offer_mark(double key, double per_cost) noexcept nogil:
    return OFFERED | (<int64_t>min(key * per_cost, 2.0 ** 52) & (LEVELS - 1))


cdef inline bint is_outbid(uint8_t mark, uint8_t offer) noexcept nogil:
    """Whether a cell has had an offer of a lower level."""
    return (mark >= OFFERED) & (((offer - mark - 1) & (LEVELS - 1)) < LEVELS // 2 - 1)


cdef inline bint accept_offer(uint8_t* mark, uint8_t offer) noexcept nogil:
    """Whether an offer to an unsettled cell may be its best. If so the mark remembers it, unless it is a goal's."""
    cdef bint accepted = not is_outbid(mark[0], offer)
    mark[0] = offer if accepted & (mark[0] != GOAL_MARK) else mark[0]
    return accepted
