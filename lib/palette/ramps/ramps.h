/* Colours laid out as ramps, with or without a picture's help. scores.h says what an order is
 * worth, tour.h searches for a good one, and ramps.c cuts that into ramps and sorts them by hue. */
#ifndef PALUT_PALETTE_RAMPS_RAMPS_H
#define PALUT_PALETTE_RAMPS_RAMPS_H

#include "image/image.h"

/* How surely two entries are neighbours in a ramp: the share of their contacts that they have with
 * each other. An entry in the middle of a clean ramp gives FULL_AFFINITY to each side. */
typedef struct affinity {
    float of[MAX_INDEXED][MAX_INDEXED];
} affinity;

#define FULL_AFFINITY 0.5F

/* Orders any number of colours as ramps that each run dark to light: greys first, then by hue.
 * order[i] is the index of the colour that comes i-th. The outcome does not depend on the order of
 * `colors`, and repeats stand together. */
palut_status order_by_ramps(palut_context *context, const palut_color *colors, size_t count,
                            uint32_t *order);

/* Rearranges `entries` of `palette` so that the picture's ramps and loops are unbroken. Ties go by
 * the order that they come in. */
palut_status order_by_contact(palut_context *context, const palut_color *palette,
                              const affinity *near, uint8_t *entries, size_t count);

/* Dark to light, and different for any two different colours. */
uint64_t luma_key(palut_color color);

#endif
