/* All that differs between compilers and processors. Define MAZEFAST_PORTABLE to get plain C. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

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
#  if defined(__linux__)
#    include <sys/mman.h>
#  endif
#endif

#if defined(MF_GNU)
#  define mf_prefetch(address) __builtin_prefetch(address)
#elif defined(MF_SSE2)
#  define mf_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#  define mf_prefetch(address) ((void)(address))
#endif

static inline int mf_count_bits(uint64_t word) {
    word -= (word >> 1) & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + ((word >> 2) & 0x3333333333333333u);
    return (int)((((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u) >> 56);
}

/* The places of the lowest and the highest set bit of a word that is not zero. */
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

/* Eight bytes from any address, the first one lowest. */
static inline uint64_t mf_load_word(const uint8_t *bytes) {
    uint64_t word = 0;
#if defined(MF_MSVC) || (defined(MF_GNU) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
    memcpy(&word, bytes, 8);
#else
    for (int i = 0; i < 8; i++) word |= (uint64_t)bytes[i] << 8 * i;
#endif
    return word;
}

/* Bit i is set where byte i of sixteen is zero. */
static inline unsigned mf_zero_bytes(const uint8_t *bytes) {
#if defined(MF_SSE2)
    __m128i sixteen = _mm_loadu_si128((const __m128i *)bytes);
    return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(sixteen, _mm_setzero_si128()));
#else
    const uint64_t low = 0x7F7F7F7F7F7F7F7Fu;
    unsigned bits = 0;
    for (int half = 0; half < 2; half++) {
        uint64_t word = mf_load_word(bytes + 8 * half);
        uint64_t top_bits = ~(((word & low) + low) | word | low);
        bits |= (unsigned)(top_bits * 0x0002040810204081u >> 56) << 8 * half;
    }
    return bits;
#endif
}

/* to[i] = base + offsets[i], four at a time. */
static inline void mf_add_four(int64_t *to, int64_t base, const int64_t *offsets) {
#if defined(MF_SSE2)
    __m128i twice = _mm_set1_epi64x(base);
    const __m128i *from = (const __m128i *)offsets;
    _mm_storeu_si128((__m128i *)to, _mm_add_epi64(twice, _mm_loadu_si128(from)));
    _mm_storeu_si128((__m128i *)to + 1, _mm_add_epi64(twice, _mm_loadu_si128(from + 1)));
#else
    for (int i = 0; i < 4; i++) to[i] = base + offsets[i];
#endif
}

/* calloc, asking for huge pages: a search that goes north or south is on a new small page at every step. */
static inline void *mf_zeroed(size_t size) {
    char *block = (char *)calloc(size, 1);
#if defined(MADV_HUGEPAGE) && !defined(MAZEFAST_PORTABLE)
    if (block && size >= (size_t)4 << 20) {
        size_t skip = -(uintptr_t)block & 0xFFFF;
        madvise(block + skip, size - skip, MADV_HUGEPAGE);
    }
#endif
    return block;
}
