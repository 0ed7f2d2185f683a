/* Which entry of a palette a colour takes. */
#ifndef PALUT_PALETTE_MATCHER_H
#define PALUT_PALETTE_MATCHER_H

#include "core/color.h"
#include "core/color_set.h"
#include "core/nearest.h"
#include "palette/palette.h"

/* Searches among some of the entries; NULL if there are none. */
typedef struct entry_search {
    nearest *by_metric;
    nearest *by_mixing; /* only if there is a dither */
    uint32_t *entries;
    size_t count;
} entry_search;

struct palut_matcher {
    palut_match_options options; /* with its defaults filled in, and without `reserved` */
    palut_metric metric;
    palut_palette *palette; /* as it is to be written */
    bool *reserved;         /* by entry */
    bool has_alpha, has_partial_alpha;
    uint32_t transparent;         /* the entry of transparent pixels, or NO_INDEX */
    bool may_be_key;              /* its colour is the user's, and no key was named */
    color_set colors;             /* of the entries that pixels may take, and... */
    uint32_t *firsts;             /* ...the first entry that has each */
    color_set rgb;                /* of those that are visible, made opaque */
    entry_search opaque, visible; /* `visible` only if it differs */
    struct dithering *dither;     /* these two are NULL unless the options ask for them */
    struct shading *shades;
};

/* The colour, but transparent if it is the key. */
static inline palut_color matcher_unkey(const palut_matcher *matcher, palut_color color) {
    if (matcher->options.has_key &&
        color_equal(color_opaque(color), color_opaque(matcher->options.key)))
        color.a = 0;
    return color;
}

/* The first entry that is exactly that colour, or NO_INDEX. */
static inline uint32_t matcher_exact(const palut_matcher *matcher, palut_color color) {
    const uint32_t number = color_set_find(&matcher->colors, color_pack(color));
    return number == NO_INDEX ? NO_INDEX : matcher->firsts[number];
}

/* An opaque colour takes an opaque entry if there is any. Where all entries are opaque, alpha adds
 * the same to every distance and is left out. */
static inline bool matcher_takes_opaque(const palut_matcher *matcher, uint8_t alpha) {
    return !matcher->has_partial_alpha || (alpha == 255 && matcher->opaque.count);
}

/* The nearest visible entry. */
uint32_t matcher_nearest(const palut_matcher *matcher, palut_color color);

#endif
