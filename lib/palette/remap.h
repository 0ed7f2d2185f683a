/* New samples for an image, once it is known what each of its colours becomes. */
#ifndef PALUT_PALETTE_REMAP_H
#define PALUT_PALETTE_REMAP_H

#include "palette/census.h"
#include "palette/matcher.h"

/* What a colour of the image becomes. */
typedef struct choice {
    uint32_t entry;
    bool settled; /* an exact match or a transparent pixel, which is never dithered */
} choice;

typedef struct remapping {
    const palut_matcher *matcher;
    const palut_image *image;
    census colors;
    choice *choices;              /* by the colour's number; NULL if there is no census */
    choice by_index[MAX_INDEXED]; /* used instead if the image is indexed */
    palut_pixel_type type;        /* of the result: indexed, RGB or RGBA */
    bool keeps_alpha;             /* true colour, in which pixels keep their own alpha */
} remapping;

/* What a pixel becomes by taking the entry. A transparent one may take NO_INDEX. */
static inline palut_color remapped_color(const remapping *plan, palut_color color, uint32_t entry) {
    color = matcher_unkey(plan->matcher, color);
    palut_color result = entry == NO_INDEX ? color : plan->matcher->palette->colors[entry];
    result.a = plan->keeps_alpha ? color.a : result.a;
    return result;
}

/* Without a census, every pixel that is not in the palette is dithered, and added to `changed`. */
palut_status remap_pixels(palut_context *context, const remapping *plan, uint8_t **samples,
                          uint64_t *changed);

#endif
