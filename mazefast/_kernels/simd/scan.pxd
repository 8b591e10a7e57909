# Passes over a caller's costs, a row at a time. They are simple loops, which the compiler vectorizes.

from cython cimport floating
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from mazefast._kernels.base cimport ArrayView, double_of, load_word, row_in


ctypedef fused Whole:
    uint8_t
    uint16_t
    int32_t
    int64_t

ctypedef fused Bits:  # of a float
    int32_t
    int64_t


cdef inline void extremes_of(const Whole* numbers, int64_t count, int64_t* extremes) noexcept nogil:
    cdef Whole least = numbers[0], greatest = numbers[0]
    cdef int64_t i
    for i in range(count):
        least, greatest = min(least, numbers[i]), max(greatest, numbers[i])
    extremes[0], extremes[1] = least, greatest


cdef inline void range_of_row(const ArrayView* view, int64_t layer, int64_t row, double* extremes) noexcept nogil:
    """Write the least and the greatest number in a row to `extremes`.

    If some may be negative or NaN, the least is negative or the greatest is NaN. Floats are compared by their bits,
    which sort as the floats do if none is negative.
    """
    cdef const void* first = row_in(view, layer, row)
    cdef int64_t[2] whole
    cdef int i
    if view.buffer.itemsize == 1:
        extremes_of(<const uint8_t*>first, view.cols, whole)
    elif view.buffer.itemsize == 2:
        extremes_of(<const uint16_t*>first, view.cols, whole)
    elif view.buffer.itemsize == 4:
        extremes_of(<const int32_t*>first, view.cols, whole)
    else:
        extremes_of(<const int64_t*>first, view.cols, whole)
    for i in range(2):
        extremes[i] = float_of(whole[i], view.buffer.itemsize == 4) if view.kind == b"f" else <double>whole[i]
    if whole[0] < 0 or (view.kind == b"i" and whole[1] >> (8 * view.buffer.itemsize - 1)):
        extremes[0] = -1


cdef inline void mark_walls(const void* costs, bint are_single, int64_t count, double cheapest, const uint8_t* walls,
                            uint8_t* closed, double* extremes) noexcept nogil:
    """Walls are closed, as are cells that cost under `cheapest`, NaN or infinity. The rest widen the extremes."""
    cdef int64_t[2] bits
    if are_single:
        mark_by_bits(<const float*>costs, <const int32_t*>costs, count, <float>cheapest, walls, closed, bits)
    else:
        mark_by_bits(<const double*>costs, <const int64_t*>costs, count, cheapest, walls, closed, bits)
    if bits[1] >= 0:
        extremes[0] = min(extremes[0], float_of(bits[0], are_single))
        extremes[1] = max(extremes[1], float_of(bits[1], are_single))


cdef inline void mark_by_bits(const floating* costs, const Bits* bits, int64_t count, floating cheapest,
                              const uint8_t* walls, uint8_t* closed, int64_t* extremes) noexcept nogil:
    cdef Bits most = <Bits>(<uint64_t>-1 >> (65 - 8 * sizeof(Bits))), least = most, greatest = -1, mask
    cdef int64_t i
    for i in range(count):
        mask = -<Bits>((walls[i] != 0) | (not ((cheapest <= costs[i]) & (costs[i] < <floating>INFINITY))))
        closed[i] = mask & 1
        least, greatest = min(least, (bits[i] | mask) & most), max(greatest, (bits[i] & most) | mask)
    extremes[0], extremes[1] = least, greatest


cdef inline double float_of(int64_t bits, bint is_single) noexcept nogil:
    cdef int32_t half = <int32_t>bits
    cdef float single
    memcpy(&single, &half, 4)
    return single if is_single else double_of(bits)


cdef inline uint64_t checksum(const uint8_t* data, int64_t size, uint64_t so_far) noexcept nogil:
    """Return `so_far` updated with a checksum of `data`.

    As in the hash NH, each word has a key of its own added, and its halves are multiplied.
    """
    cdef uint64_t total = 0, key = 0x243F6A8885A308D3ULL
    cdef int64_t i, half = size >> 6 << 5
    for i in range(half >> 3):
        total += folded(load_word(data + 8 * i) + key) + folded(load_word(data + half + 8 * i) - key)
        key += 0x9E3779B97F4A7C15ULL
    for i in range(2 * half, size):
        total = total * 257 + data[i]
    return ((so_far ^ so_far >> 29) + total) * 0xBF58476D1CE4E5B9ULL


cdef inline uint64_t folded(uint64_t word) noexcept nogil:
    return <uint64_t><uint32_t>word * <uint32_t>(word >> 32)
