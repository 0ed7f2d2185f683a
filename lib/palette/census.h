/* The distinct RGBA colours of one image, numbered as they are first met. Start from {0}. */
#ifndef PALUT_PALETTE_CENSUS_H
#define PALUT_PALETTE_CENSUS_H

#include "core/color.h"
#include "core/color_set.h"
#include "image/image.h"

#include <string.h>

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

/* Of a colour that the census has. */
static inline uint32_t census_number(const census *colors, uint32_t color) {
    return color_set_slot(&colors->set, color)->number - 1;
}

/* Long runs of one colour are passed a group of pixels at a time. */
enum { GROUP_PIXELS = 16 };

/* Whether the group that starts there, of pixels of 1 or 4 bytes, is all the same as `pixel`. */
static inline bool group_repeats(const uint8_t *group, const uint8_t *pixel, size_t pixel_bytes) {
    uint32_t four = pixel[0] * 0x01010101U;
    if (pixel_bytes == sizeof four)
        memcpy(&four, pixel, sizeof four);
    uint64_t differences = 0;
#pragma GCC unroll 8
    for (size_t at = 0; at < GROUP_PIXELS * pixel_bytes; at += sizeof differences) {
        uint64_t word;
        memcpy(&word, group + at, sizeof word);
        differences |= word ^ four * UINT64_C(0x100000001);
    }
    return differences == 0;
}

typedef struct pixel_place {
    size_t frame;
    uint32_t x, y; /* on the canvas */
} pixel_place;

pixel_place place_of_pixel(const palut_image *image, size_t pixel);

#endif
