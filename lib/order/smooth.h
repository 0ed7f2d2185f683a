#ifndef PALUT_ORDER_SMOOTH_H
#define PALUT_ORDER_SMOOTH_H

#include "order/adjacency.h"

/* Rearranges `entries` so that pixels which touch have indices that differ little, which suits
 * PNG's filters. */
void smooth_order(const adjacency *adjacent, uint8_t *entries, size_t count);

#endif
