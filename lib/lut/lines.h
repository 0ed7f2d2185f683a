/* A LUT at full size, made a line at a time as it is written, so that it never stands whole in
 * memory. A line is the 256 colours with one green and blue. */
#ifndef PALUT_LUT_LINES_H
#define PALUT_LUT_LINES_H

#include "lut/lut.h"

typedef struct line_maker line_maker;

/* Whether there is a maker for the LUT at that depth, 8 or 16. Any other is baked node by node. */
bool lines_can_make(const palut_lut *lut, uint8_t depth);

/* Points into the LUT. The caller frees *maker, even after a failure. */
palut_status lines_new(palut_context *context, const palut_lut *lut, uint8_t depth,
                       line_maker **maker);
void lines_free(line_maker *maker);

/* Writes r, g, b for each colour, as an image's samples. Any number of threads may call it. */
void lines_paint(const line_maker *maker, uint32_t g, uint32_t b, uint8_t *line);

#endif
