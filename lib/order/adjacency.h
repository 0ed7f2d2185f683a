/* How often each entry of a picture touches each other one, in each of four directions. */
#ifndef PALUT_ORDER_ADJACENCY_H
#define PALUT_ORDER_ADJACENCY_H

#include "image/image.h"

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

typedef struct adjacency {
    contact_table contacts[STEP_COUNT];
    contact_table columns; /* the sum of x over the steps to the right */
    contact_table votes;   /* among rare entries, which need not touch: see sparse.h */
    uint64_t exits[MAX_INDEXED][EXIT_COUNT];
} adjacency;

/* Of every frame of an indexed image. The caller frees it; NULL when out of memory. */
adjacency *adjacency_count(const palut_image *image);

/* Adds the first `count` entries of `part` to `whole`, where entry i is known as entry_of[i].
 * Those with a negative entry_of are passed over. */
void adjacency_merge(adjacency *whole, const adjacency *part, const int16_t *entry_of,
                     size_t count);

#endif
