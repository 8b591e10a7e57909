# A* and the buckets keep no distance per cell: distances live in the nodes of the open list.
#
# Until a cell is settled, its mark holds a coarse level of its best node so far, so that most worse nodes are never
# queued. Only the level's low seven bits are kept. That is enough, because all live nodes lie within one step's
# cost of each other, and a level is made so wide that this is under half of their range.

from libc.stdint cimport int64_t, uint8_t

from mazefast._kernels.model cimport GOAL_MARK


cdef enum:
    OPEN_MARK = 128  # plus the level
    LEVELS = 128


cdef inline double levels_per_cost(double spread) noexcept nogil:
    """Return the number of levels per unit of cost. `spread` is the most by which two live nodes can differ."""
    return (LEVELS // 2 - 2) / spread if spread > 1e-280 else 0


cdef inline bint is_settled(uint8_t mark) noexcept nogil:
    """Return True if a mark is that of a settled cell. Marks from the start's side are even, and not 0."""
    return (mark != 0) & ((mark & (OPEN_MARK | 1)) == 0)


cdef inline uint8_t open_mark(double key, double per_cost) noexcept nogil:
    return OPEN_MARK | (<int64_t>min(key * per_cost, 2.0 ** 52) & (LEVELS - 1))


cdef inline bint is_dominated(uint8_t mark, uint8_t node) noexcept nogil:
    """Return True if the cell with this mark has already had a node of a lower level."""
    return (mark >= OPEN_MARK) & (((node - mark - 1) & (LEVELS - 1)) < LEVELS // 2 - 1)


cdef inline bint relax(uint8_t* mark, uint8_t node) noexcept nogil:
    """Return True if a node may be an unsettled cell's best. If so the mark records it, unless the cell is a goal."""
    cdef bint accepted = not is_dominated(mark[0], node)
    mark[0] = node if accepted & (mark[0] != GOAL_MARK) else mark[0]
    return accepted
