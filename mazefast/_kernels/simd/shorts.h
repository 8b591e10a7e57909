/* Sixteen 16-bit distances at a time: in one AVX2 register, two of SSE2 or NEON, or portable C. */
#pragma once
#include "lanes.h"

#if defined(MF_SSE2) && defined(__AVX2__)
#  define MF_ONE_MORE(a) _mm256_adds_epi16(a, _mm256_set1_epi16(1))
#  define MF_LEAST _mm256_min_epi16
#  define MF_WITH_CHANGES(seen, a, b) _mm256_or_si256(seen, _mm256_xor_si256(a, b))
#  define MF_HAS_BITS(a) (!_mm256_testz_si256(a, a))
#  define MF_GREATEST _mm256_max_epi16
#  define MF_ALL _mm256_set1_epi16
#  define MF_PLUS _mm256_add_epi16
#  define MF_SECOND_BIT(a) _mm256_srli_epi16(_mm256_slli_epi16(a, 14), 15)
typedef __m256i MfShortPart;
#elif defined(MF_SSE2)
#  define MF_ONE_MORE(a) _mm_adds_epi16(a, _mm_set1_epi16(1))
#  define MF_LEAST _mm_min_epi16
#  define MF_WITH_CHANGES(seen, a, b) _mm_or_si128(seen, _mm_xor_si128(a, b))
#  define MF_HAS_BITS(a) (_mm_movemask_epi8(_mm_cmpeq_epi8(a, _mm_setzero_si128())) != 0xFFFF)
#  define MF_GREATEST _mm_max_epi16
#  define MF_ALL _mm_set1_epi16
#  define MF_PLUS _mm_add_epi16
#  define MF_SECOND_BIT(a) _mm_srli_epi16(_mm_slli_epi16(a, 14), 15)
typedef __m128i MfShortPart;
#elif defined(MF_NEON)
#  define MF_ONE_MORE(a) vqaddq_s16(a, vdupq_n_s16(1))
#  define MF_LEAST vminq_s16
#  define MF_WITH_CHANGES(seen, a, b) vorrq_s16(seen, veorq_s16(a, b))
#  define MF_HAS_BITS(a) (vmaxvq_u16(vreinterpretq_u16_s16(a)) != 0)
#  define MF_GREATEST vmaxq_s16
#  define MF_ALL vdupq_n_s16
#  define MF_PLUS vaddq_s16
#  define MF_SECOND_BIT(a) vandq_s16(vshrq_n_s16(a, 1), vdupq_n_s16(1))
typedef int16x8_t MfShortPart;
#else
#  define MF_ONE_MORE(a) ((a) + 1)
#  define MF_LEAST(a, b) (int16_t)((a) < (b) ? (a) : (b))
#  define MF_WITH_CHANGES(seen, a, b) (int16_t)((seen) | ((a) ^ (b)))
#  define MF_HAS_BITS(a) ((a) != 0)
#  define MF_GREATEST(a, b) ((a) > (b) ? (a) : (b))
#  define MF_ALL(a) (a)
#  define MF_PLUS(a, b) (int16_t)(uint16_t)((a) + (b))
#  define MF_SECOND_BIT(a) ((a) >> 1 & 1)
typedef int16_t MfShortPart;
#endif

#define MF_SHORT_PARTS (int)(32 / sizeof(MfShortPart))
typedef struct { MfShortPart parts[32 / sizeof(MfShortPart)]; } MfShorts; /* in memory, it lies on a multiple of 32 */

/* Return the lesser of a distance and one step more than its neighbor's. */
static inline MfShorts mf_relaxed(MfShorts own, MfShorts neighbor) {
    for (int i = 0; i < MF_SHORT_PARTS; i++) own.parts[i] = MF_LEAST(own.parts[i], MF_ONE_MORE(neighbor.parts[i]));
    return own;
}

/* Relax a row of distances from the row beside it. Returns whether any gained. */
static inline int mf_relax_row(MfShorts *own, const MfShorts *neighbors, int64_t count) {
    MfShortPart seen = {0};
    for (int64_t cell = 0; cell < count; cell++) {
        MfShorts before = own[cell], after = mf_relaxed(before, neighbors[cell]);
        for (int i = 0; i < MF_SHORT_PARTS; i++) seen = MF_WITH_CHANGES(seen, before.parts[i], after.parts[i]);
        own[cell] = after;
    }
    return MF_HAS_BITS(seen);
}

/* Write to `bits` the second bits of sixteen cells' distances, for each lane. The distances become `blank`.
 * `greatest` is raised to each distance plus one; the greatest short wraps around, and so counts as the least. */
static inline void mf_take_second_bits(MfShorts *cells, int16_t blank, uint16_t *bits, int16_t *greatest) {
    for (int i = 0; i < MF_SHORT_PARTS; i++) {
        MfShortPart taken = MF_ALL(0), most;
        memcpy(&most, (char *)greatest + i * sizeof most, sizeof most);
        for (int cell = 15; cell >= 0; cell--) {
            MfShortPart distance = cells[cell].parts[i];
            taken = MF_PLUS(MF_PLUS(taken, taken), MF_SECOND_BIT(distance));
            most = MF_GREATEST(most, MF_PLUS(distance, MF_ALL(1)));
            cells[cell].parts[i] = MF_ALL(blank);
        }
        memcpy((char *)bits + i * sizeof most, &taken, sizeof most);
        memcpy((char *)greatest + i * sizeof most, &most, sizeof most);
    }
}
