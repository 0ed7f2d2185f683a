/* From counts of contacts to shares, which do not depend on how much of the picture an entry
 * covers. */
#ifndef PALUT_ORDER_AFFINITY_H
#define PALUT_ORDER_AFFINITY_H

#include "order/adjacency.h"
#include "palette/ramps/ramps.h"

/* The affinities of the listed entries, and zero for all others. The list's order fixes the
 * rounding. The caller frees it; NULL when out of memory. */
affinity *affinity_new(const adjacency *adjacent, const uint8_t *entries, size_t count);

#endif
