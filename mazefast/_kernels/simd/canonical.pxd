# Canonical A* (Sturtevant and Rabin, 2016) with no heap and no branch to guess, for eight neighbors in clutter.
#
# There a jump is two or three cells long, so this goes cell by cell, under the pruning rules of jump point search.
# A cell then has about one successor, which a table gives by the direction of arrival and the cells around it.
# The f-value rises by at most 2.83 in a step, so a ring of eight buckets takes the place of the heap. A cell that
# improves within its bucket is taken again. Lengths are whole numbers, as in square/remembered.pxd.
#
# A key is `(f - the start's f) << 3 | the direction of arrival`. The arena holds the complement of each cell's best.

from libc.stdint cimport int16_t, int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from mazefast._kernels.base cimport Stack, append_byte, push, reserve, zeroed
from mazefast._kernels.general.early_exit cimport should_stop
from mazefast._kernels.model cimport (Bitmap, Grid, Query, Route, Scratch, begin_search, left_clean, neighborhood,
                                      reverse_steps)
from mazefast._kernels.simd.interface cimport FOUND, GAVE_UP, NOT_FOUND, SimdKernels, simd
from mazefast._kernels.square.directions cimport COL_STEP, ROW_STEP, Point, cell_of, end_point, next_sides


cdef extern from "simd/successors.h" nogil:
    ctypedef struct Queue "MfQueue":
        uint32_t* places
        uint32_t* keys
        int64_t size
    uint32_t place_at "MF_PLACE"(int row, int col)
    uint32_t octile "mf_octile"(int row, int col)
    void queue_successors "mf_queue_successors"(uint32_t place, uint32_t key, unsigned wanted, uint32_t limit,
                                                Queue* soon, Queue* later, const uint8_t* lists)

cdef enum:
    RING = 8
    BUCKET_BITS = 16
    CHUNK = 128            # entries that are taken between two looks at the room in the queues
    LONGEST = 1 << 28      # as an f-value; up to here, whole numbers order lengths as the true ones do
    FROM_THE_START = 8     # as a direction of arrival

cdef struct Buckets:
    Stack ring[RING]  # of `key << 32 | place`
    Queue soon        # the bucket that is being emptied
    int64_t capacity


cdef inline void list_successors(SimdKernels* table) noexcept nogil:
    cdef unsigned pattern, around, legal, wanted
    cdef int k, right, left
    for pattern in range(512):
        around = 0
        for k in range(8):
            around |= (pattern >> (3 * ROW_STEP[k] + COL_STEP[k] + 4) & 1) << k
        legal = around & (15 | (around & next_sides(around & 15)) << 4)
        table.successors[FROM_THE_START][pattern] = legal
        for k in range(4):
            right, left, wanted = (k + 1) & 3, (k + 3) & 3, 1 << k
            if not around >> (4 + right) & 1:  # There is a wall behind that side, so a path may have to turn round it.
                wanted |= 1 << right | 16 << k
            if not around >> (4 + (k ^ 2)) & 1:
                wanted |= 1 << left | 16 << left
            table.successors[k][pattern] = wanted & legal
            table.successors[4 + k][pattern] = (16 << k | 1 << k | 1 << right) & legal
    for pattern in range(256):
        for k in range(8):
            if pattern >> k & 1:
                table.bit_lists[pattern][table.bit_lists[pattern][8]] = k
                table.bit_lists[pattern][8] += 1


cdef inline int search(const Grid* grid, const Query* query, Scratch* scratch, Route* route) except -1 nogil:
    """Return FOUND, NOT_FOUND or GAVE_UP."""
    cdef uint32_t* best = <uint32_t*>begin_search(scratch, 4 * grid.size)
    cdef Buckets buckets
    cdef int i, outcome
    memset(&buckets, 0, sizeof(buckets))
    try:
        outcome = spread(grid, query, scratch, best, &buckets)
    finally:
        free(buckets.soon.places)
        for i in range(RING):
            free(buckets.ring[i].data)
    cdef int64_t cell = cell_of(grid.bitmap, end_point(query.goals, 0))
    route.accelerator, route.first = "canonical", cell_of(grid.bitmap, end_point(query.starts, 0))
    while outcome == FOUND and cell != route.first:
        append_byte(&route.steps, (~best[cell] & 7) ^ 2)
        cell -= grid.moves.offsets[~best[cell] & 7]
    reverse_steps(route.steps.data, route.steps.size)
    if scratch.reused:
        best[route.first] = 0
        while scratch.dirty.size:
            scratch.dirty.size -= 1
            best[scratch.dirty.data[scratch.dirty.size]] = 0
        left_clean(scratch)
    return outcome


cdef inline int spread(const Grid* grid, const Query* query, Scratch* scratch, uint32_t* best,
                       Buckets* buckets) except -1 nogil:
    cdef Point start = end_point(query.starts, 0), goal = end_point(query.goals, 0)
    cdef int64_t first = cell_of(grid.bitmap, start), last = cell_of(grid.bitmap, goal), taken, i
    cdef uint32_t limit = 0, longest = 8 * (LONGEST - octile(start.row - goal.row, start.col - goal.col))
    cdef uint32_t[8 * CHUNK] places, keys
    cdef Queue later = Queue(&places[0], &keys[0], 0)
    cdef Stack* bucket
    cdef int empty = 0
    best[first] = ~<uint32_t>0
    make_room(buckets, 8)
    queue_successors(place_at(start.row - goal.row, start.col - goal.col), 0,
                     simd(grid).successors[FROM_THE_START][neighborhood(grid.bitmap, first)], 0, &buckets.soon, &later,
                     simd(grid).bit_lists[0])
    file_away(buckets, &later)
    while ~best[last] >= limit:
        bucket, limit = &buckets.ring[limit >> BUCKET_BITS & (RING - 1)], limit + (1 << BUCKET_BITS)
        empty = 0 if bucket.size else empty + 1
        if empty > RING or limit > longest:
            return NOT_FOUND if empty > RING else GAVE_UP
        buckets.soon.size = taken = 0
        make_room(buckets, bucket.size)
        for i in range(bucket.size):
            buckets.soon.places[i], buckets.soon.keys[i] = <uint32_t>bucket.data[i], <uint64_t>bucket.data[i] >> 32
        buckets.soon.size, bucket.size = bucket.size, 0
        while taken < buckets.soon.size:
            make_room(buckets, 8 * CHUNK)
            scratch.dirty.size *= scratch.reused
            reserve(&scratch.dirty, CHUNK)
            taken = take_some(grid, best, last, limit, taken, &buckets.soon, &later, &scratch.dirty)
            file_away(buckets, &later)
        if should_stop(grid, query, scratch, 8 * taken):
            return NOT_FOUND
    return FOUND


cdef inline int64_t take_some(const Grid* grid, uint32_t* best, int64_t goal, uint32_t limit, int64_t taken,
                              Queue* soon_queue, Queue* later_queue, Stack* written) noexcept nogil:
    """Take up to CHUNK more entries of the present bucket, and return how many have been taken in all."""
    cdef Queue soon = soon_queue[0], later = later_queue[0]  # These copies stay in registers.
    cdef const SimdKernels* table = simd(grid)
    cdef Bitmap bitmap = grid.bitmap
    cdef int64_t* cells = written.data + written.size
    cdef int64_t end = taken + CHUNK, cell
    cdef uint32_t place, key, known, is_better
    while taken < min(end, soon.size):
        place, key, taken = soon.places[taken], soon.keys[taken], taken + 1
        cell = goal + (<int32_t>place >> 16) * bitmap.stride + <int16_t>place
        known = best[cell]
        is_better = -<uint32_t>(key | 7 < ~known)
        best[cell], cells[0], cells = known ^ ((known ^ ~key) & is_better), cell, cells + (known == 0)
        queue_successors(place, key, table.successors[key & 7][neighborhood(bitmap, cell)] & is_better, limit, &soon,
                         &later, table.bit_lists[0])
    soon_queue.size, later_queue.size, written.size = soon.size, later.size, cells - written.data
    return taken


cdef inline int file_away(Buckets* buckets, Queue* later) except -1 nogil:
    cdef int64_t i
    for i in range(later.size):
        push(&buckets.ring[later.keys[i] >> BUCKET_BITS & (RING - 1)], <int64_t>(<uint64_t>later.keys[i] << 32
                                                                                 | later.places[i]))
    later.size = 0
    return 0


cdef inline int make_room(Buckets* buckets, int64_t more) except -1 nogil:
    """Make room for more entries in the present bucket."""
    cdef Queue* soon = &buckets.soon
    if soon.size + more <= buckets.capacity:
        return 0
    cdef int64_t capacity = 2 * (soon.size + more)
    cdef uint32_t* block = <uint32_t*>zeroed(8 * capacity)
    if soon.size:
        memcpy(block, soon.places, 4 * soon.size)
        memcpy(block + capacity, soon.keys, 4 * soon.size)
    free(soon.places)
    soon.places, soon.keys, buckets.capacity = block, block + capacity, capacity
    return 0
