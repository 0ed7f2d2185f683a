/* Frames that are drawn over one another, made into frames that hold all that they show. */
#ifndef PALUT_IMAGE_FLATTEN_H
#define PALUT_IMAGE_FLATTEN_H

#include "image/image.h"

/* The first transparent entry. Failing that, the palette's size, which may be MAX_INDEXED. */
size_t image_clear_entry(const palut_image *image);
/* Unless it has one; the palette must not be full. */
void image_add_clear_entry(palut_image *image);

/* The next two keep the indices if they can, and otherwise give RGBA, with a warning. */

/* Makes the samples `count` whole frames as they are shown, for image_set_frames to describe. */
palut_status image_play_frames(palut_context *context, palut_image *image, size_t first,
                               size_t count);
/* Leaves no frame that blends or is disposed of: each replaces a box that covers all it changes. */
palut_status image_flatten_frames(palut_context *context, palut_image *image);
/* False if image_flatten_frames would have nothing to do. */
bool image_is_layered(const palut_image *image);

#endif
