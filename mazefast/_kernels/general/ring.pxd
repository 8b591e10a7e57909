# The ring of Dial's buckets. Each is a chain of chunks from one pool, so memory follows the number of offers that wait.

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from mazefast._kernels.general.offers cimport is_settled
from mazefast._kernels.general.sorting cimport Offer
from mazefast._kernels.marks cimport MARK_BITS
from mazefast._kernels.memory cimport Buffer, extend
from mazefast._kernels.portable cimport highest_bit, rarely


cdef enum:
    BUCKETS = 1024
    CHUNK = 32  # places in the pool. The first holds no offer: its `entry` is where the chunk before it ends, or 0

cdef struct Ring:
    Buffer* pool
    int64_t ends[BUCKETS]  # the place of each bucket's next offer, or 0 if it has no chunk
    int64_t spare          # where the last of a chain of unused chunks ends, or 0
    int64_t mask           # one less than the number of buckets in use
    double buckets_per_cost
    int64_t waiting        # offers, in all the buckets


cdef inline void make_ring(Ring* ring, double cheapest, double dearest, Buffer* pool) noexcept nogil:
    ring.pool, ring.spare, ring.waiting, pool.size = pool, 0, 0, 0
    ring.buckets_per_cost = (1 + 1e-6) / cheapest  # a shade narrower than a step, whatever the rounding
    ring.mask = (<int64_t>2 << highest_bit(<int64_t>(dearest * ring.buckets_per_cost) + 2)) - 1
    memset(ring.ends, 0, (ring.mask + 1) * sizeof(int64_t))


cdef inline int64_t add_chunk(Ring* ring, int64_t end) except -1 nogil:
    """To a chain that ends at `end`. Returns where it ends now."""
    cdef int64_t first = ring.spare - CHUNK
    if ring.spare:
        ring.spare = (<Offer*>ring.pool.data)[first].entry
    else:
        first = ring.pool.size // <int64_t>sizeof(Offer)
        extend(ring.pool, CHUNK * sizeof(Offer))
    (<Offer*>ring.pool.data)[first].entry = end
    return first + 1


cdef inline int file_offer(Ring* ring, Offer offer, bint wanted) except -1 nogil:
    """An offer that is not wanted is written and not counted, which is quicker than guessing a branch."""
    cdef int64_t bucket = <int64_t>(offer.distance * ring.buckets_per_cost) & ring.mask, end = ring.ends[bucket]
    if rarely(not end & (CHUNK - 1)):
        end = add_chunk(ring, end)
    (<Offer*>ring.pool.data)[end] = offer
    ring.ends[bucket], ring.waiting = end + wanted, ring.waiting + wanted
    return 0


cdef inline int64_t take_bucket(Ring* ring, int64_t turn, const uint8_t* marks, Buffer* taken) except -1 nogil:
    """Empty a bucket, and keep the offers to cells that are not settled. Returns their number."""
    cdef Offer* pool = <Offer*>ring.pool.data
    cdef int64_t first, i, live = 0, end = ring.ends[turn & ring.mask]
    cdef Offer* kept
    ring.ends[turn & ring.mask] = 0
    while end:
        first, taken.size = (end - 1) & -CHUNK, live * sizeof(Offer)
        kept = <Offer*>extend(taken, CHUNK * sizeof(Offer)) - live
        for i in range(first + 1, end):
            kept[live] = pool[i]
            live += not is_settled(marks[pool[i].entry >> MARK_BITS])
        ring.waiting -= end - first - 1
        end, pool[first].entry, ring.spare = pool[first].entry, ring.spare, first + CHUNK
    return live
