#ifndef PALUT_PALETTE_QUANTIZE_H
#define PALUT_PALETTE_QUANTIZE_H

#include "palette/palette.h"
#include "palette/sort.h"

typedef struct quantize_goal {
    size_t wanted;             /* new entries, at most */
    const palut_palette *base; /* entries that are there already; may be NULL */
    palut_bits bits;
    bool tells_progress; /* not if it is a small part of a longer job */
} quantize_goal;

/* Replaces the `count` visible colours, which are more than are wanted and in order of `first`,
 * with those that serve them best beside the base, as palette/space.h judges the context's metric.
 * Each new colour has the count and the first use of those that it stands for. */
palut_status quantize(palut_context *context, quantize_goal goal, color_use *uses, size_t *count);

#endif
