/* Cycling art from other programs. */
#ifndef PALUT_FORMATS_ART_H
#define PALUT_FORMATS_ART_H

#include "image/ranges.h"

/* What a reader finds. It need not agree with itself: real files have pixels and ranges past the
 * end of their palette. */
typedef struct cycling_art {
    palut_image *image; /* indexed; for the caller to free, even after a failure */
    palut_color palette[MAX_INDEXED];
    size_t palette_size;
    palut_range_list ranges;
} cycling_art;

bool is_iff(palut_bytes bytes);
palut_status ilbm_read(palut_context *context, palut_bytes bytes, cycling_art *art);

bool is_canvas_cycle(palut_bytes bytes);
palut_status canvas_cycle_read(palut_context *context, palut_bytes bytes, cycling_art *art);

/* Editors save all their range slots. One that would move nothing is passed over. */
static inline palut_status art_add_range(palut_context *context, palut_range_list *list,
                                         palut_range range) {
    return range.low < range.high && range.rate.numerator ? ranges_append(context, list, range)
                                                          : PALUT_OK;
}

#endif
