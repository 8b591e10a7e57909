# What words.h provides: bit operations on 256 cells at a time. Shifts and sums stay within each of the four words.

from libc.stdint cimport uint64_t, uint8_t


cdef extern from "simd/words.h" nogil:
    ctypedef struct Words "MfWords":
        pass
    Words words_of "mf_words_of"(uint64_t word)
    Words load_words "mf_words_load"(const uint8_t* address)
    void store_words "mf_words_store"(uint8_t* address, Words words)
    Words both "mf_words_and"(Words a, Words b)
    Words either "mf_words_or"(Words a, Words b)
    Words differing "mf_words_xor"(Words a, Words b)
    Words without "mf_words_without"(Words a, Words b)
    Words sum_of "mf_words_add"(Words a, Words b)
    Words up "mf_words_up"(Words a, int by)
    Words down "mf_words_down"(Words a, int by)
    unsigned top_bits "mf_words_tops"(Words words)
    bint are_zero "mf_words_are_zero"(Words words)

cdef enum:
    VECTOR_BYTES = 32
    VECTOR_BITS = 256


cdef inline void swap_between(Words* a, Words* b, uint64_t mask, int by) noexcept nogil:
    """Exchange the bits of `b` that are in the mask with those of `a` that lie so much higher."""
    cdef Words changes = both(differing(down(a[0], by), b[0]), words_of(mask))
    a[0], b[0] = differing(a[0], up(changes, by)), differing(b[0], changes)


cdef inline Words swapped_within(Words words, uint64_t mask, int by) noexcept nogil:
    """Exchange the bits that are in the mask with those that lie so much higher."""
    cdef Words changes = both(differing(down(words, by), words), words_of(mask))
    return differing(differing(words, changes), up(changes, by))
