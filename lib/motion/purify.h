#ifndef PALUT_MOTION_PURIFY_H
#define PALUT_MOTION_PURIFY_H

#include "core/color_set.h"
#include "motion/train.h"

/* Art with no more colours than this is taken for pixel art. */
enum { MOST_PURE_COLORS = 64 };

/* Brings a trained codebook to the art's own colours, and gives those of the slots that are not
 * fixed. If there are slots enough, each colour has one, and searches keep frame 0 exact. */
palut_status purify(trainer *work, const color_set *colors_used, stretch progress,
                    palut_color *colors);

#endif
