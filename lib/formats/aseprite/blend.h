/* Blend modes as Aseprite computes them: the W3C's compositing formulas, rounded its way. */
#ifndef PALUT_FORMATS_ASEPRITE_BLEND_H
#define PALUT_FORMATS_ASEPRITE_BLEND_H

#include "palut.h"

/* As the file numbers them. */
typedef enum blend_mode {
    BLEND_NORMAL,
    BLEND_MULTIPLY,
    BLEND_SCREEN,
    BLEND_OVERLAY,
    BLEND_DARKEN,
    BLEND_LIGHTEN,
    BLEND_DODGE,
    BLEND_BURN,
    BLEND_HARD_LIGHT,
    BLEND_SOFT_LIGHT,
    BLEND_DIFFERENCE,
    BLEND_EXCLUSION,
    BLEND_HUE,
    BLEND_SATURATION,
    BLEND_COLOR,
    BLEND_LUMINOSITY,
    BLEND_ADDITION,
    BLEND_SUBTRACT,
    BLEND_DIVIDE,
    BLEND_MODES
} blend_mode;

static inline bool blends_whole_colors(blend_mode mode) {
    return mode >= BLEND_HUE && mode <= BLEND_LUMINOSITY;
}

/* value * part / 255, rounded. A negative value rounds as the shifts leave it. */
static inline int32_t part_of(int32_t value, int32_t part) {
    const int32_t product = value * part + 128;
    return (product + (product >> 8)) >> 8;
}

palut_color blend_colors(blend_mode mode, palut_color below, palut_color top, uint8_t opacity);

#endif
