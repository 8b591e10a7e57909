"""The compiled kernels. They share one translation unit so that the C compiler can inline across them."""

from cpython.buffer cimport (PyBUF_SIMPLE, PyBUF_STRIDES, PyBuffer_Release,
                             PyObject_GetBuffer)
from cpython.bytes cimport PyBytes_AsString, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport (INT32_MAX, SIZE_MAX, int32_t, int64_t, uint8_t,
                          uint16_t, uint32_t, uint64_t)
from libc.stdlib cimport free, llabs, realloc
from libc.string cimport memcpy, memmove, memset

import numpy as np


cdef extern from "portable.h" nogil:
    int count_bits "mf_count_bits"(uint64_t word)
    int lowest_bit "mf_lowest_bit"(uint64_t word)
    int highest_bit "mf_highest_bit"(uint64_t word)
    uint64_t load_word "mf_load_word"(const uint8_t* address)
    unsigned zero_bytes "mf_zero_bytes"(const uint8_t* address)
    void add_four "mf_add_four"(int64_t* to, int64_t base, const int64_t* offsets)
    void prefetch "mf_prefetch"(const void* address)
    void* try_zeroed "mf_zeroed"(size_t size)

# Data structures
include "buffers.pxi"
include "heap.pxi"
include "bitmap.pxi"
include "search.pxi"
include "route.pxi"

# Searches
include "bfs.pxi"
include "folded.pxi"
include "dfs.pxi"
include "hadlock.pxi"
include "dijkstra.pxi"
include "buckets.pxi"
include "jps.pxi"

# The index for repeated queries
include "corner_graph.pxi"
include "contraction.pxi"
include "index.pxi"
include "index_build.pxi"

# What the thin layer calls
include "choose.pxi"
include "queries.pxi"
include "field.pxi"
include "regions.pxi"
include "sight.pxi"
include "generate.pxi"
