/* A looping animation, as the distinct series of colours that its pixels go through. */
#ifndef PALUT_MOTION_FOOTAGE_H
#define PALUT_MOTION_FOOTAGE_H

#include "image/image.h"

typedef struct footage {
    size_t area;
    size_t frames; /* of equal length: one that is shown longer comes several times */
    palut_ratio fps;
    size_t count;        /* of series */
    palut_color *colors; /* series after series; what is fully transparent is all zero */
    uint32_t *pixels;    /* by series: how many have it */
    uint32_t *series_of; /* by pixel */
} footage;

/* An `fps` of {0} takes the inputs' own timing. Close the footage even after a failure. */
palut_status footage_open(palut_context *context, const palut_image *const *inputs, size_t count,
                          palut_ratio fps, footage *film);
void footage_close(footage *film);

static inline const palut_color *footage_series(const footage *film, size_t series) {
    return film->colors + series * film->frames;
}

/* The fewest frames after which a series starts again: 1 if it stands still. */
size_t footage_period(const footage *film, size_t series);

#endif
