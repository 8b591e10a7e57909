# A caller's own array of distances, int32 or float64, in any order. In int32 the greatest value stands for infinity.

from cpython.buffer cimport PyBUF_FORMAT, PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int32_t, int64_t
from libc.string cimport memcpy


cdef inline int open_heights(array, Py_buffer* view, int flags) except -1:
    PyObject_GetBuffer(array, view, PyBUF_STRIDES | PyBUF_FORMAT | flags)
    if view.ndim != 2 or not (view.format[0] == b"d" or (view.itemsize == 4 and view.format[0] in b"il=")):
        PyBuffer_Release(view)
        raise TypeError("the distances must be a flat array of int32 or float64")
    return 0


cdef inline char* address_in(const Py_buffer* view, int64_t row, int64_t col) noexcept nogil:
    return <char*>view.buf + row * view.strides[0] + col * view.strides[1]


cdef inline double height_at(const Py_buffer* view, int64_t row, int64_t col) noexcept nogil:
    cdef int32_t whole
    cdef double height
    if view.itemsize == 8:
        memcpy(&height, address_in(view, row, col), 8)
        return height
    memcpy(&whole, address_in(view, row, col), 4)
    return INFINITY if whole == INT32_MAX else <double>whole


cdef inline void set_height(const Py_buffer* view, int64_t row, int64_t col, double height) noexcept nogil:
    cdef int32_t whole = <int32_t>min(height, <double>INT32_MAX)
    memcpy(address_in(view, row, col), <void*>&height if view.itemsize == 8 else <void*>&whole, view.itemsize)
