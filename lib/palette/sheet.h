/* Finds where the swatches lie in a picture of a palette. */
#ifndef PALUT_PALETTE_SHEET_H
#define PALUT_PALETTE_SHEET_H

#include "image/image.h"

/* The picture along x or y, cut wherever some colour changes. */
typedef struct sheet_axis {
    uint32_t *edges; /* where each band starts, and then the picture's size */
    size_t bands;
    /* The swatches, as last fitted: */
    uint32_t *middles;
    size_t count;
    uint32_t size, gap;
    bool has_margins;
} sheet_axis;

typedef struct sheet {
    const palut_image *image;
    sheet_axis x, y;
    uint32_t square;  /* the side of the largest squares of one colour that tile the picture */
    bool is_detailed; /* too much so to hold swatches; it was not cut */
    palut_color border[2];
    size_t border_count;
} sheet;

/* The sheet must be freed whether or not this succeeds. */
palut_status sheet_cut(palut_context *context, const palut_image *image, sheet *found);
void sheet_free(sheet *found);

/* Each places the swatches, or returns false if the picture is not made so. */
bool sheet_fit_bordered(sheet *found);
bool sheet_fit_oblongs(sheet *found);
bool sheet_fit_squares(sheet *found, uint32_t side);

palut_color sheet_swatch(const sheet *found, size_t index); /* in reading order */

#endif
