/* Where the quantiser puts colours. Under the RGB metric, that is where matching puts them.
 *
 * Oklab suits the choice of a nearest entry, but not that of the entries themselves. Its cube root
 * puts 020202 as far from black as 7f7f7f is from 999999, though no screen shows the first step.
 * And it holds hue cheap, so that a small palette goes on shades of the commonest colour, between
 * which a dither could mix, and not on the hues that nothing can stand in for. So the quantiser
 * sees colours as on a screen whose black is a dark grey, and counts chroma half as much again. */
#ifndef PALUT_PALETTE_SPACE_H
#define PALUT_PALETTE_SPACE_H

#include "core/nearest.h"

color_point space_point(palut_metric metric, palut_color color);
/* The way back, to the nearest colour there is. */
palut_color space_color(palut_metric metric, color_point point);

/* Points that are nearer than this look alike. */
float space_least_step(palut_metric metric);

/* The length of the alpha axis. No other is longer. */
static inline float axis_length(palut_metric metric) {
    return color_to_point(metric, (palut_color){0}).axis[ALPHA_AXIS];
}

#endif
