# The ring of Dial's buckets. Each is a chain of chunks from one pool, so memory follows the number of nodes that wait.

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from mazefast._kernels.base cimport Buffer, extend, highest_bit, rarely
from mazefast._kernels.general.bucket_sort cimport OpenNode
from mazefast._kernels.general.open_list cimport is_settled
from mazefast._kernels.model cimport MARK_BITS


cdef enum:
    BUCKETS = 1024
    CHUNK = 32  # slots in the pool. The first holds no node: its `entry` is where the chunk before it ends, or 0

cdef struct BucketQueue:
    Buffer* pool
    int64_t ends[BUCKETS]  # the pool index of each bucket's next node, or 0 if it has no chunk
    int64_t spare          # where the last of a chain of unused chunks ends, or 0
    int64_t mask           # one less than the number of buckets in use
    double buckets_per_cost
    int64_t waiting        # nodes, in all the buckets


cdef inline void init_bucket_queue(BucketQueue* queue, double cheapest, double max_cost, Buffer* pool) noexcept nogil:
    queue.pool, queue.spare, queue.waiting, pool.size = pool, 0, 0, 0
    queue.buckets_per_cost = (1 + 1e-6) / cheapest  # a shade narrower than a step, whatever the rounding
    queue.mask = (<int64_t>2 << highest_bit(<int64_t>(max_cost * queue.buckets_per_cost) + 2)) - 1
    memset(queue.ends, 0, (queue.mask + 1) * sizeof(int64_t))


cdef inline int64_t add_chunk(BucketQueue* queue, int64_t end) except -1 nogil:
    """Add a chunk to the chain that ends at `end`, and return the chain's new end."""
    cdef int64_t first = queue.spare - CHUNK
    if queue.spare:
        queue.spare = (<OpenNode*>queue.pool.data)[first].entry
    else:
        first = queue.pool.size // <int64_t>sizeof(OpenNode)
        extend(queue.pool, CHUNK * sizeof(OpenNode))
    (<OpenNode*>queue.pool.data)[first].entry = end
    return first + 1


cdef inline int bucket_push(BucketQueue* queue, OpenNode node, bint wanted) except -1 nogil:
    """Add a node to its bucket. An unwanted node is written but not counted, which is quicker than a branch."""
    cdef int64_t bucket = <int64_t>(node.distance * queue.buckets_per_cost) & queue.mask, end = queue.ends[bucket]
    if rarely(not end & (CHUNK - 1)):
        end = add_chunk(queue, end)
    (<OpenNode*>queue.pool.data)[end] = node
    queue.ends[bucket], queue.waiting = end + wanted, queue.waiting + wanted
    return 0


cdef inline int64_t bucket_pop(BucketQueue* queue, int64_t turn, const uint8_t* parents, Buffer* taken) except -1 nogil:
    """Empty a bucket, and keep the nodes to cells that are not settled. Returns their number."""
    cdef OpenNode* pool = <OpenNode*>queue.pool.data
    cdef int64_t first, i, live = 0, end = queue.ends[turn & queue.mask]
    cdef OpenNode* kept
    queue.ends[turn & queue.mask] = 0
    while end:
        first, taken.size = (end - 1) & -CHUNK, live * sizeof(OpenNode)
        kept = <OpenNode*>extend(taken, CHUNK * sizeof(OpenNode)) - live
        for i in range(first + 1, end):
            kept[live] = pool[i]
            live += not is_settled(parents[pool[i].entry >> MARK_BITS])
        queue.waiting -= end - first - 1
        end, pool[first].entry, queue.spare = pool[first].entry, queue.spare, first + CHUNK
    return live
