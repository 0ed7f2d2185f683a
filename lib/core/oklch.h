/* Oklab as lightness, chroma and hue. As in color.h, no result comes from libm but square roots. */
#ifndef PALUT_CORE_OKLCH_H
#define PALUT_CORE_OKLCH_H

#include "core/color.h"

typedef struct oklch {
    double l, c;
    double h; /* degrees: red is about 30, yellow 110, green 140 and blue 265 */
} oklch;

double oklab_chroma(oklab color);
/* The hue is from 0 to 360. */
oklch oklch_from_oklab(oklab color);
oklab oklch_to_oklab(oklch color);
/* The short way round from one hue to another, from -180 to 180. */
double hue_turn(double from, double to);

oklab oklab_mix(oklab from, oklab to, double share);
/* Channels from 0 to 1. A colour outside sRGB gives up chroma, and keeps its lightness and hue. */
void oklab_fit_rgb(oklab color, double rgb[3]);

/* 0 up to `start`, and rising evenly to 1 at `end`, which may be the lower. */
static inline double rise(double value, double start, double end) {
    const double share = (value - start) / (end - start);
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

static inline double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

#endif
