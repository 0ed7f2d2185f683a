/* The mapping that gives every colour the partner of its nearest named one. Start from {0}. */
#ifndef PALUT_LUT_SNAP_H
#define PALUT_LUT_SNAP_H

#include "core/nearest.h"
#include "lut/swap.h"

typedef struct snapper {
    nearest *search;
    palut_metric metric;
} snapper;

/* Uses the context's metric. */
palut_status snap_fit(palut_context *context, const color_swap *swap, snapper *snap);
void snap_free(snapper *snap);

uint32_t snap_color(const snapper *snap, const color_swap *swap, uint32_t rgb);

#endif
