#ifndef PALUT_PALETTE_RAMPS_TOUR_H
#define PALUT_PALETTE_RAMPS_TOUR_H

#include "palette/ramps/scores.h"

/* Puts all the nodes in an order of high worth; a tie goes by their numbers. Returns false when
 * out of memory. */
bool tour_find(const scores *worth, uint16_t *path);

#endif
