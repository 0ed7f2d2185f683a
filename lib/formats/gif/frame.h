/* Writing one frame of a GIF, in the fewest bytes of a few ways to say the same. */
#ifndef PALUT_FORMATS_GIF_FRAME_H
#define PALUT_FORMATS_GIF_FRAME_H

#include "formats/color_table.h"
#include "formats/gif/blocks.h"

/* Pixels are the keys of color_table.h, for the whole screen. */
typedef struct frame_change {
    const uint32_t *before, *after;
    size_t stride;
    box area;      /* holds all that differs, and no pixel that turns clear */
    size_t number; /* among the frames */
    uint16_t delay;
    frame_disposal disposal;
    bool interlaced;
    bool has_alpha; /* some frame may be clear in part */
} frame_change;

/* Uses the global table, which may be empty, if that has every colour. */
palut_status gif_put_frame(palut_context *context, const frame_change *change,
                           const color_table *global, buffer *out);
/* Black fills it up to a power of two. */
void gif_put_table(buffer *out, const color_table *table);

#endif
