/* A colour for each 8-bit colour, held as runs along red. A LUT that snaps to a palette, or leaves
 * most colours alone, takes a few megabytes this way in place of 48. */
#ifndef PALUT_LUT_RUNS_H
#define PALUT_LUT_RUNS_H

#include "core/color.h"
#include "core/context.h"

enum { RUN_WORD_BITS = 32, RUN_WORDS = (RGB_MASK + 1) / RUN_WORD_BITS, MOST_RUNS = 1 << 21 };
/* The value of a run whose colours stay as they are. */
enum { RUN_UNCHANGED = RGB_MASK + 1 };

/* Colours are packed with alpha 0, and in the order of those numbers. */
typedef struct color_runs {
    struct {
        uint32_t starts; /* a bit for each colour that starts a run */
        uint32_t before; /* how many runs start in earlier words */
    } words[RUN_WORDS];
    uint32_t count;
    uint32_t values[MOST_RUNS]; /* pages that are never written take no memory */
} color_runs;

/* Adds the partners, as r, g, b, of the 256 colours from `first`. Start from zeroed memory and go
 * in order. Returns false if there are too many runs. */
bool runs_add_line(color_runs *runs, uint32_t first, const uint8_t *partners);

uint32_t runs_color(const color_runs *runs, uint32_t rgb);
/* For pixels that start with r, g, b. Returns whether any changed. */
bool runs_pixels(const color_runs *runs, uint8_t *pixels, size_t count, size_t pixel_bytes);

#endif
