# A search's own memory, kept from one query to the next.
#
# `arena` is a block of zeros that a search borrows and lays out as it likes. It notes each byte that it writes with
# `touch`, so that a short query on a large map is cleared at a cost in proportion to the query.

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from mazefast._kernels.base cimport Buffer, Heap, Interrupts, Stack, push, zeroed


cdef enum:
    FIRST_PROBE = 4096
    TOUCH_SHARE = 128  # once a query has touched 1 byte in this many, wiping all is as cheap as a list

cdef struct JumpMemory:  # see square/jump_lists.pxd and square/remembered.pxd
    Buffer corners, lists, slots, hashed, entries, heads
    int hash_bits

cdef struct Scratch:
    uint8_t* arena
    int64_t capacity          # of the arena
    int64_t borrowed          # the bytes of it that the last search may have written
    Stack touched             # those that it did write
    int64_t touch_limit
    bint reused               # whether another query will follow, so that listing touches is worth its cost
    Stack dirty               # for a search that clears the arena itself: the cells, strips or tiles that it wrote
    Stack frontiers[3]        # work that waits its turn
    Heap heaps[2]
    Stack end_chains[2]       # for each start and goal, the one before it in the same tile
    Stack nearest             # the cells that `closest` is to try
    Buffer spare_steps        # part of a route, set aside
    Buffer bucket_pool, bucket, sorted_bucket
    Buffer tile_planes, tile_records
    Buffer jump_points
    JumpMemory* jumps         # kept from one query to the next; or NULL
    Buffer bit_planes, junctions
    Buffer beams, legs        # of sight; and the costs of a way's legs
    Buffer room_queue, room_distances
    Buffer room_transitions   # kept, because they depend only on the map's shape
    int64_t room_transitions_key
    Buffer forest             # for union-find
    Buffer index_array        # one of the index's arrays, as it is built
    int64_t work, next_probe  # see general/early_exit.pxd
    int64_t total_work        # of all its searches
    Interrupts interrupts


cdef inline void wipe(Scratch* scratch) noexcept nogil:
    """Clear what the last search wrote."""
    cdef int64_t i
    if scratch.borrowed and scratch.touched.size >= scratch.touch_limit:
        memset(scratch.arena, 0, scratch.borrowed)
    else:
        for i in range(scratch.touched.size):
            scratch.arena[scratch.touched.data[i]] = 0
    scratch.touched.size = scratch.borrowed = 0


cdef inline uint8_t* begin_search(Scratch* scratch, int64_t size) except NULL nogil:
    """Empty every queue, and lend `size` bytes of zeros."""
    wipe(scratch)
    scratch.frontiers[0].size = scratch.frontiers[1].size = scratch.heaps[0].size = scratch.heaps[1].size = 0
    scratch.frontiers[2].size = scratch.dirty.size = scratch.end_chains[0].size = scratch.end_chains[1].size = 0
    scratch.spare_steps.size = scratch.jump_points.size = scratch.room_queue.size = scratch.work = 0
    scratch.next_probe = FIRST_PROBE
    if size >= scratch.capacity:
        free(scratch.arena)
        scratch.arena, scratch.capacity = NULL, 0
        scratch.arena = <uint8_t*>zeroed(size + size // 16 + 1)  # a little over, so that most searches can share it
        scratch.capacity = size + size // 16 + 1
    scratch.borrowed, scratch.touch_limit = size, size // TOUCH_SHARE + 64 if scratch.reused else 0
    return scratch.arena


cdef inline bint lists_touches(const Scratch* scratch) noexcept nogil:
    return scratch.touched.size < scratch.touch_limit


cdef inline int touch(Scratch* scratch, int64_t byte) except -1 nogil:
    if lists_touches(scratch):
        push(&scratch.touched, byte)
    return 0


cdef inline void left_clean(Scratch* scratch) noexcept nogil:
    """Record that the search has cleared the arena itself, so that `wipe` has nothing to do."""
    scratch.touched.size = scratch.borrowed = 0


cdef inline void forget_jumps(Scratch* scratch) noexcept nogil:
    cdef JumpMemory* jumps = scratch.jumps
    if jumps != NULL:
        free(jumps.corners.data)
        free(jumps.lists.data)
        free(jumps.slots.data)
        free(jumps.hashed.data)
        free(jumps.entries.data)
        free(jumps.heads.data)
        free(jumps)
        scratch.jumps = NULL


cdef inline void release(Scratch* scratch) noexcept nogil:
    """Free everything, which leaves the scratch as new."""
    cdef bint reused = scratch.reused
    cdef size_t i
    cdef void* blocks[27]
    blocks[:] = [scratch.arena, scratch.touched.data, scratch.dirty.data, scratch.frontiers[0].data,
                 scratch.frontiers[1].data, scratch.frontiers[2].data, scratch.heaps[0].items, scratch.heaps[1].items,
                 scratch.end_chains[0].data, scratch.end_chains[1].data, scratch.nearest.data, scratch.spare_steps.data,
                 scratch.bucket_pool.data, scratch.bucket.data, scratch.sorted_bucket.data, scratch.jump_points.data,
                 scratch.room_queue.data, scratch.room_distances.data, scratch.room_transitions.data,
                 scratch.forest.data, scratch.index_array.data, scratch.tile_planes.data,
                 scratch.tile_records.data, scratch.beams.data, scratch.legs.data, scratch.bit_planes.data,
                 scratch.junctions.data]
    for i in range(sizeof(blocks) // sizeof(void*)):
        if blocks[i] != NULL:
            free(blocks[i])
    forget_jumps(scratch)
    memset(scratch, 0, sizeof(Scratch))
    scratch.reused = reused
