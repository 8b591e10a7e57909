# What an eye sees, by projecting beams of slopes from one grid line to the next. In each row, a beam is cut to the runs
# of open cells that it enters. It may enter only those that share an edge with the run that it leaves, so it never
# passes between two walls that meet at a point.

from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.stdlib cimport llabs
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport (Buffer, Interrupts, Stack, append, highest_bit, lowest_bit, poll_interrupt, push,
                                     quotient)
from mazefast._kernels.model cimport SCAN, Bitmap, Grid, cells_from, cells_until, row_start, scan_mask


cdef struct Slope:
    int64_t across, along  # the second is positive

cdef struct Beam:
    int64_t y              # the grid line that it has reached
    Slope low, high
    int64_t left, right    # the ends of the run that it leaves

cdef struct View:
    const Grid* grid
    int64_t x, y           # the eye's, doubled
    int heading            # 1 for south, -1 for north
    Buffer* beams
    Interrupts* interrupts
    # A view finds either the corners in sight,
    Bitmap corners
    Stack* found
    # or the centers of cells within a window.
    uint8_t* seen
    bint sees_walls        # then each wall that a ray touches is seen too
    int64_t first[2]
    int64_t end[2]


cdef inline bint is_less(Slope a, Slope b) noexcept nogil:
    return a.across * b.along < b.across * a.along


cdef inline Slope lesser(Slope a, Slope b) noexcept nogil:
    return a if is_less(a, b) else b


cdef inline Slope greater(Slope a, Slope b) noexcept nogil:
    return b if is_less(a, b) else a


cdef inline int64_t run_end(Bitmap bitmap, int64_t cell) noexcept nogil:
    while not ~cells_from(bitmap, cell, 0) & scan_mask():
        cell += SCAN
    return cell + lowest_bit(~cells_from(bitmap, cell, 0))


cdef inline int64_t run_start(Bitmap bitmap, int64_t cell) noexcept nogil:
    while not ~cells_until(bitmap, cell, 0) >> (64 - SCAN):
        cell -= SCAN
    return cell - 62 + highest_bit(~cells_until(bitmap, cell, 0))


cdef inline int64_t next_set(Bitmap bitmap, int64_t cell, int64_t last) noexcept nogil:
    """Return the first set cell from `cell` to `last`, or a cell past `last` if there is none."""
    cdef uint64_t bits
    while cell <= last:
        bits = cells_from(bitmap, cell, 0) & scan_mask()
        if bits:
            return cell + lowest_bit(bits)
        cell += SCAN
    return cell


cdef inline Beam first_beam(const View* view, int64_t row, int64_t col) noexcept nogil:
    """Return the beam of all rays that leave the run of a cell that the eye is in, or on."""
    cdef int64_t first = row_start(view.grid, 0, row), y = row + (view.heading > 0), near = llabs(2 * y - view.y)
    cdef int64_t left = run_start(view.grid.bitmap, first + col) - first
    cdef int64_t right = run_end(view.grid.bitmap, first + col) - first
    return Beam(y, Slope(2 * left - view.x, near), Slope(2 * right - view.x, near), left, right)


cdef inline int look_around(View* view, int64_t row, int64_t col) except -1 nogil:
    """Find what can be seen from a cell's center, to the north and to the south."""
    cdef int south
    cdef Beam beam
    view.x, view.y = 2 * col + 1, 2 * row + 1
    for south in range(2):
        view.heading = 2 * south - 1
        beam = first_beam(view, row, col)
        cast(view, beam)
    if view.seen != NULL:
        mark_seen(view, row, beam.left - view.sees_walls, beam.right - 1 + view.sees_walls)
    return 0


cdef inline int cast(View* view, Beam beam) except -1 nogil:
    cdef int64_t rows = 0
    view.beams.size = 0
    while True:
        while advance(view, &beam):
            rows += 1
        if not view.beams.size:
            return poll_interrupt(view.interrupts, 4 * rows + 8)
        view.beams.size -= sizeof(Beam)
        memcpy(&beam, view.beams.data + view.beams.size, sizeof(Beam))


cdef inline int advance(View* view, Beam* beam) except -1 nogil:
    """Move a beam through one row, and return False if nothing gets through.

    Where the beam splits, all parts but one are set aside in `view.beams`.
    """
    cdef Bitmap bitmap = view.grid.bitmap
    cdef Beam whole = beam[0], part
    cdef int64_t near = llabs(2 * whole.y - view.y), row = whole.y - (view.heading < 0), count = 0
    cdef int64_t first = row_start(view.grid, 0, row), cell, last, left, right
    left = quotient((view.x + 2) * whole.low.along + whole.low.across * near - 1, 2 * whole.low.along)
    right = quotient(view.x * whole.high.along + whole.high.across * near, 2 * whole.high.along)
    if view.seen == NULL:
        list_corners(view, row_start(view.grid, 0, whole.y), left, right)
    elif not (view.first[0] <= row < view.end[0] and right >= view.first[1] and left <= view.end[1]):
        return False
    if view.sees_walls:
        see_walls(view, row, left - 1, right)
    last = first + min(right, whole.right - 1)
    cell = next_set(bitmap, first + max(left - 1, whole.left), last)
    while cell <= last:
        part.y = whole.y + view.heading
        part.left, part.right = run_start(bitmap, cell) - first, run_end(bitmap, cell) - first
        left, right = 2 * part.left - view.x, 2 * part.right - view.x
        if view.seen != NULL:
            see_centers(view, row, &part, greater(whole.low, Slope(left, near)), lesser(whole.high, Slope(right, near)))
        if view.sees_walls and left < 0 and not is_less(Slope(left, near + 2), whole.low):
            mark_seen(view, row, part.left - 1, part.left - 1)
        if view.sees_walls and right > 0 and not is_less(whole.high, Slope(right, near + 2)):
            mark_seen(view, row, part.right, part.right)
        part.low = greater(whole.low, Slope(left, near + 2 * (left < 0)))
        part.high = lesser(whole.high, Slope(right, near + 2 * (right > 0)))
        # A single ray grazes a corner. A path goes on from that corner, so only sight needs the ray.
        if is_less(part.low, part.high) or (view.seen != NULL and not is_less(part.high, part.low)):
            if count:
                append(view.beams, beam, sizeof(Beam))
            beam[0], count = part, count + 1
        cell = next_set(bitmap, first + part.right, last)
    return count > 0


cdef inline int list_corners(View* view, int64_t first, int64_t left, int64_t right) except -1 nogil:
    cdef int64_t cell = next_set(view.corners, first + left, first + right)
    while cell <= first + right:
        push(view.found, cell)
        cell = next_set(view.corners, cell + 1, first + right)
    return 0


cdef inline void see_centers(const View* view, int64_t row, const Beam* run, Slope low, Slope high) noexcept nogil:
    cdef int64_t far = llabs(2 * row + 1 - view.y)
    cdef int64_t left = max(view.x * low.along + low.across * far + low.along - 1, 0) // (2 * low.along)
    cdef int64_t end = max(view.x * high.along + high.across * far + high.along, 0) // (2 * high.along)
    mark_seen(view, row, max(left, run.left), min(end, run.right) - 1)


cdef inline void see_walls(const View* view, int64_t row, int64_t left, int64_t last) noexcept nogil:
    """Mark the walls among some cells of a row."""
    cdef int64_t first = row_start(view.grid, 0, row), col = max(left, view.first[1])
    last = min(last, view.end[1] - 1)
    while col <= last:
        col = run_end(view.grid.bitmap, first + col) - first
        mark_seen(view, row, col, min(col, last))
        col += 1


cdef inline void mark_seen(const View* view, int64_t row, int64_t left, int64_t last) noexcept nogil:
    left, last = max(left, view.first[1]), min(last, view.end[1] - 1)
    if left <= last:
        memset(view.seen + row * view.grid.shape[2] + left, 1, last + 1 - left)
