# A caller's array of numbers, read in place a row at a time.

from cpython.buffer cimport PyBUF_FORMAT, PyBUF_STRIDES, PyObject_GetBuffer
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t


cdef struct ArrayView:
    Py_buffer buffer  # its `buf` is NULL if there is no array
    char kind         # "u", "i" or "f"
    int64_t layers, rows, cols


cdef inline int open_view(array, ArrayView* view) except -1:
    """Open a view of an array, and return True if the array can be read in place.

    That needs two or three axes, native numbers and contiguous rows. The caller must release the buffer either way.
    """
    cdef Py_buffer* buffer = &view.buffer
    cdef int axis
    PyObject_GetBuffer(array, buffer, PyBUF_STRIDES | PyBUF_FORMAT)
    cdef char letter = buffer.format[0]
    view.kind = b"u" if letter in b"?BHILQ" else b"i" if letter in b"bhilq" else b"f" if letter in b"fd" else 0
    if not (view.kind and buffer.len and 2 <= buffer.ndim <= 3) or <size_t>buffer.buf % buffer.itemsize:
        return False
    for axis in range(buffer.ndim - 1):
        if buffer.strides[axis] % buffer.itemsize:
            return False
    view.layers = buffer.shape[0] if buffer.ndim == 3 else 1
    view.rows, view.cols = buffer.shape[buffer.ndim - 2], buffer.shape[buffer.ndim - 1]
    return buffer.strides[buffer.ndim - 1] == buffer.itemsize or view.cols == 1


cdef inline const void* row_in(const ArrayView* view, int64_t layer, int64_t row) noexcept nogil:
    cdef const Py_ssize_t* strides = view.buffer.strides
    return <const char*>view.buffer.buf + layer * strides[0] + row * strides[view.buffer.ndim - 2]


ctypedef fused Number:
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    int8_t
    int16_t
    int32_t
    int64_t
    float
    double


cdef inline void widen(const Number* numbers, int64_t count, double* out) noexcept nogil:
    cdef int64_t i
    for i in range(count):
        out[i] = <double>numbers[i]


cdef inline void read_row(const ArrayView* view, int64_t layer, int64_t row, double* out) noexcept nogil:
    cdef const void* first = row_in(view, layer, row)
    cdef int64_t size = view.buffer.itemsize
    cdef bint is_signed = view.kind == b"i"
    if view.kind == b"f":
        if size == 4:
            widen(<const float*>first, view.cols, out)
        else:
            widen(<const double*>first, view.cols, out)
    elif size == 1:
        if is_signed:
            widen(<const int8_t*>first, view.cols, out)
        else:
            widen(<const uint8_t*>first, view.cols, out)
    elif size == 2:
        if is_signed:
            widen(<const int16_t*>first, view.cols, out)
        else:
            widen(<const uint16_t*>first, view.cols, out)
    elif size == 4:
        if is_signed:
            widen(<const int32_t*>first, view.cols, out)
        else:
            widen(<const uint32_t*>first, view.cols, out)
    else:
        if is_signed:
            widen(<const int64_t*>first, view.cols, out)
        else:
            widen(<const uint64_t*>first, view.cols, out)
