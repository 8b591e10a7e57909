# What base/portable.h and base/vectors.h provide, and small functions on bits.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy


cdef extern from "base/portable.h" nogil:
    int count_bits "mf_count_bits"(uint64_t word)
    int lowest_bit "mf_lowest_bit"(uint64_t word)
    int highest_bit "mf_highest_bit"(uint64_t word)
    uint64_t load_word "mf_load_word"(const uint8_t* address)
    void store_word "mf_store_word"(uint8_t* address, uint64_t word)
    bint rarely "mf_rarely"(bint condition)
    void prefetch "mf_prefetch"(const void* address)
    void* try_allocate "mf_allocate"(size_t size, bint is_zeroed)
    bint has_avx2 "mf_has_avx2"()

cdef extern from "base/vectors.h" nogil:
    unsigned zero_bytes "mf_zero_bytes"(const uint8_t* address)
    void add_four "mf_add_four"(int64_t* to, int64_t base, const int64_t* offsets)
    void add_four_short "mf_add_four_short"(uint32_t* to, uint32_t base, const uint32_t* offsets)
    void spread_bits "mf_spread_bits"(uint8_t* to, const uint8_t* base, const uint32_t* planes, int span)


cdef inline uint64_t bit(int place) noexcept nogil:
    return <uint64_t>1 << place


cdef inline int take_lowest(uint64_t* bits) noexcept nogil:
    """Remove the lowest member from a set of bits, and return it."""
    cdef int place = lowest_bit(bits[0])
    bits[0] &= bits[0] - 1
    return place


cdef inline int64_t quotient(int64_t number, int64_t divisor) noexcept nogil:
    """Return `number // divisor`, in 32 bits if both fit: many processors divide those three times as fast."""
    return number // divisor if rarely((number | divisor) >> 32 != 0) else <uint32_t>number // <uint32_t>divisor


cdef inline uint64_t bits_of(double number) noexcept nogil:
    """Return the bits of a double. Doubles that are not negative sort as these integers do."""
    cdef uint64_t bits
    memcpy(&bits, &number, 8)
    return bits


cdef inline double double_of(uint64_t bits) noexcept nogil:
    cdef double number
    memcpy(&number, &bits, 8)
    return number


cdef inline uint64_t hash_of(int64_t cell, int bits) noexcept nogil:
    """Return a cell's slot in a table of 2 ** bits slots, by Fibonacci hashing."""
    return (<uint64_t>cell * 0x9E3779B97F4A7C15ULL) >> (64 - bits)
