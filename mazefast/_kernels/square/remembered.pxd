# Jump point search over the lists of jump_lists.pxd, for many queries on one maze.
#
# Cache misses take most of the time, so a list is fetched when its point is queued, and a whole bucket is taken at once
# to give it time to arrive. Buckets about half a step wide take the place of the heap. A point that improves within its
# bucket is taken again, and the search ends when no bucket can hold anything better.
#
# Lengths are whole numbers, with 19601 / 13860 for the root of two. That orders any two as the true lengths do, as
# long as they are under LONGEST.

from libc.stdint cimport UINT32_MAX, int16_t, int64_t, uint32_t
from libc.stdlib cimport abs
from libc.string cimport memset

from mazefast._kernels.base cimport extend, pop, prefetch, push, rarely, room_for, zeroed
from mazefast._kernels.general.early_exit cimport should_stop
from mazefast._kernels.model cimport (DIAGONALS, OTHER_DIAGONALS, STRICT, Grid, JumpMemory, Query, Route, Scratch,
                                      begin_search, needs_only)
from mazefast._kernels.simd.interface cimport FOUND, GAVE_UP, NOT_FOUND, are_far_apart
from mazefast._kernels.square.directions cimport Point, cell_of, end_point
from mazefast._kernels.square.jump_lists cimport (FROM_THE_START, IN_PLACE, MAX_BYTES, Corner, JumpList, bytes_kept,
                                                  forget_all, scan)
from mazefast._kernels.square.legs cimport add_leg, go_direct, leg_is_clear


cdef enum:
    STRAIGHT = 13860
    DIAGONAL = 19601
    LONGEST = 1 << 28
    BUCKET_BITS = 13
    LONGEST_SIDE = 2400
    RING = 1 << 14  # buckets, which span twice the longest jump
    FULL = 3        # as an outcome: the memory has reached its cap

cdef struct Entry:
    uint32_t following  # in its bucket
    uint32_t slot, length, parent

cdef struct Chase:
    JumpMemory* memory
    Point goal
    uint32_t extra           # what a diagonal step adds to a straight one
    uint32_t count, waiting  # of entries
    uint32_t bucket
    uint32_t best, last      # the shortest length to the goal so far, and the entry from which that goes direct


cdef inline bint applies(const Grid* grid, const Query* query) noexcept nogil:
    """Its scans never pause, as those of jps.pxd do, so a short query on a large map is left to that."""
    return (needs_only(grid, query, DIAGONALS | OTHER_DIAGONALS) and grid.is_kept and grid.rule == STRICT
            and grid.columns.bits != NULL and diagonal_of(grid) and max(grid.shape[1], grid.shape[2]) <= LONGEST_SIDE
            and are_far_apart(grid, query))


cdef inline uint32_t diagonal_of(const Grid* grid) noexcept nogil:
    """Return a diagonal step's length as a whole number, or 0 if it is none."""
    cdef double length = STRAIGHT * grid.moves.lengths[4] / grid.moves.lengths[0]
    cdef uint32_t whole = <uint32_t>(length + 0.5)
    return DIAGONAL if grid.isotropic else whole if -1e-9 < length - whole < 1e-9 else 0


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    """Return FOUND, NOT_FOUND or GAVE_UP. A search that fills the memory begins again, so no earlier one matters."""
    route.accelerator = "remembered"
    if go_direct(grid, query, route):
        return FOUND
    if scratch.jumps == NULL:
        scratch.jumps = <JumpMemory*>zeroed(sizeof(JumpMemory))
        memset(room_for(&scratch.jumps.heads, 4 * RING), 0, 4 * RING)
    cdef int outcome = FULL if not scratch.jumps.corners.size else search_once(grid, query, scratch, route)
    if outcome == FULL:
        forget_all(scratch.jumps)
        outcome = search_once(grid, query, scratch, route)
    return GAVE_UP if outcome == FULL else outcome


cdef inline uint32_t octile(uint32_t extra, int row, int col, int other_row, int other_col) noexcept nogil:
    cdef int rows = abs(row - other_row), cols = abs(col - other_col)
    return max(rows, cols) * STRAIGHT + min(rows, cols) * extra


cdef inline int search_once(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    cdef JumpMemory* memory = scratch.jumps
    cdef Point start = end_point(query.starts, 0), goal = end_point(query.goals, 0)
    cdef uint32_t extra = diagonal_of(grid) - STRAIGHT
    cdef Chase chase = Chase(memory, goal, extra, 2, 1,
                             octile(extra, start.row, start.col, goal.row, goal.col) >> BUCKET_BITS, UINT32_MAX, 0)
    cdef uint32_t* heads = <uint32_t*>memory.heads.data
    cdef uint32_t i, bound, reported = 0
    cdef int outcome = NOT_FOUND
    begin_search(scratch, 0)
    memory.entries.size = 0
    (<Entry*>extend(&memory.entries, 2 * sizeof(Entry)))[1] = Entry(0, 0, 0, 0)
    (<Corner*>memory.corners.data)[0], heads[chase.bucket % RING] = Corner(0, <int16_t>start.row, <int16_t>start.col), 1
    scan(grid, memory, 0, start, FROM_THE_START)
    while chase.waiting and chase.bucket << BUCKET_BITS < chase.best:
        if not heads[chase.bucket % RING]:
            chase.bucket += 1
            continue
        take_bucket(grid, &chase)
        if rarely(chase.count - reported > 1024):
            if should_stop(grid, query, scratch, 32 * (chase.count - reported)):
                break
            reported = chase.count
        if rarely(bytes_kept(memory) > MAX_BYTES or chase.bucket > LONGEST >> BUCKET_BITS):
            outcome = GAVE_UP if chase.bucket > LONGEST >> BUCKET_BITS else FULL
            break
    cdef const Entry* entries = <Entry*>memory.entries.data
    cdef Corner* corners = <Corner*>memory.corners.data
    cdef Corner* corner
    if chase.last and outcome == NOT_FOUND:
        outcome = join(grid, &chase, scratch, route)
    heads[chase.bucket % RING] = 0
    for i in range(2, chase.count):
        corner = &corners[entries[i].slot >> 2]
        corner.length = UINT32_MAX
        bound = entries[i].length + octile(extra, corner.row, corner.col, goal.row, goal.col)
        heads[(bound >> BUCKET_BITS) % RING] = 0
    return outcome


cdef inline int take_bucket(const Grid* grid, Chase* chase) except -1 nogil:
    cdef JumpMemory* memory = chase.memory
    cdef uint32_t* heads = <uint32_t*>memory.heads.data
    cdef uint32_t number = heads[chase.bucket % RING], first = chase.count, to_goal
    cdef const JumpList* jumps
    cdef Point goal = chase.goal
    cdef Corner corner
    cdef Entry entry
    heads[chase.bucket % RING], entry.following = 0, number
    while entry.following:
        number, chase.waiting = entry.following, chase.waiting - 1
        entry = (<Entry*>memory.entries.data)[number]
        corner = (<Corner*>memory.corners.data)[entry.slot >> 2]
        if entry.length != corner.length:
            continue
        if rarely(not (<JumpList*>memory.lists.data)[entry.slot].is_scanned):
            scan(grid, memory, entry.slot, Point(corner.row, corner.col), entry.slot & 3)
        jumps = <JumpList*>memory.lists.data + entry.slot
        if rarely(((goal.row - jumps.top) | (jumps.bottom - goal.row) | (goal.col - jumps.left)
                   | (jumps.right - goal.col)) >= 0):
            to_goal = entry.length + octile(chase.extra, corner.row, corner.col, goal.row, goal.col)
            if to_goal >= chase.best:
                continue
            if leg_is_clear(grid, Point(corner.row, corner.col), goal, grid.bitmap):
                chase.best, chase.last = to_goal, number
                continue
        if rarely((chase.count + jumps.count + 1) * sizeof(Entry) > <size_t>memory.entries.size):
            extend(&memory.entries, (chase.count + jumps.count) * sizeof(Entry))
        queue_jumps(chase, jumps, corner, number)
    chase.waiting += chase.count - first
    return 0


cdef inline void queue_jumps(Chase* chase, const JumpList* jumps, Corner origin, uint32_t parent) noexcept nogil:
    """Queue each successor that this way is shortest to, with no branch to guess."""
    cdef const JumpMemory* memory = chase.memory
    cdef const uint32_t* slots = jumps.slots
    cdef const JumpList* lists = <JumpList*>memory.lists.data
    cdef Corner* corners = <Corner*>memory.corners.data
    cdef Entry* entries = <Entry*>memory.entries.data
    cdef uint32_t* heads = <uint32_t*>memory.heads.data
    cdef uint32_t i, slot, length, bucket, head, is_better, count = chase.count, extra = chase.extra
    cdef int goal_row = chase.goal.row, goal_col = chase.goal.col
    cdef Corner corner
    if jumps.count > IN_PLACE:
        slots = <uint32_t*>memory.slots.data + jumps.slots[0]
    for i in range(jumps.count):
        slot = slots[i]
        corner = corners[slot >> 2]
        prefetch(lists + slot)
        length = origin.length + octile(extra, origin.row, origin.col, corner.row, corner.col)
        bucket = ((length + octile(extra, corner.row, corner.col, goal_row, goal_col)) >> BUCKET_BITS) % RING
        is_better, head = -<uint32_t>(length < corner.length), heads[bucket]
        entries[count] = Entry(head, slot, length, parent)
        corners[slot >> 2].length = corner.length ^ ((corner.length ^ length) & is_better)
        heads[bucket], count = head ^ ((head ^ count) & is_better), count - is_better
    chase.count = count


cdef inline int join(const Grid* grid, const Chase* chase, Scratch* scratch, Route* route) except -1 nogil:
    cdef const Entry* entries = <Entry*>chase.memory.entries.data
    cdef const Corner* corners = <Corner*>chase.memory.corners.data
    cdef Point here = Point(corners[0].row, corners[0].col), there
    cdef uint32_t number = chase.last
    route.first = cell_of(grid.bitmap, here)
    while number:
        push(&scratch.frontiers[0], entries[number].slot >> 2)
        number = entries[number].parent
    while scratch.frontiers[0].size:
        number = <uint32_t>pop(&scratch.frontiers[0])
        there = Point(corners[number].row, corners[number].col)
        add_leg(&route.steps, here, there, STRICT)
        here = there
    add_leg(&route.steps, here, chase.goal, STRICT)
    return FOUND
