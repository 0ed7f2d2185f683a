/* Every way to change an image. Each records what it changed, from which an encoder tells what of
 * the old file is still true. Only whoever has just made an image may write its fields directly. */
#ifndef PALUT_IMAGE_EDIT_H
#define PALUT_IMAGE_EDIT_H

#include "image/image.h"

/* Whether a change shows: the one fact about it that only the caller knows. */
typedef enum image_look { SAME_LOOK, NEW_LOOK } image_look;

/* Takes over `samples`, of any type and depth. The key goes; the background stays if the new type
 * can hold it. For an indexed result call image_set_palette first: the depth rises to fit it. */
void image_replace_samples(palut_image *image, uint8_t *samples, palut_pixel_type type,
                           uint8_t depth, image_look look);

/* The samples, for the caller to change where they are. */
uint8_t *image_edit_samples(palut_image *image, image_look look);

/* Takes over `samples`: the same pixels in other places, which image_set_frames then describes. */
void image_move_samples(palut_image *image, uint8_t *samples);

/* Takes over `frames`, which say anew what the samples are. None of them is hidden. */
void image_move_frames(palut_image *image, image_frame *frames, size_t count);

/* Says that the samples are `count` whole frames of this size, played for ever. One is a still. */
palut_status image_set_frames(palut_context *context, palut_image *image, uint32_t width,
                              uint32_t height, size_t count, palut_ratio fps);

/* For work that learns only as it goes whether any sample changes. `samples` are the image's. */
typedef palut_status sample_recolorer(palut_context *context, const void *state,
                                      const palut_image *image, uint8_t *samples, bool *changed);
palut_status image_recolor_samples(palut_context *context, palut_image *image,
                                   sample_recolorer *recolor, const void *state, bool *changed);

/* Sets the palette, and deepens an indexed image if it needs more bits. The histogram, ranges and
 * background index are left for the caller to move or drop. */
void image_set_palette(palut_image *image, const palut_color *colors, size_t size, image_look look);

/* Renumbers the pixels, the background and the ends of the ranges. The palette is the caller's. */
void image_remap_indices(palut_image *image, const uint8_t index_of[MAX_INDEXED]);

/* How a file is to hold the indices of an indexed image. They will be compressed afresh. */
void image_set_storage(palut_image *image, uint8_t depth, bool interlaced);

/* Unchecked, unlike palut_image_set_ranges. */
void image_set_ranges(palut_image *image, const palut_range *ranges, size_t count);

/* Drops the background if the image's type cannot hold the colour. */
void image_set_background(palut_image *image, const uint16_t rgb[3]);
/* An index of MAX_INDEXED or more drops the background. */
void image_set_background_index(palut_image *image, size_t index);

/* Replaces all MAX_INDEXED counts, or with NULL drops them. An image without any gains none. */
void image_set_histogram(palut_image *image, const uint16_t *histogram);

/* Each becomes the other, with its record of changes. */
void image_exchange(palut_image *a, palut_image *b);

#endif
