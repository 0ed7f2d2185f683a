/* The entry of a codebook whose series is nearest to a given one. */
#ifndef PALUT_MOTION_SEARCH_H
#define PALUT_MOTION_SEARCH_H

#include "motion/codebook.h"

typedef struct series_match {
    float error; /* squared, over all frames */
    uint8_t entry;
} series_match;

/* A copy of the codebook as it stands. Any number of threads may search it. */
typedef struct series_search series_search;

palut_status series_search_new(palut_context *context, const codebook *book,
                               series_search **search);
void series_search_free(series_search *search);
series_match series_search_find(const series_search *search, const color_point *series);

/* The match of every series in the set. */
palut_status match_series(palut_context *context, const codebook *book, const series_set *set,
                          series_match *matches);

#endif
