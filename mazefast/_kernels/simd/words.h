/* Four 64-bit words at a time: in one AVX2 register, two of SSE2, or portable C. All give the same bits.
 * In memory the first byte of a word is its lowest, as in the map's bitmap. */
#pragma once
#include "../base/portable.h"

#if defined(MF_SSE2) && defined(__AVX2__)
#  include <immintrin.h>
#  define MF_WORD_PARTS 1
#  define MF_WORDS_LOAD(from) _mm256_loadu_si256((const __m256i *)(from))
#  define MF_WORDS_STORE(to, a) _mm256_storeu_si256((__m256i *)(to), a)
#  define MF_WORDS_OF(word) _mm256_set1_epi64x((int64_t)(word))
#  define MF_WORDS_AND _mm256_and_si256
#  define MF_WORDS_OR _mm256_or_si256
#  define MF_WORDS_XOR _mm256_xor_si256
#  define MF_WORDS_WITHOUT(a, b) _mm256_andnot_si256(b, a)
#  define MF_WORDS_ADD _mm256_add_epi64
#  define MF_WORDS_UP _mm256_slli_epi64
#  define MF_WORDS_DOWN _mm256_srli_epi64
#  define MF_WORDS_TOPS(a) _mm256_movemask_pd(_mm256_castsi256_pd(a))
#  define MF_WORDS_ARE_ZERO(a) _mm256_testz_si256(a, a)
typedef __m256i MfWordPart;
#elif defined(MF_SSE2)
#  define MF_WORD_PARTS 2
#  define MF_WORDS_LOAD(from) _mm_loadu_si128((const __m128i *)(from))
#  define MF_WORDS_STORE(to, a) _mm_storeu_si128((__m128i *)(to), a)
#  define MF_WORDS_OF(word) _mm_set1_epi64x((int64_t)(word))
#  define MF_WORDS_AND _mm_and_si128
#  define MF_WORDS_OR _mm_or_si128
#  define MF_WORDS_XOR _mm_xor_si128
#  define MF_WORDS_WITHOUT(a, b) _mm_andnot_si128(b, a)
#  define MF_WORDS_ADD _mm_add_epi64
#  define MF_WORDS_UP _mm_slli_epi64
#  define MF_WORDS_DOWN _mm_srli_epi64
#  define MF_WORDS_TOPS(a) _mm_movemask_pd(_mm_castsi128_pd(a))
#  define MF_WORDS_ARE_ZERO(a) (_mm_movemask_epi8(_mm_cmpeq_epi8(a, _mm_setzero_si128())) == 0xFFFF)
typedef __m128i MfWordPart;
#else
#  define MF_WORD_PARTS 4
#  define MF_WORDS_LOAD mf_load_word
#  define MF_WORDS_STORE mf_store_word
#  define MF_WORDS_OF(word) (word)
#  define MF_WORDS_AND(a, b) ((a) & (b))
#  define MF_WORDS_OR(a, b) ((a) | (b))
#  define MF_WORDS_XOR(a, b) ((a) ^ (b))
#  define MF_WORDS_WITHOUT(a, b) ((a) & ~(b))
#  define MF_WORDS_ADD(a, b) ((a) + (b))
#  define MF_WORDS_UP(a, by) ((a) << (by))
#  define MF_WORDS_DOWN(a, by) ((a) >> (by))
#  define MF_WORDS_TOPS(a) ((a) >> 63)
#  define MF_WORDS_ARE_ZERO(a) (!(a))
typedef uint64_t MfWordPart;
#endif

typedef struct { MfWordPart parts[MF_WORD_PARTS]; } MfWords;

#define MF_WORDWISE(name, other, result) \
    static inline MfWords name(MfWords a, other b) { \
        for (int i = 0; i < MF_WORD_PARTS; i++) a.parts[i] = result; \
        return a; \
    }
MF_WORDWISE(mf_words_and, MfWords, MF_WORDS_AND(a.parts[i], b.parts[i]))
MF_WORDWISE(mf_words_or, MfWords, MF_WORDS_OR(a.parts[i], b.parts[i]))
MF_WORDWISE(mf_words_xor, MfWords, MF_WORDS_XOR(a.parts[i], b.parts[i]))
MF_WORDWISE(mf_words_without, MfWords, MF_WORDS_WITHOUT(a.parts[i], b.parts[i]))
MF_WORDWISE(mf_words_add, MfWords, MF_WORDS_ADD(a.parts[i], b.parts[i]))
MF_WORDWISE(mf_words_up, int, MF_WORDS_UP(a.parts[i], b))
MF_WORDWISE(mf_words_down, int, MF_WORDS_DOWN(a.parts[i], b))

static inline MfWords mf_words_of(uint64_t word) {
    MfWords words;
    for (int i = 0; i < MF_WORD_PARTS; i++) words.parts[i] = MF_WORDS_OF(word);
    return words;
}

static inline MfWords mf_words_load(const uint8_t *from) {
    MfWords words;
    for (int i = 0; i < MF_WORD_PARTS; i++) words.parts[i] = MF_WORDS_LOAD(from + i * (32 / MF_WORD_PARTS));
    return words;
}

static inline void mf_words_store(uint8_t *to, MfWords words) {
    for (int i = 0; i < MF_WORD_PARTS; i++) MF_WORDS_STORE(to + i * (32 / MF_WORD_PARTS), words.parts[i]);
}

/* Bit i of the result is the highest bit of word i. */
static inline unsigned mf_words_tops(MfWords words) {
    unsigned tops = 0;
    for (int i = 0; i < MF_WORD_PARTS; i++) tops |= (unsigned)MF_WORDS_TOPS(words.parts[i]) << i * (4 / MF_WORD_PARTS);
    return tops;
}

static inline int mf_words_are_zero(MfWords words) {
    for (int i = 1; i < MF_WORD_PARTS; i++) words.parts[0] = MF_WORDS_OR(words.parts[0], words.parts[i]);
    return MF_WORDS_ARE_ZERO(words.parts[0]);
}
