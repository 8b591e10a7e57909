/* Operations on sixteen bytes at a time: for SSE2, for NEON, and in portable C. */
#pragma once
#include "portable.h"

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

/* Do as mf_add_four does, for 32-bit numbers. */
static inline void mf_add_four_short(uint32_t *to, uint32_t base, const uint32_t *offsets) {
#if defined(MF_SSE2)
    _mm_storeu_si128((__m128i *)to, _mm_add_epi32(_mm_set1_epi32((int)base), _mm_loadu_si128((const __m128i *)offsets)));
#elif defined(MF_NEON)
    vst1q_u32(to, vaddq_u32(vdupq_n_u32(base), vld1q_u32(offsets)));
#else
    for (int i = 0; i < 4; i++) to[i] = base + offsets[i];
#endif
}

/* For i below 16, to[i] is base[i] with, as its bit k, bit span * i of planes[k]. The span is 1 or 2. */
static inline void mf_spread_bits(uint8_t *to, const uint8_t *base, const uint32_t planes[4], int span) {
#if defined(MF_SSE2) || defined(MF_NEON)
    static const uint8_t bit_of[2][16] = {{1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128},
                                          {1, 4, 16, 64, 1, 4, 16, 64, 1, 4, 16, 64, 1, 4, 16, 64}};
#endif
#if defined(MF_SSE2)
    __m128i bytes = _mm_loadu_si128((const __m128i *)base), bits = _mm_loadu_si128((const __m128i *)bit_of[span - 1]);
    for (int k = 0; k < 4; k++) {
        __m128i copies = _mm_cvtsi32_si128((int)planes[k]); /* each byte is repeated 4 or 8 times */
        copies = _mm_unpacklo_epi8(copies, copies);
        copies = _mm_unpacklo_epi16(copies, copies);
        if (span == 1) copies = _mm_unpacklo_epi32(copies, copies);
        copies = _mm_cmpeq_epi8(_mm_and_si128(copies, bits), bits);
        bytes = _mm_or_si128(bytes, _mm_and_si128(copies, _mm_set1_epi8((char)(1 << k))));
    }
    _mm_storeu_si128((__m128i *)to, bytes);
#elif defined(MF_NEON)
    static const uint8_t byte_of[2][16] = {{0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1},
                                           {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3}};
    uint8x16_t bytes = vld1q_u8(base), bits = vld1q_u8(bit_of[span - 1]), places = vld1q_u8(byte_of[span - 1]);
    for (int k = 0; k < 4; k++) {
        uint8x16_t copies = vqtbl1q_u8(vreinterpretq_u8_u32(vdupq_n_u32(planes[k])), places);
        bytes = vorrq_u8(bytes, vandq_u8(vtstq_u8(copies, bits), vdupq_n_u8((uint8_t)(1 << k))));
    }
    vst1q_u8(to, bytes);
#else
    for (int i = 0; i < 16; i++) {
        unsigned byte = base[i];
        for (int k = 0; k < 4; k++) byte |= (planes[k] >> span * i & 1) << k;
        to[i] = (uint8_t)byte;
    }
#endif
}
