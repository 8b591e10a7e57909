# A search's own memory, kept from one query to the next.
#
# `marks` is a block of zeros that a search borrows and lays out as it likes. It notes each byte that it writes with
# `touch`, so that a short query on a large map is cleared at a cost in proportion to the query.

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from mazefast._kernels.heap cimport Heap
from mazefast._kernels.interrupts cimport Interrupts
from mazefast._kernels.memory cimport Buffer, Stack, push, zeroed


cdef enum:
    FIRST_PROBE = 4096
    TOUCH_SHARE = 128  # once a query has touched 1 byte in this many, wiping all is as cheap as a list

cdef struct Scratch:
    uint8_t* marks
    int64_t capacity   # of `marks`
    int64_t borrowed   # the bytes of it that the last search may have written
    Stack touched
    int64_t touch_limit
    bint reused        # whether another query will follow, so that listing touches is worth its cost
    Stack frontiers[3]
    Stack spare
    Heap heaps[2]
    Buffer pool, taken  # the offers in the buckets, and those of the bucket in hand
    Buffer records     # of whatever type the running search keeps
    Buffer room_rules  # kept, because they depend only on the map's shape
    int64_t room_rules_key
    int64_t work, next_probe  # see watch.pxd
    Interrupts interrupts


cdef inline void wipe(Scratch* scratch) noexcept nogil:
    """Clear what the last search wrote."""
    cdef int64_t i
    if scratch.borrowed and scratch.touched.size >= scratch.touch_limit:
        memset(scratch.marks, 0, scratch.borrowed)
    else:
        for i in range(scratch.touched.size):
            scratch.marks[scratch.touched.data[i]] = 0
    scratch.touched.size = scratch.borrowed = 0


cdef inline uint8_t* begin_search(Scratch* scratch, int64_t size) except NULL nogil:
    """Empty every queue, and lend `size` bytes of zeros."""
    wipe(scratch)
    scratch.frontiers[0].size = scratch.frontiers[1].size = scratch.heaps[0].size = scratch.heaps[1].size = 0
    scratch.frontiers[2].size = scratch.spare.size = scratch.records.size = scratch.work = 0
    scratch.next_probe = FIRST_PROBE
    if size >= scratch.capacity:
        free(scratch.marks)
        scratch.marks, scratch.capacity = NULL, 0
        scratch.marks = <uint8_t*>zeroed(size + size // 16 + 1)  # a little over, so that most searches can share it
        scratch.capacity = size + size // 16 + 1
    scratch.borrowed, scratch.touch_limit = size, size // TOUCH_SHARE + 64 if scratch.reused else 0
    return scratch.marks


cdef inline bint lists_touches(const Scratch* scratch) noexcept nogil:
    return scratch.touched.size < scratch.touch_limit


cdef inline int touch(Scratch* scratch, int64_t byte) except -1 nogil:
    if lists_touches(scratch):
        push(&scratch.touched, byte)
    return 0


cdef inline void left_clean(Scratch* scratch) noexcept nogil:
    """For a search that has cleared its marks itself."""
    scratch.touched.size = scratch.borrowed = 0


cdef inline void release(Scratch* scratch) noexcept nogil:
    """Free everything, which leaves the scratch as new."""
    cdef bint reused = scratch.reused
    cdef int i
    for i in range(2):
        free(scratch.frontiers[i].data)
        free(scratch.heaps[i].items)
    free(scratch.frontiers[2].data)
    free(scratch.pool.data)
    free(scratch.taken.data)
    free(scratch.marks)
    free(scratch.touched.data)
    free(scratch.spare.data)
    free(scratch.records.data)
    free(scratch.room_rules.data)
    memset(scratch, 0, sizeof(Scratch))
    scratch.reused = reused
