/* Something to see move, on water of one flat colour. */
#ifndef PALUT_MOTION_RIPPLES_H
#define PALUT_MOTION_RIPPLES_H

#include "core/color_set.h"
#include "motion/drift.h"

/* Paints short streaks along the flow into the scene, wherever nothing else would pass. They take
 * one of the region's `colors` if any is a little lighter than the water. */
void paint_ripples(const drift *flow, const color_set *colors, palut_metric metric);

#endif
