/* K-means on series, in which a centre is a whole ring and a series takes a ring and a phase. */
#ifndef PALUT_MOTION_TRAIN_H
#define PALUT_MOTION_TRAIN_H

#include "core/color.h"
#include "motion/search.h"
#include "palette/cluster.h"

/* The part of a call's progress that some work stands for. */
typedef struct stretch {
    double start, length;
} stretch;

/* Part `index` of `count` equal ones. */
static inline stretch stretch_part(stretch whole, size_t index, size_t count) {
    const double length = whole.length / (double)count;
    return (stretch){whole.start + length * (double)index, length};
}

typedef struct trainer {
    palut_context *context;
    const series_set *set;
    codebook *book;
    series_match *matches; /* by series */
    moments *totals;       /* by slot, of the colours that it is to stand for */
    double error;          /* of the last matches, weighted */
    uint64_t seed;
} trainer;

/* Close it even after a failure. */
palut_status trainer_open(palut_context *context, const series_set *set, codebook *book,
                          trainer *work);
void trainer_close(trainer *work);

/* Fills every slot that is not fixed, from nothing. More rounds give less error. */
palut_status train(trainer *work, size_t rounds, stretch progress);

/* One round's two halves: series choose entries, which sets `matches`, `totals` and `error`; and
 * slots move to the mean of their totals. */
palut_status trainer_match(trainer *work);
void trainer_move(trainer *work);

#endif
