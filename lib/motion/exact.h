#ifndef PALUT_MOTION_EXACT_H
#define PALUT_MOTION_EXACT_H

#include "motion/footage.h"
#include "motion/painting.h"

/* Paints the footage with ranges that play every frame exactly, if `colors` entries can hold them.
 * Otherwise it leaves the painting empty. */
palut_status paint_exactly(palut_context *context, const footage *film, size_t colors,
                           painting *work);

#endif
