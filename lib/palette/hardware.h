#ifndef PALUT_PALETTE_HARDWARE_H
#define PALUT_PALETTE_HARDWARE_H

#include "palette/cluster.h"
#include "palette/palette.h"
#include "palette/sort.h"

/* The colours that a palette is to serve, each also as a point of palette/space.h. */
typedef struct served_colors {
    const color_use *uses;
    const sample *samples;
    size_t count;
} served_colors;

/* Moves the `count` entries onto colours that the hardware has, all different from each other and
 * from the base, and fills them up to `wanted`. Each gets the count and first use that it then has.
 */
palut_status fit_to_hardware(palut_context *context, const palut_palette *base, palut_bits bits,
                             served_colors served, color_use *entries, size_t wanted,
                             size_t *count);

#endif
