# A binary min-heap. Keys are doubles that are never negative, so their bits sort as integers do,
# and integer comparisons compile to conditional moves.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t

from mazefast._kernels.base.memory cimport enlarged
from mazefast._kernels.base.portable cimport bits_of, double_of


cdef struct HeapItem:
    uint64_t key
    int64_t value

cdef struct Heap:
    HeapItem* items  # from 1, so that the children of i are 2i and 2i + 1
    int64_t size
    int64_t capacity


cdef inline void sift_up(HeapItem* items, int64_t hole, HeapItem item) noexcept nogil:
    while hole > 1 and item.key < items[hole >> 1].key:
        items[hole] = items[hole >> 1]
        hole >>= 1
    items[hole] = item


cdef inline int heap_push(Heap* heap, double key, int64_t value) except -1 nogil:
    cdef HeapItem item
    if heap.size + 2 > heap.capacity:
        heap.items = <HeapItem*>enlarged(heap.items, &heap.capacity, heap.size + 64, sizeof(HeapItem))
    item.key, item.value = bits_of(key), value
    heap.size += 1
    sift_up(heap.items, heap.size, item)
    return 0


cdef inline double heap_least(const Heap* heap) noexcept nogil:
    return double_of(heap.items[1].key) if heap.size else INFINITY


cdef inline int64_t heap_pop(Heap* heap) noexcept nogil:
    """Remove the item with the least key, and return its value.

    The hole sinks all the way and the last item climbs from there, which leaves few branches to predict.
    """
    cdef HeapItem* items = heap.items
    cdef int64_t value = items[1].value, last = heap.size, hole = 1, child = 2
    while child < last:
        child += items[child + 1].key < items[child].key
        items[hole] = items[child]
        hole = child
        child *= 2
    sift_up(items, hole, items[last])
    heap.size = last - 1
    return value
