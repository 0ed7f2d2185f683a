/* What a picture says about its palette: how much each entry is used, and what it touches. */
#ifndef PALUT_ORDER_SURVEY_H
#define PALUT_ORDER_SURVEY_H

#include "palette/ramps/ramps.h"

typedef enum step_way {
    STEP_RIGHT,
    STEP_DOWN,
    STEP_DOWN_RIGHT,
    STEP_DOWN_LEFT,
    STEP_COUNT
} step_way;

/* By the entries that a step leaves and reaches. A step within one entry means nothing. */
typedef uint64_t contact_table[MAX_INDEXED][MAX_INDEXED];

/* Where a row goes on leaving an entry: back to the one that it came from, or to another. */
typedef enum exit_kind { EXIT_ONWARD, EXIT_BACK, EXIT_COUNT } exit_kind;

typedef struct survey {
    contact_table contacts[STEP_COUNT];
    contact_table columns; /* the sum of x over the steps to the right */
    uint64_t exits[MAX_INDEXED][EXIT_COUNT];
} survey;

/* Of every frame of an indexed image. The caller frees it; NULL when out of memory. */
survey *survey_image(const palut_image *image);

/* Adds the first `count` entries of `part` to `whole`, where entry i is known as entry_of[i].
 * Those with a negative entry_of are passed over. */
void survey_merge(survey *whole, const survey *part, const int16_t *entry_of, size_t count);

/* The affinities of the listed entries, and zero for all others. The list's order fixes the
 * rounding. The caller frees it; NULL when out of memory. */
affinity *survey_affinity(const survey *seen, const uint8_t *entries, size_t count);

#endif
