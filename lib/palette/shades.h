/* Shading is where pixels of clearly different colours touch. It is lost if they take one entry. */
#ifndef PALUT_PALETTE_SHADES_H
#define PALUT_PALETTE_SHADES_H

#include "palette/remap.h"

#include <pthread.h>

/* Colours that are nearer than this in Oklab are one shade. */
static const float shade_step = 0.03F;

/* Two opaque colours, the lower in the high half of `key`, and how often they touch. A colour that
 * is paired with itself counts its pixels. */
typedef struct contact {
    uint64_t key, count;
} contact;

/* A hash table, in which an empty slot has a count of 0. Start from {0}. */
typedef struct contact_set {
    contact *slots;
    size_t size, capacity;
} contact_set;

typedef struct shading {
    pthread_mutex_t lock;
    contact_set contacts; /* of all the images that were studied */
    color_set colors;     /* once settled, their colours, and... */
    uint32_t *entries;    /* ...the entry of each */
} shading;

/* contacts.c */

/* Sets the matcher's `shades`. */
palut_status shading_open(palut_context *context, palut_matcher *matcher);
void shading_free(shading *shades);
/* As palut_match_result has it. */
palut_status measure_lost_shading(palut_context *context, const remapping *plan, double *lost);

/* shades.c */

/* The entry that was settled on for the colour; without one, the nearest. */
uint32_t matcher_choose(const palut_matcher *matcher, palut_color color);

#endif
