/* Finding a few points that stand for many with the least squared error. */
#ifndef PALUT_PALETTE_CLUSTER_H
#define PALUT_PALETTE_CLUSTER_H

#include "core/color.h"
#include "core/nearest.h"

typedef struct sample {
    color_point point;
    float weight;
} sample;

/* Weighted sums of points. Start from {0}. */
typedef struct moments {
    double weight, sum[POINT_AXES];
} moments;

static inline void moments_add(moments *total, const sample *one) {
    total->weight += one->weight;
    for (size_t axis = 0; axis < POINT_AXES; axis++)
        total->sum[axis] += (double)one->weight * one->point.axis[axis];
}

static inline color_point moments_mean(const moments *total) {
    color_point mean;
    for (size_t axis = 0; axis < POINT_AXES; axis++)
        mean.axis[axis] = (float)(total->sum[axis] / total->weight);
    return mean;
}

/* space.c: the way back from color_to_point, to the nearest colour there is. */
palut_color point_to_color(palut_metric metric, color_point point);

/* Of the three axes of colour. */
static inline float point_dot(color_point a, color_point b) {
    return a.axis[0] * b.axis[0] + a.axis[1] * b.axis[1] + a.axis[2] * b.axis[2];
}

/* split.c: cuts the samples, which it rearranges, into at most `*count` boxes. Gives each box as
 * its mean and weight, and sets `*count` to how many there are. A cut whose halves are less than
 * `least_step` apart is made only when no other is left. */
palut_status split_samples(palut_context *context, sample *samples, size_t sample_count,
                           float least_step, sample *boxes, size_t *count);

/* lean.c: moves all centres but the first `fixed` outwards, to where a dither serves better. */
palut_status lean_centers(palut_context *context, const sample *samples, size_t sample_count,
                          color_point *centers, size_t count, size_t fixed);

/* kmeans.c */

/* Sets owners[i] to the index of the centre that is nearest to samples[i]. */
palut_status assign_samples(palut_context *context, const sample *samples, size_t sample_count,
                            const color_point *centers, size_t count, uint32_t *owners);
/* Moves all centres but the first `fixed` to where they serve the samples better. */
palut_status refine_centers(palut_context *context, const sample *samples, size_t sample_count,
                            color_point *centers, size_t count, size_t fixed);

#endif
