/* How much it is worth to lay entries side by side. An order is worth the sum of link_score over
 * its neighbouring pairs and line_score over its neighbouring triples. No score is negative, so a
 * link of zero is a free break between two ramps. */
#ifndef PALUT_PALETTE_RAMPS_SCORES_H
#define PALUT_PALETTE_RAMPS_SCORES_H

#include "palette/ramps/ramps.h"

enum { MAX_SCORED = 1024, SCORE_UNIT = 1000 };

typedef struct scores {
    /* Nodes are numbered from 0. Node `count` is one more, which links to nothing. */
    size_t count;
    palut_color colors[MAX_SCORED];
    float color_weight[MAX_SCORED]; /* 1 where the picture says nothing, less as it says more */
    int16_t links[];
} scores;

/* Node i is colors[i], and entries[i] in `near`. Both `near` and `entries` are NULL when there is
 * no picture. The caller frees it; NULL when out of memory. */
scores *scores_new(const palut_color *colors, size_t count, const affinity *near,
                   const uint8_t *entries);

static inline int32_t link_score(const scores *worth, size_t a, size_t b) {
    return worth->links[a * (worth->count + 1) + b];
}

/* The reward for b lying half-way from a to c: a ramp keeps its direction and its pace. */
int32_t line_score(const scores *worth, size_t a, size_t b, size_t c);

#endif
