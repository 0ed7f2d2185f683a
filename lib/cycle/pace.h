/* Where one range stands at each frame. */
#ifndef PALUT_CYCLE_PACE_H
#define PALUT_CYCLE_PACE_H

#include "image/ranges.h"

/* A range takes `steps` steps every `frames` frames. Both are below 2^48 and a frame's number is
 * below 2^16, which is why no product of them overflows. */
typedef struct pace {
    uint64_t steps, frames;
} pace;

/* How far colours have moved: `whole` entries and `part` / `unit` of another. */
typedef struct shift {
    uint32_t whole;
    uint64_t part, unit;
} shift;

pace pace_at(palut_ratio rate, palut_ratio fps);

/* The steps after which the range starts again. */
static inline uint32_t turn_steps(palut_range range) {
    return range_size(range) * (range.mode == PALUT_CYCLE_PINGPONG ? 2 : 1);
}

/* The fewest frames that hold a whole number of turns. */
uint64_t period_frames(palut_range range, pace speed);

/* The sine of `phase` / `turn` of a circle, the same on every system. */
double sine_of(uint64_t phase, uint64_t turn);

/* Towards higher indices, but for a reverse range. The range's own rate is not read. */
shift shift_at(palut_range range, pace speed, uint16_t frame);

#endif
