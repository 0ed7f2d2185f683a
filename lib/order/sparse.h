/* Lamps and flames cover so few pixels that their contacts are nearly all with the wall behind
 * them, and lamps need not touch at all. Such entries are related by being near to each other. */
#ifndef PALUT_ORDER_SPARSE_H
#define PALUT_ORDER_SPARSE_H

#include "order/adjacency.h"

/* Each pixel of a rare entry votes for the two nearest entries that are about as rare, the more
 * strongly the nearer they are. `pixels` is by entry, and votes[a][b] gains those of a for b. */
void sparse_count_votes(const palut_image *image, const uint32_t *pixels, contact_table votes);

#endif
