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

typedef palut_status art_reader(palut_context *context, palut_bytes bytes, cycling_art *art);

/* An image format's `read`: makes what the reader finds agree with itself, with warnings. */
palut_status art_decode(palut_context *context, art_reader *read, palut_bytes bytes,
                        palut_image **image);

/* Warns of each range that is too fast, or past a palette of so many entries. */
void art_drop_unplayable(const palut_context *context, palut_range_list *list, size_t entries);

/* True of any text with a brace near its start. */
bool opens_like_scene(palut_bytes bytes);

/* Editors save all their range slots. One that would move nothing is passed over. */
static inline palut_status art_add_range(palut_context *context, palut_range_list *list,
                                         palut_range range) {
    return range.low < range.high && range.rate.numerator ? ranges_append(context, list, range)
                                                          : PALUT_OK;
}

#endif
