/* An image has one palette, where each frame of a GIF may have its own table and transparent index.
 */
#ifndef PALUT_FORMATS_GIF_MERGE_H
#define PALUT_FORMATS_GIF_MERGE_H

#include "formats/gif/blocks.h"

/* Past a frame's own indices comes that of the screen that it leaves bare. */
enum { BARE_INDEX = MAX_INDEXED };

typedef struct frame_use {
    const gif_frame *frame;
    box drawn; /* within the image's frame; the rest of that is bare */
    bool used[BARE_INDEX + 1];
    uint8_t entry[BARE_INDEX + 1]; /* for merge_tables to set: where each used index went */
} frame_use;

palut_color gif_color(const gif_frame *frame, size_t index);

/* Gives the image the first frame's table as its palette, and finds an entry there for all that
 * the frames use; an index stays as it is wherever it can. False if 256 entries are too few. */
bool merge_tables(frame_use *uses, size_t count, palut_image *image);

#endif
