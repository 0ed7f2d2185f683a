/* A mask is a still picture of the image's size, which covers the pixels under its light, opaque
 * part. */
#ifndef PALUT_ORDER_MASK_H
#define PALUT_ORDER_MASK_H

#include "order/entries.h"

bool mask_covers(palut_color color);
bool mask_is_empty(const palut_image *mask);

/* Gives the pixels under the mask entries of their own. */
palut_status entries_split_by_mask(palut_context *context, palut_image *image,
                                   const palut_image *mask, entry_table *table,
                                   palut_reorder_report *report);

#endif
