/* A frame's compressed pixels. This is all that palut asks of giflib, which a build may lack. */
#ifndef PALUT_FORMATS_GIF_LZW_H
#define PALUT_FORMATS_GIF_LZW_H

#include "formats/gif/blocks.h"

/* Fails, saying why, in a build without giflib. */
palut_status require_giflib(palut_context *context);

/* Gives an index for each pixel of the frame's area, top row first. */
palut_status lzw_decode(palut_context *context, const gif_frame *frame, uint8_t *indices);
/* Appends the code size and the sub-blocks of the area's indices, each of which fits in `bits`. */
palut_status lzw_encode(palut_context *context, uint8_t *indices, box area, bool interlaced,
                        uint8_t bits, buffer *out);

#endif
