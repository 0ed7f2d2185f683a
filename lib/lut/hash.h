/* The perfect hash of the sparse layout, as palut-formats(5) specifies it.
 *
 * One function of a colour and a key gives a column. The first key sends each colour to a bucket,
 * and that bucket's own key sends it to its column. A key is three bytes, so that a texel holds it.
 * Sums stay below 2^19, where a shader's floats divide well enough to give exact remainders. */
#ifndef PALUT_LUT_HASH_H
#define PALUT_LUT_HASH_H

#include "core/color_set.h"
#include "core/context.h"

enum { HASH_MAX_COLORS = 2048, HASH_MIN_WIDTH = 4, HASH_MAX_WIDTH = 4096 };

/* Colours and keys are packed, with alpha 0. */
typedef struct color_hash {
    uint32_t width; /* a power of two */
    uint32_t first_key;
    uint32_t keys[HASH_MAX_WIDTH]; /* by bucket */
} color_hash;

uint32_t hash_column(const color_hash *hash, uint32_t rgb);

/* Finds keys under which no two of the colours share a column, at the least width that it can. */
palut_status hash_search(palut_context *context, const color_set *colors, color_hash *hash);

#endif
