/* One flow of a picture, from its pixels to its entries. */
#ifndef PALUT_MOTION_STREAM_H
#define PALUT_MOTION_STREAM_H

#include "motion/drift.h"
#include "motion/painting.h"
#include "motion/train.h"

typedef struct stream {
    drift flow;
    palut_ratio rate;
    color_set colors; /* the region's, but no more once there are too many for pixel art */
    uint32_t *pixels; /* those that move */
    size_t count;
} stream;

/* Marks in the scene the pixels that move: in pixel art, not those amid one flat colour. Close the
 * stream even after a failure. */
palut_status stream_open(palut_context *context, const scene *place, const palut_flow *flow,
                         uint8_t number, size_t steps, stream *water);
void stream_close(stream *water);

bool is_pixel_art(const stream *water);

/* Paints those pixels with at most `budget` new entries, and with the first `stills` old ones. */
palut_status stream_paint(palut_context *context, const stream *water, size_t stills, size_t budget,
                          stretch progress, painting *work);

#endif
