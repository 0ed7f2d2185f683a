/* The best that a palette can do for footage that it cannot hold exactly. */
#ifndef PALUT_MOTION_APPROXIMATE_H
#define PALUT_MOTION_APPROXIMATE_H

#include "motion/footage.h"
#include "motion/painting.h"

typedef struct approximation {
    codebook book;       /* whose fixed entries are the painting's first */
    palut_color *colors; /* by slot */
    uint8_t *entry_of;   /* by series */
    double error;        /* as in palut_fit_report */
} approximation;

/* Paints the pixels that stand still, and finds entries for the others, of which there must be
 * some. Close the result even after a failure. */
palut_status approximate(palut_context *context, const footage *film,
                         const palut_motion_options *options, bool free_rows, painting *work,
                         approximation *found);
void approximation_close(approximation *found);

#endif
