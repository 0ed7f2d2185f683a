#ifndef PALUT_IMAGE_RANGES_H
#define PALUT_IMAGE_RANGES_H

#include "image/image.h"

enum {
    DEFAULT_RATE = 8,
    MAX_RATE = 10000,          /* steps, or frames, a second */
    MAX_FPS_TERM = UINT16_MAX, /* an APNG frame's delay is a fraction of two such numbers */
};

static inline uint32_t range_size(palut_range range) {
    return range.high - range.low + 1U;
}

palut_status ranges_append(palut_context *context, palut_range_list *list, palut_range range);

/* Fails unless the image is indexed and each range is one that can be played on it. */
palut_status ranges_check(palut_context *context, const palut_image *image,
                          const palut_range *ranges, size_t count);

/* Fails unless the image is indexed and has one frame. */
palut_status require_indexed_still(palut_context *context, const palut_image *image);

#endif
