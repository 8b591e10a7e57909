/* This and vectors.h hold what differs between compilers and processors. Define MAZEFAST_PORTABLE for portable C. */
#pragma once
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef _MSC_VER /* No fused multiply-add, so that sums of costs round alike on every processor. */
#  pragma fp_contract(off)
#endif

#ifndef MAZEFAST_PORTABLE
#  if defined(__GNUC__)
#    define MF_GNU
#  elif defined(_MSC_VER) && defined(_WIN64)
#    define MF_MSVC
#    include <intrin.h>
#  endif
#  if defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#    define MF_SSE2
#    include <emmintrin.h>
#  endif
#  if defined(__aarch64__) || defined(_M_ARM64)
#    define MF_NEON
#    include <arm_neon.h>
#  endif
#  if defined(__linux__)
#    include <sys/mman.h>
#  endif
#endif

#if defined(MF_GNU)
/* Without the empty asm, GCC drops a function that does nothing but prefetch. */
#  define mf_prefetch(address) __extension__({ __builtin_prefetch(address); __asm__ volatile(""); })
#elif defined(MF_SSE2)
#  define mf_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#  define mf_prefetch(address) ((void)(address))
#endif

#if defined(MF_GNU)
#  define mf_rarely(condition) __builtin_expect(!!(condition), 0)
#else
#  define mf_rarely(condition) (condition)
#endif

static inline int mf_count_bits(uint64_t word) {
    word -= (word >> 1) & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + ((word >> 2) & 0x3333333333333333u);
    return (int)((((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u) >> 56);
}

/* Return the position of the lowest or the highest set bit of a word that is not zero. */
static inline int mf_lowest_bit(uint64_t word) {
#if defined(MF_GNU)
    return __builtin_ctzll(word);
#elif defined(MF_MSVC)
    unsigned long place;
    _BitScanForward64(&place, word);
    return (int)place;
#else
    return mf_count_bits(~word & (word - 1));
#endif
}

static inline int mf_highest_bit(uint64_t word) {
#if defined(MF_GNU)
    return 63 - __builtin_clzll(word);
#elif defined(MF_MSVC)
    unsigned long place;
    _BitScanReverse64(&place, word);
    return (int)place;
#else
    for (int shift = 1; shift < 64; shift *= 2) word |= word >> shift;
    return mf_count_bits(word) - 1;
#endif
}

/* Load eight bytes from any address, the first one lowest. */
static inline uint64_t mf_load_word(const uint8_t *bytes) {
    uint64_t word = 0;
#if defined(MF_MSVC) || (defined(MF_GNU) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
    memcpy(&word, bytes, 8);
#else
    for (int i = 0; i < 8; i++) word |= (uint64_t)bytes[i] << 8 * i;
#endif
    return word;
}

static inline void mf_store_word(uint8_t *bytes, uint64_t word) {
#if defined(MF_MSVC) || (defined(MF_GNU) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
    memcpy(bytes, &word, 8);
#else
    for (int i = 0; i < 8; i++) bytes[i] = (uint8_t)(word >> 8 * i);
#endif
}

/* Call malloc or calloc, asking for huge pages: a search going north or south is on a new small page at every step. */
static inline void *mf_allocate(size_t size, int is_zeroed) {
    char *block = (char *)(is_zeroed ? calloc(size, 1) : malloc(size));
#if defined(MADV_HUGEPAGE) && !defined(MAZEFAST_PORTABLE)
    if (block && size >= (size_t)4 << 20) {
        size_t skip = -(uintptr_t)block & 0xFFFF;
        madvise(block + skip, size - skip, MADV_HUGEPAGE);
    }
#endif
    return block;
}

/* Return 1 if the processor has AVX2 and the system saves its registers. */
static inline int mf_has_avx2(void) {
#if defined(MF_GNU) && defined(__x86_64__)
    unsigned a, b, c, d, highest;
    __asm__("cpuid" : "=a"(highest), "=b"(b), "=c"(c), "=d"(d) : "a"(0));
    __asm__("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(1));
    if (highest < 7 || (c >> 27 & 3) != 3) return 0;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & 6) != 6) return 0;
    __asm__("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(7), "c"(0));
    return (b & 0x128) == 0x128; /* with BMI1 and BMI2, which compilers use beside it */
#elif defined(MF_MSVC) && defined(MF_SSE2)
    int leaf_0[4], leaf_1[4], leaf_7[4];
    __cpuid(leaf_0, 0), __cpuid(leaf_1, 1), __cpuidex(leaf_7, 7, 0);
    return leaf_0[0] >= 7 && (leaf_1[2] >> 27 & 3) == 3 && (_xgetbv(0) & 6) == 6 && (leaf_7[1] & 0x128) == 0x128;
#else
    return 0;
#endif
}
