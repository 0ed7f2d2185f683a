/* Whether, and which way, a picture winds through a ring of entries. */
#ifndef PALUT_ORDER_WINDING_H
#define PALUT_ORDER_WINDING_H

#include "order/adjacency.h"

/* True if, in some direction, the picture steps the same way through every link. */
bool winds_one_way(const adjacency *adjacent, const uint8_t *ring, size_t count);

/* True if rows mostly go on through each entry. Ripples and marquees do, though they step every
 * way. */
bool seldom_turns_back(const adjacency *adjacent, const uint8_t *ring, size_t count);

/* True if the picture goes round the ring, where noise would only wander among its entries. */
bool winds_all_round(const adjacency *adjacent, const uint8_t *ring, size_t count);

/* True if the loop must be turned round for cycling to move downward, or else to the right or
 * outward. */
bool winds_backward(const adjacency *adjacent, const uint8_t *loop, size_t count);

#endif
