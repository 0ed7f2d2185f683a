#ifndef PALUT_PALETTE_RAMPS_TOUR_H
#define PALUT_PALETTE_RAMPS_TOUR_H

#include "palette/ramps/scores.h"

typedef enum tour_pace { TOUR_THOROUGH, TOUR_HASTY } tour_pace;

/* Puts all the nodes in an order of high worth; a tie goes by their numbers. Returns false when
 * out of memory. */
bool tour_find(const scores *worth, tour_pace pace, uint16_t *path);

#endif
