/* Four doubles at a time: in one AVX2 register, two of SSE2 or NEON, or portable C. All give the same bits.
 * The least or greatest of a NaN and a number, in that order, is the number. */
#pragma once
#include <math.h>
#include "../base/portable.h"

#if defined(MF_SSE2) && defined(__AVX2__)
#  include <immintrin.h>
#  define MF_INSTRUCTIONS "avx2"
#  define MF_PARTS 1
#  define MF_LOAD _mm256_loadu_pd
#  define MF_STORE _mm256_storeu_pd
#  define MF_ADD _mm256_add_pd
#  define MF_SUB _mm256_sub_pd
#  define MF_MUL _mm256_mul_pd
#  define MF_SQRT _mm256_sqrt_pd
#  define MF_MIN _mm256_min_pd
#  define MF_MAX _mm256_max_pd
#  define MF_OR _mm256_or_pd
#  define MF_ULPS(a, b) _mm256_castsi256_pd(_mm256_sub_epi64(_mm256_castpd_si256(a), _mm256_castpd_si256(b)))
#  define MF_FOUR(a, b, c, d) {{_mm256_setr_pd(a, b, c, d)}}
typedef __m256d MfPart;
#elif defined(MF_SSE2)
#  define MF_INSTRUCTIONS "sse2"
#  define MF_PARTS 2
#  define MF_LOAD _mm_loadu_pd
#  define MF_STORE _mm_storeu_pd
#  define MF_ADD _mm_add_pd
#  define MF_SUB _mm_sub_pd
#  define MF_MUL _mm_mul_pd
#  define MF_SQRT _mm_sqrt_pd
#  define MF_MIN _mm_min_pd
#  define MF_MAX _mm_max_pd
#  define MF_OR _mm_or_pd
#  define MF_ULPS(a, b) _mm_castsi128_pd(_mm_sub_epi64(_mm_castpd_si128(a), _mm_castpd_si128(b)))
#  define MF_FOUR(a, b, c, d) {{_mm_setr_pd(a, b), _mm_setr_pd(c, d)}}
typedef __m128d MfPart;
#elif defined(MF_NEON)
#  define MF_INSTRUCTIONS "neon"
#  define MF_PARTS 2
#  define MF_LOAD vld1q_f64
#  define MF_STORE vst1q_f64
#  define MF_ADD vaddq_f64
#  define MF_SUB vsubq_f64
#  define MF_MUL vmulq_f64
#  define MF_SQRT vsqrtq_f64
#  define MF_MIN(a, b) vbslq_f64(vcltq_f64(a, b), a, b)
#  define MF_MAX(a, b) vbslq_f64(vcgtq_f64(a, b), a, b)
#  define MF_OR(a, b) vreinterpretq_f64_u64(vorrq_u64(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b)))
#  define MF_ULPS(a, b) vreinterpretq_f64_u64(vsubq_u64(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b)))
#  define MF_FOUR(a, b, c, d) {{vsetq_lane_f64(b, vdupq_n_f64(a), 1), vsetq_lane_f64(d, vdupq_n_f64(c), 1)}}
typedef float64x2_t MfPart;
#else
#  define MF_INSTRUCTIONS "plain"
#  define MF_PARTS 4
#  define MF_LOAD(from) (*(from))
#  define MF_STORE(to, a) (*(to) = (a))
#  define MF_ADD(a, b) ((a) + (b))
#  define MF_SUB(a, b) ((a) - (b))
#  define MF_MUL(a, b) ((a) * (b))
#  define MF_SQRT sqrt
#  define MF_MIN(a, b) ((a) < (b) ? (a) : (b))
#  define MF_MAX(a, b) ((a) > (b) ? (a) : (b))
#  define MF_OR(a, b) ((MfBits){.bits = (MfBits){a}.bits | (MfBits){b}.bits}.number)
#  define MF_ULPS(a, b) ((MfBits){.bits = (MfBits){a}.bits - (MfBits){b}.bits}.number)
#  define MF_FOUR(a, b, c, d) {{a, b, c, d}}
typedef double MfPart;
typedef union { double number; uint64_t bits; } MfBits;
#endif

typedef struct { MfPart parts[MF_PARTS]; } MfLanes;

#define MF_LANEWISE(name, operation) \
    static inline MfLanes name(MfLanes a, MfLanes b) { \
        for (int i = 0; i < MF_PARTS; i++) a.parts[i] = operation(a.parts[i], b.parts[i]); \
        return a; \
    }
MF_LANEWISE(mf_plus, MF_ADD)
MF_LANEWISE(mf_minus, MF_SUB)
MF_LANEWISE(mf_times, MF_MUL)
MF_LANEWISE(mf_lesser, MF_MIN)
MF_LANEWISE(mf_greater, MF_MAX)
MF_LANEWISE(mf_either, MF_OR)
MF_LANEWISE(mf_ulps_above, MF_ULPS)

static inline MfLanes mf_root(MfLanes lanes) {
    for (int i = 0; i < MF_PARTS; i++) lanes.parts[i] = MF_SQRT(lanes.parts[i]);
    return lanes;
}

static inline MfLanes mf_lanes_of(double a, double b, double c, double d) {
    MfLanes lanes = MF_FOUR(a, b, c, d);
    return lanes;
}

static inline MfLanes mf_load(const double *from) {
    MfLanes lanes;
    for (int i = 0; i < MF_PARTS; i++) lanes.parts[i] = MF_LOAD(from + i * (4 / MF_PARTS));
    return lanes;
}

static inline void mf_store(double *to, MfLanes lanes) {
    for (int i = 0; i < MF_PARTS; i++) MF_STORE(to + i * (4 / MF_PARTS), lanes.parts[i]);
}

/* For each set of four bits: minus infinity in the lanes whose bit is set, and infinity in the others. */
#define MF_GATE(bit) ((bit) ? -(double)INFINITY : (double)INFINITY)
#define MF_GATES_1(n) MF_GATE((n) & 1), MF_GATE((n) & 2), MF_GATE((n) & 4), MF_GATE((n) & 8)
#define MF_GATES_4(n) MF_GATES_1(n), MF_GATES_1(n + 1), MF_GATES_1(n + 2), MF_GATES_1(n + 3)
static const double MF_GATES[64] = {MF_GATES_4(0), MF_GATES_4(4), MF_GATES_4(8), MF_GATES_4(12)};

/* Load four numbers of another type; reverse four lanes; and transpose four rows of four, `pitch` doubles apart. */
#if defined(MF_SSE2) && defined(__AVX2__)
#  define MF_WIDENING(name, type, part) \
    static inline MfLanes name(const type *four) { \
        int32_t word; \
        memcpy(&word, four, 4); \
        __m128i bits = sizeof(type) == 1 ? _mm_cvtsi32_si128(word) : sizeof(type) == 2 \
            ? _mm_loadl_epi64((const __m128i *)four) : _mm_loadu_si128((const __m128i *)four); \
        MfLanes lanes = {{part}}; \
        return lanes; \
    }

static inline MfLanes mf_reversed(MfLanes lanes) {
    lanes.parts[0] = _mm256_permute4x64_pd(lanes.parts[0], 0x1B);
    return lanes;
}

static inline void mf_transpose(double *to, int64_t to_pitch, const double *from, int64_t pitch) {
#  define MF_PAIRS(at) _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(at)), _mm_loadu_pd(at + 2 * pitch), 1)
    for (int i = 0; i < 4; i += 2) {
        __m256d even = MF_PAIRS(from + i), odd = MF_PAIRS(from + pitch + i);
        _mm256_storeu_pd(to + i * to_pitch, _mm256_unpacklo_pd(even, odd));
        _mm256_storeu_pd(to + (i + 1) * to_pitch, _mm256_unpackhi_pd(even, odd));
    }
}
#else
#  define MF_WIDENING(name, type, part) \
    static inline MfLanes name(const type *four) { return mf_lanes_of(four[0], four[1], four[2], four[3]); }

static inline MfLanes mf_reversed(MfLanes lanes) {
    double four[4];
    mf_store(four, lanes);
    return mf_lanes_of(four[3], four[2], four[1], four[0]);
}

static inline void mf_transpose(double *to, int64_t to_pitch, const double *from, int64_t pitch) {
    for (int i = 0; i < 4; i++)
        mf_store(to + i * to_pitch, mf_lanes_of(from[i], from[pitch + i], from[2 * pitch + i], from[3 * pitch + i]));
}
#endif
MF_WIDENING(mf_load_uint8, uint8_t, _mm256_cvtepi32_pd(_mm_cvtepu8_epi32(bits)))
MF_WIDENING(mf_load_uint16, uint16_t, _mm256_cvtepi32_pd(_mm_cvtepu16_epi32(bits)))
MF_WIDENING(mf_load_int32, int32_t, _mm256_cvtepi32_pd(bits))
MF_WIDENING(mf_load_float, float, _mm256_cvtps_pd(_mm_castsi128_ps(bits)))
