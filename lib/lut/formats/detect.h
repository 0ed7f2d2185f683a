/* Which layout an image without a label is in. */
#ifndef PALUT_LUT_FORMATS_DETECT_H
#define PALUT_LUT_FORMATS_DETECT_H

#include "image/image.h"
#include "lut/layout.h"

/* Fails if no layout has the image's shape, or if two have and the content favours neither. */
palut_status detect_layout(palut_context *context, const palut_image *image,
                           palut_lut_layout *layout);

/* For an image that is said to hold several LUTs: rows, or the layout of its stacked strips. */
palut_status detect_stack(palut_context *context, const palut_image *image,
                          palut_lut_layout *layout);

/* One of `count` equal parts of the image, from 0 at the top, which shares its samples. */
palut_image part_of_stack(const palut_image *image, uint32_t count, uint32_t index);

/* Whether the image, so read, is as smooth as LUTs are and pictures are not. */
bool looks_like_lut(const palut_image *image, const lut_grid *grid);

#endif
