/* The thresholds of an ordered dither, as a tile that is fixed to the canvas. */
#ifndef PALUT_PALETTE_PATTERN_H
#define PALUT_PALETTE_PATTERN_H

#include "core/context.h"

enum { PATTERN_SIDE = 64, WHOLE_SHARE = 255 };

/* Of any area, a fraction n / WHOLE_SHARE has a threshold below n. */
typedef struct pattern {
    uint8_t rows[PATTERN_SIDE][PATTERN_SIDE];
} pattern;

void pattern_make(palut_dither dither, pattern *made);

#endif
