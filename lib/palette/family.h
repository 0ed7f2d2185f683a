/* Which colours are lighter and darker shades of one colour, the head of their family.
 *
 * A LUT sees one colour at a time, so the answer comes from the two colours alone, by the habits of
 * people who paint ramps:
 *
 *   - Lights turn towards yellow and shadows towards violet, the more the further they have to go.
 *   - A shade keeps most of the chroma that a mix of the head with black or white would have. Metal
 *     and stone are tinted, but less than that.
 *   - Greys are one family, but for those tinted opposite ways, as steel and dull brown are.
 *   - Outlines are nearly black.
 *   - Skin and wood share their hues with the lights of red and the shadows of yellow. They are
 *     duller than those, and differ from each other mainly in lightness.
 *
 * Every border is a slope, since anti-aliased art has colours all the way across it. */
#ifndef PALUT_PALETTE_FAMILY_H
#define PALUT_PALETTE_FAMILY_H

#include "core/oklch.h"

#define LIGHT_HUE 115.0
#define SHADOW_HUE 305.0

typedef struct family {
    oklch head;
    double spread; /* the width in hue, or 0 to go by the habits above */
} family;

/* 1 for a shade of the head, 0 for a stranger, and in between on the border. */
double kinship(const family *kin, oklch color);

/* The turn from a hue to SHADOW_HUE, or to LIGHT_HUE, that does not pass the other. */
double turn_to_shadow(double hue);
double turn_to_light(double hue);
/* The share of the head's chroma that is left when black or white brings it to that lightness. */
double chroma_left(double head, double lightness);
/* 0 for a grey, whose hue means nothing, and 1 for a plain colour. */
double colorfulness(oklch color);
/* Whether a colour is so nearly black that no ordinary family takes it. */
bool is_outline(oklch color);

#endif
