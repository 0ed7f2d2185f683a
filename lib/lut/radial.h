/* The kernel of smooth LUTs: at each of some colours, a sum over centres by their distance. All is
 * on the scale of 8-bit levels. */
#ifndef PALUT_LUT_RADIAL_H
#define PALUT_LUT_RADIAL_H

#include "core/cpu.h"

#include <stddef.h>

enum { RADIAL_COLORS = 256, RADIAL_STEP = 32, RADIAL_MAX_CENTERS = 1026, RADIAL_SUMS = 4 };

typedef struct radial_center {
    float at[3], value[3];
} radial_center;

/* With `pulls`, a colour becomes the mean of the values, weighed by the inverse fourth power of
 * distance. Without, it moves by `shift` and by each value times its distance. */
typedef struct radial_field {
    radial_center *centers; /* at most RADIAL_MAX_CENTERS */
    size_t count;
    float shift[3];
    bool pulls;
} radial_field;

/* For each colour, the weighed sum of each channel's values, and then that of the weights. */
typedef struct radial_sums {
    float of[RADIAL_SUMS][RADIAL_COLORS];
} radial_sums;

typedef struct radial_block {
    float channel[3][RADIAL_COLORS];
    size_t count; /* the rest, up to a multiple of RADIAL_STEP, must be finite and is overwritten */
    bool one_line;            /* all have the green and blue of the first, which saves work */
    const radial_sums *begun; /* if set, what other centres have added up to */
    radial_sums *unfinished;  /* if set, receives the sums, and the colours stay as they are */
} radial_block;

/* Replaces each colour with its result, from 0 to 255. */
typedef void radial_kernel(const radial_field *field, radial_block *block);
radial_kernel radial_sum_portable, radial_sum_avx2, radial_sum_neon;

#endif
