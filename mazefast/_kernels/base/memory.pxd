# Memory that grows. Whoever owns a buffer frees it; a kernel that fails just returns.

from libc.stdint cimport SIZE_MAX, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memmove

from mazefast._kernels.base.portable cimport try_allocate


cdef struct Buffer:  # of any one type; sizes are in bytes
    uint8_t* data
    int64_t size
    int64_t capacity

cdef struct Stack:  # of 64-bit entries; sizes are in entries
    int64_t* data
    int64_t size
    int64_t capacity


cdef inline int out_of_memory(int64_t size) except -1 nogil:
    with gil:
        raise MemoryError(f"mazefast could not allocate {size:,} bytes of work space")


cdef inline void* zeroed(int64_t size) except NULL nogil:
    cdef void* block = try_allocate(size + 1, True) if <uint64_t>size < SIZE_MAX else NULL
    if block == NULL:
        out_of_memory(size)
    return block


cdef inline void* enlarged(void* block, int64_t* capacity, int64_t needed, int64_t item_size) except NULL nogil:
    cdef int64_t items = needed + needed // 2 + 8
    block = realloc(block, items * item_size) if <uint64_t>(items * item_size) < SIZE_MAX else NULL
    if block == NULL:
        out_of_memory(items * item_size)
    capacity[0] = items
    return block


cdef inline void* extend(Buffer* buffer, int64_t size) except NULL nogil:
    """Add `size` bytes at the end and return where they are."""
    if buffer.size + size >= buffer.capacity:
        buffer.data = <uint8_t*>enlarged(buffer.data, &buffer.capacity, buffer.size + size, 1)
    buffer.size += size
    return buffer.data + buffer.size - size


cdef inline void* room_for(Buffer* buffer, int64_t size) except NULL nogil:
    """Return the buffer's memory, with room for `size` bytes.

    The old contents are lost. Pages that are never written take no memory.
    """
    if size > buffer.capacity:
        free(buffer.data)
        buffer.data = <uint8_t*>try_allocate(size, False) if <uint64_t>size < SIZE_MAX else NULL
        buffer.capacity = 0 if buffer.data == NULL else size
        if buffer.data == NULL:
            out_of_memory(size)
    return buffer.data


cdef inline int append(Buffer* buffer, const void* data, int64_t size) except -1 nogil:
    if size:
        memcpy(extend(buffer, size), data, size)
    return 0


cdef inline int append_byte(Buffer* buffer, uint8_t byte) except -1 nogil:
    return append(buffer, &byte, 1)


cdef inline void fill(double* values, int64_t count, double value) noexcept nogil:
    cdef int64_t i
    for i in range(count):
        values[i] = value


cdef inline int reserve(Stack* stack, int64_t extra) except -1 nogil:
    if stack.size + extra > stack.capacity:
        stack.data = <int64_t*>enlarged(stack.data, &stack.capacity, stack.size + extra, sizeof(int64_t))
    return 0


cdef inline int push(Stack* stack, int64_t entry) except -1 nogil:
    reserve(stack, 1)
    stack.data[stack.size] = entry
    stack.size += 1
    return 0


cdef inline int64_t pop(Stack* stack) noexcept nogil:
    stack.size -= 1
    return stack.data[stack.size]


cdef inline int64_t compact(Stack* queue, int64_t head) noexcept nogil:
    """Once half of a queue has been taken, move the rest to the front. Returns where its head now is."""
    if head < queue.size - head:
        return head
    queue.size -= head
    memmove(queue.data, queue.data + head, queue.size * sizeof(int64_t))
    return 0
