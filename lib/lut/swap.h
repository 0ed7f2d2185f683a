/* Named colours and their partners. Start from {0}. */
#ifndef PALUT_LUT_SWAP_H
#define PALUT_LUT_SWAP_H

#include "core/buffer.h"
#include "core/color_set.h"

typedef struct color_swap {
    color_set sources; /* packed, with alpha 0 */
    buffer partners;   /* r, g, b for each source */
    /* After swap_index: what to XOR any colour with, found in two steps and without a branch. The
     * colours that differ only in the low bits of red share a page, and page 0 is all zero. */
    uint32_t *pages, *deltas;
} color_swap;

/* The source must be new. Returns false when out of memory. */
bool swap_add(color_swap *swap, uint32_t source, uint32_t partner);
uint32_t swap_partner(const color_swap *swap, size_t index);
void swap_free(color_swap *swap);

/* Call once, after the last swap_add and before any of the functions below. */
palut_status swap_index(palut_context *context, color_swap *swap);
/* The partner of a named colour; any other colour is its own. */
uint32_t swap_color(const color_swap *swap, uint32_t rgb);
/* Recolours 8-bit pixels that start with r, g, b, and returns whether any changed. */
bool swap_pixels(const color_swap *swap, uint8_t *pixels, size_t count, size_t pixel_bytes);
/* Writes r, g, b for what becomes of each of the 256 colours with that green and blue. */
void swap_paint_line(const color_swap *swap, uint32_t g, uint32_t b, uint8_t *line);

#endif
