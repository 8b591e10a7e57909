/* Constant tables. A .pxd file cannot hold them, and here the C compiler can see their values. */
#pragma once
#include <stdint.h>

static const int32_t MF_ROW_STEP[8] = {0, -1, 0, 1, -1, -1, 1, 1};
static const int32_t MF_COL_STEP[8] = {-1, 0, 1, 0, -1, 1, 1, -1};

/* These stand in for shifts by a variable count, which take three operations each on many x86 processors. */
static const uint64_t MF_BESIDE[8] = {5, 5 << 1, 5 << 2, 5 << 3, 5 << 4, 5 << 5, 5 << 6, 5 << 7};
static const uint64_t MF_IN_LINE[8] = {2, 2 << 1, 2 << 2, 2 << 3, 2 << 4, 2 << 5, 2 << 6, 2 << 7};

/* All that the low five bits of an entry decide: its mark, and which half of a byte its cell has. */
typedef struct {
    uint8_t half, mark;
    uint16_t not_backward;
} MfMarkMasks;

#define MF_WAY_BACK(mark) (((mark) / 2) & 3) /* for a mark of 4 + 2 * direction + side, that is direction ^ 2 */
#define MF_MASKS(shift, mark) {15 << (shift), (mark) << (shift), (mark) < 4 ? 15 : 15 ^ (1 << MF_WAY_BACK(mark))}
#define MF_FOUR_MASKS(shift, mark) \
    MF_MASKS(shift, mark), MF_MASKS(shift, mark + 1), MF_MASKS(shift, mark + 2), MF_MASKS(shift, mark + 3)
static const MfMarkMasks MF_MARK_MASKS[32] = {
    MF_FOUR_MASKS(0, 0), MF_FOUR_MASKS(0, 4), MF_FOUR_MASKS(0, 8), MF_FOUR_MASKS(0, 12),
    MF_FOUR_MASKS(4, 0), MF_FOUR_MASKS(4, 4), MF_FOUR_MASKS(4, 8), MF_FOUR_MASKS(4, 12),
};

#define MF_FOUR_BITS(first) 1u << (first), 2u << (first), 4u << (first), 8u << (first)
static const uint32_t MF_COLUMN_BITS[32] = {MF_FOUR_BITS(0), MF_FOUR_BITS(4), MF_FOUR_BITS(8), MF_FOUR_BITS(12),
                                            MF_FOUR_BITS(16), MF_FOUR_BITS(20), MF_FOUR_BITS(24), MF_FOUR_BITS(28)};
#define MF_EIGHT_ROWS 0, ~0u, 0, ~0u, 0, ~0u, 0, ~0u
static const uint32_t MF_ODD_ROWS[32] = {MF_EIGHT_ROWS, MF_EIGHT_ROWS, MF_EIGHT_ROWS, MF_EIGHT_ROWS};
