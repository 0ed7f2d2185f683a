/* The pixels of any image as RGBA, and true-colour images from one type to another. */
#ifndef PALUT_IMAGE_PIXELS_H
#define PALUT_IMAGE_PIXELS_H

#include "image/image.h"

typedef struct wide_color {
    uint16_t r, g, b, a;
} wide_color;

/* `first` counts pixels from the start of the first frame. */
wide_color image_wide_pixel(const palut_image *image, size_t first);
/* 16-bit samples are rounded; a key is matched before that. */
void image_read_pixels(const palut_image *image, size_t first, size_t count, palut_color *colors);
/* The same without a copy, if the image holds them so; else it fills and returns `scratch`. */
const palut_color *image_view_pixels(const palut_image *image, size_t first, size_t count,
                                     palut_color *scratch);
/* All pixels in a new array, or NULL when out of memory. */
palut_color *image_all_pixels(const palut_image *image);

/* Converts to any type but indexed. What the type cannot hold is cut off: see image_narrow. */
palut_status image_convert(palut_context *context, palut_image *image, palut_pixel_type type,
                           uint8_t depth);

/* Takes an RGB or RGBA image as far back towards the type, depth and key of `original` as it can
 * go without loss. */
palut_status image_narrow(palut_context *context, palut_image *image, const palut_image *original);

#endif
