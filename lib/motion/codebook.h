/* The heart of lib/motion. Each pixel wants a series of colours, one for each frame, and each
 * palette entry shows one. A codebook is the entries that a set of series may choose from:
 *
 *   flow.c, fit.c   say which series there are (from drift.c and footage.c) and share the palette
 *   train.c         finds the colours that serve the series best, by k-means
 *   purify.c        keeps pixel art to its own colours
 *   search.c        finds the entry for a series */
#ifndef PALUT_MOTION_CODEBOOK_H
#define PALUT_MOTION_CODEBOOK_H

#include "core/nearest.h"
#include "image/image.h"

enum { DEFAULT_STEPS = 8, MAX_STEPS = 128 };

typedef struct series_set {
    size_t frames, count;
    color_point *points; /* series after series */
    float *weights;
} series_set;

/* Still entries come first, then the groups. A group is a ring, whose `steps` colours turn once in
 * the loop and so make as many entries, or a free row, which is one entry with a colour for each
 * frame. Slots hold the colours: one for each still entry, then `steps` for each group. */
typedef struct codebook {
    size_t frames;
    size_t stills, fixed; /* the first `fixed` of the stills are given, and never change */
    size_t groups, steps;
    bool free_rows;
    float first_weight; /* of frame 0 against each other frame; at least 1 */
    color_point *slots;
} codebook;

static inline size_t codebook_entries(const codebook *book) {
    return book->stills + book->groups * (book->free_rows ? 1 : book->steps);
}

static inline size_t codebook_slots(const codebook *book) {
    return book->stills + book->groups * book->steps;
}

/* The slot that an entry shows at a frame. */
static inline size_t slot_at(const codebook *book, size_t entry, size_t frame) {
    if (entry < book->stills)
        return entry;
    const size_t place = entry - book->stills;
    if (book->free_rows)
        return book->stills + place * book->steps + frame;
    const size_t phase = place % book->steps;
    const size_t shift = frame * book->steps / book->frames;
    return entry - phase + (phase >= shift ? phase - shift : phase + book->steps - shift);
}

/* Both allocate what the sizes in the struct call for. Close them even after a failure. */
palut_status series_open(palut_context *context, series_set *set);
palut_status codebook_open(palut_context *context, codebook *book);
void series_close(series_set *set);
void codebook_close(codebook *book);

/* All that is fully transparent is one colour. */
static inline palut_color as_seen(palut_color color) {
    return color.a ? color : (palut_color){0};
}

/* Where a colour stands. Full transparency has none, so it is put at mid-grey, far from none. */
color_point slot_point(palut_metric metric, palut_color color);
/* Rounds the slots to colours, which it also gives. With `solid`, none is partly transparent. */
void codebook_round(codebook *book, palut_metric metric, bool solid, palut_color *colors);

#endif
