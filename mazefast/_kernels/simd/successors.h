/* Queueing the successors of one cell, for canonical.pxd: all eight at once with AVX2, and else one by one.
 * Both give the same entries in the same order. A place is the row and the column from the goal, 16 bits each. */
#pragma once
#include <stdlib.h>
#include "../base/portable.h"
#include "../square/tables.h"

typedef struct { uint32_t *places, *keys; int64_t size; } MfQueue;

#define MF_STRAIGHT 13860
#define MF_DIAGONAL 19601
#define MF_PLACE(row, col) ((uint32_t)(row) << 16 | (uint16_t)(col))

static inline uint32_t mf_octile(int row, int col) {
    row = abs(row), col = abs(col);
    return (uint32_t)((row > col ? row : col) * MF_STRAIGHT + (row > col ? col : row) * (MF_DIAGONAL - MF_STRAIGHT));
}

#if defined(MF_SSE2) && defined(__AVX2__)
#  include <immintrin.h>
#  define MF_EIGHT(each) _mm256_setr_epi32(each(0), each(1), each(2), each(3), each(4), each(5), each(6), each(7))
#  define MF_STEP(k) (int)MF_PLACE(MF_ROW_STEP[k], MF_COL_STEP[k])
#  define MF_STEP_KEY(k) ((k < 4 ? MF_STRAIGHT : MF_DIAGONAL) << 3 | k)

static inline __m256i mf_octiles(__m256i places) {
    __m256i one = _mm256_abs_epi16(places);
    __m256i other = _mm256_shufflehi_epi16(_mm256_shufflelo_epi16(one, 0xB1), 0xB1);
    return _mm256_madd_epi16(_mm256_blend_epi16(_mm256_max_epi16(one, other), _mm256_min_epi16(one, other), 0xAA),
                             _mm256_set1_epi32((MF_DIAGONAL - MF_STRAIGHT) << 16 | MF_STRAIGHT));
}

static inline void mf_queue_some(MfQueue *queue, __m256i places, __m256i keys, const uint8_t *listed) {
    __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)listed));
    _mm256_storeu_si256((__m256i *)(queue->places + queue->size), _mm256_permutevar8x32_epi32(places, order));
    _mm256_storeu_si256((__m256i *)(queue->keys + queue->size), _mm256_permutevar8x32_epi32(keys, order));
    queue->size += listed[8];
}
#endif

/* Add the wanted successors to `soon` if their key is under `limit`, and else to `later`. Each needs room for eight.
 * For each set of eight bits, `lists` has 16 bytes: the positions of those bits, and from byte 8 on their count. */
static inline void mf_queue_successors(uint32_t place, uint32_t key, unsigned wanted, uint32_t limit, MfQueue *soon,
                                       MfQueue *later, const uint8_t *lists) {
#if defined(MF_SSE2) && defined(__AVX2__)
    __m256i here = _mm256_set1_epi32((int)place), there = _mm256_add_epi16(here, MF_EIGHT(MF_STEP));
    __m256i keys = _mm256_add_epi32(_mm256_add_epi32(_mm256_set1_epi32((int)(key & ~7u)), MF_EIGHT(MF_STEP_KEY)),
                                    _mm256_slli_epi32(_mm256_sub_epi32(mf_octiles(there), mf_octiles(here)), 3));
    __m256i to_limit = _mm256_sub_epi32(keys, _mm256_set1_epi32((int)limit));
    unsigned are_soon = (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(to_limit)) & wanted;
    mf_queue_some(soon, there, keys, lists + 16 * are_soon);
    mf_queue_some(later, there, keys, lists + 16 * (wanted ^ are_soon));
#else
    int row = (int16_t)(place >> 16), col = (int16_t)place;
    uint32_t length = (key & ~7u) - 8 * mf_octile(row, col);
    for (int i = 0; i < lists[16 * wanted + 8]; i++) {
        int k = lists[16 * wanted + i], next_row = row + MF_ROW_STEP[k], next_col = col + MF_COL_STEP[k];
        uint32_t next = length + 8 * ((k < 4 ? MF_STRAIGHT : MF_DIAGONAL) + mf_octile(next_row, next_col)) + k;
        soon->places[soon->size] = later->places[later->size] = MF_PLACE(next_row, next_col);
        soon->keys[soon->size] = later->keys[later->size] = next;
        soon->size += next < limit, later->size += next >= limit;
    }
#endif
}
