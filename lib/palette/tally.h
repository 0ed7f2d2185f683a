#ifndef PALUT_PALETTE_TALLY_H
#define PALUT_PALETTE_TALLY_H

#include "core/color.h"
#include "core/color_set.h"
#include "palette/sort.h"

#include <pthread.h>

/* That the input of this rank has the colour of this number. */
typedef struct sighting {
    uint32_t number, rank;
} sighting;

struct palut_tally {
    bool alpha, keeps_ranks;
    color_set set;
    color_use *uses; /* in an order that depends on timing: sort by `first` before any other use */
    size_t capacity;
    sighting *sightings;
    size_t sighting_count, sighting_capacity;
    pthread_mutex_t lock;
};

/* What is hidden under full transparency is no colour of the picture, so all such count as one. */
static inline uint32_t tally_identity(const palut_tally *tally, palut_color color) {
    return color.a == 0 ? 0 : color_pack(tally->alpha ? color : color_opaque(color));
}

static inline uint32_t tally_number(const palut_tally *tally, palut_color color) {
    return color_set_find(&tally->set, tally_identity(tally, color));
}

/* NULL when out of memory. */
color_use *tally_copy_uses(const palut_tally *tally);

#endif
