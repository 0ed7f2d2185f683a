/* The series of colours that pass a pixel as its region flows. */
#ifndef PALUT_MOTION_DRIFT_H
#define PALUT_MOTION_DRIFT_H

#include "motion/codebook.h"
#include "motion/scene.h"

typedef struct drift {
    const scene *place;
    uint8_t number; /* of the flow */
    palut_motion motion;
    bool wraps;
    size_t steps;
} drift;

/* Fills in the scene's grounds for the flow's pixels, which drift_series needs. */
palut_status drift_prepare(palut_context *context, const drift *flow);

/* Frame 0 is the pixel's own colour. */
void drift_series(const drift *flow, size_t pixel, color_point *series);
/* Whether any other colour comes its way. */
bool drift_moves(const drift *flow, size_t pixel);
/* The pixel one step downstream, or upstream; the pixel itself if there is none. */
size_t drift_neighbor(const drift *flow, size_t pixel, bool downstream);

#endif
