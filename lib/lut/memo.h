/* A costly rule over 8-bit pixels. Art has few colours, so each is worked out about once. */
#ifndef PALUT_LUT_MEMO_H
#define PALUT_LUT_MEMO_H

#include "lut/lut.h"

/* Lets the LUT remember colours from one call to the next, as the files of one game share theirs.
 */
palut_status memo_share(palut_context *context, palut_lut *lut);

/* Recolours pixels that start with r, g, b, and returns whether any changed. Does not allocate. */
bool memo_pixels(const palut_lut *lut, double strength, uint8_t *pixels, size_t count,
                 size_t pixel_bytes);

#endif
