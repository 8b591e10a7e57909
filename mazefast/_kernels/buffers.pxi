# Memory that grows, and the check for Ctrl-C. Whoever owns a buffer frees it; a kernel that fails just returns.

cdef struct Buffer:  # of any one type; sizes are in bytes
    uint8_t* data
    int64_t size
    int64_t capacity

cdef struct Stack:  # of 64-bit entries; sizes are in entries
    int64_t* data
    int64_t size
    int64_t capacity

cdef struct Pulse:
    int64_t work                # done since the last check, in cells
    const uint8_t* cancelled    # set by the main thread, because signals reach no other

cdef enum:
    WORK_BETWEEN_CHECKS = 1 << 20  # a check waits for the GIL, so it has to be rare


cdef int out_of_memory(int64_t size) except -1 nogil:
    with gil:
        raise MemoryError(f"mazefast could not allocate {size:,} bytes of work space")


cdef void* zeroed(int64_t size) except NULL nogil:
    cdef void* block = try_zeroed(size + 1) if <uint64_t>size < SIZE_MAX else NULL
    if block == NULL:
        out_of_memory(size)
    return block


cdef void* enlarged(void* block, int64_t* capacity, int64_t needed, int64_t item_size) except NULL nogil:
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


cdef inline int64_t close_up(Stack* queue, int64_t head) noexcept nogil:
    """Once half of a queue has been taken, move the rest to the front. Returns where its head now is."""
    if head < queue.size - head:
        return head
    queue.size -= head
    memmove(queue.data, queue.data + head, queue.size * sizeof(int64_t))
    return 0


cdef int check_interrupt(Pulse* pulse) except -1 nogil:
    pulse.work = 0
    with gil:
        PyErr_CheckSignals()
        if pulse.cancelled != NULL and pulse.cancelled[0]:
            raise InterruptedError("the batch was cancelled")
    return 0


cdef inline int beat(Pulse* pulse, int64_t work) except -1 nogil:
    pulse.work += work
    if pulse.work >= WORK_BETWEEN_CHECKS:
        check_interrupt(pulse)
    return 0


cdef object copy_to_array(const void* data, int64_t size, dtype):
    array = np.empty(size, np.uint8)
    cdef uint8_t[::1] view = array
    if size:
        memcpy(&view[0], data, size)
    return array.view(dtype)


cdef void* address_of(array) except? NULL:
    """The start of a contiguous array, which the caller keeps alive; NULL for None."""
    cdef Py_buffer view
    if array is None:
        return NULL
    PyObject_GetBuffer(array, &view, PyBUF_SIMPLE)
    cdef void* address = view.buf
    PyBuffer_Release(&view)
    return address
