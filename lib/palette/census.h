/* The distinct RGBA colours of one image, numbered as they are first met. Start from {0}. */
#ifndef PALUT_PALETTE_CENSUS_H
#define PALUT_PALETTE_CENSUS_H

#include "core/color.h"
#include "core/color_set.h"
#include "image/image.h"

typedef struct pixel_use {
    uint32_t count;
    uint32_t first; /* in pixels from the start of the first frame */
} pixel_use;

typedef struct census {
    color_set set;
    pixel_use *uses; /* by the colour's number */
    size_t capacity;
} census;

/* The census must be freed whether or not these succeed. */
palut_status census_of_image(palut_context *context, const palut_image *image, census *colors);
palut_status census_of_list(palut_context *context, const palut_color *list, size_t count,
                            census *colors);
void census_free(census *colors);

static inline palut_color census_color(const census *colors, size_t number) {
    return color_unpack(colors->set.colors[number]);
}

typedef struct pixel_place {
    size_t frame;
    uint32_t x, y; /* on the canvas */
} pixel_place;

pixel_place place_of_pixel(const palut_image *image, size_t pixel);

#endif
