/* The entries that are to be put in order, and the rules that bind them. */
#ifndef PALUT_ORDER_ENTRIES_H
#define PALUT_ORDER_ENTRIES_H

#include "image/image.h"

enum { NO_ENTRY = -1 };

typedef struct entry_rules {
    int16_t pin;   /* the index that it must have, or NO_ENTRY */
    int16_t next;  /* the entry that must follow it in a stored range, or NO_ENTRY */
    bool follows;  /* it is some entry's `next` */
    bool masked;   /* it belongs in the mask's block */
    bool needed;   /* a pixel, a pin, a stored range or the background depends on it */
    uint64_t rank; /* orders twins, where possible without regard to their old indices */
} entry_rules;

typedef struct entry_table {
    size_t size;
    palut_color colors[MAX_INDEXED];
    uint64_t pixels[MAX_INDEXED];
    entry_rules rules[MAX_INDEXED];
} entry_table;

static inline bool is_in_block(entry_rules rules) {
    return rules.follows || rules.next != NO_ENTRY;
}

/* Its index, or its place among others, has a meaning that moving it alone would break. */
static inline bool is_held(entry_rules rules) {
    return rules.pin != NO_ENTRY || is_in_block(rules);
}

/* Makes the image indexed, merges its repeats and splits it by the mask, as the options ask. The
 * table then lists the image's palette, and the report maps the old indices to that palette. */
palut_status entries_prepare(palut_context *context, palut_image *image,
                             const palut_reorder_options *options, entry_table *table,
                             palut_reorder_report *report);

#endif
