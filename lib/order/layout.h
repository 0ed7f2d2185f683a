/* From a sequence of entries to their indices, around those that are pinned. */
#ifndef PALUT_ORDER_LAYOUT_H
#define PALUT_ORDER_LAYOUT_H

#include "order/entries.h"

typedef enum bond {
    BOND_NONE,
    BOND_LOOP, /* no pinned index should come between */
    BOND_BLOCK /* none may */
} bond;

typedef struct sequence {
    size_t count;
    uint8_t entries[MAX_INDEXED]; /* none is pinned */
    bond to_previous[MAX_INDEXED];
} sequence;

/* Gives every pinned or listed entry an index below `room`, and all others NO_ENTRY. */
palut_status layout_place(palut_context *context, const entry_table *table, const sequence *order,
                          size_t room, int16_t index_of[MAX_INDEXED]);

#endif
