/* The one table of colours that GIF and ILBM need, in which an entry is opaque or else clear. */
#ifndef PALUT_FORMATS_COLOR_TABLE_H
#define PALUT_FORMATS_COLOR_TABLE_H

#include "core/color.h"
#include "core/color_set.h"
#include "image/image.h"

/* A pixel's key is its packed colour once alpha is all or nothing. */
enum { CLEAR_KEY = 0, HALF_ALPHA = 128 };

static inline uint32_t key_of(palut_color color) {
    return color.a < HALF_ALPHA ? CLEAR_KEY : color_pack(color_opaque(color));
}

/* Start from {0}. */
typedef struct color_table {
    palut_color colors[MAX_INDEXED];
    size_t size;
    color_set keys;
    uint8_t index_of[MAX_INDEXED]; /* by number in `keys`: the first entry that has the key */
    bool overflowed;               /* a colour found no room, so the table is of no use */
    bool is_binding;               /* for the writer to set: no other table may stand in */
} color_table;

/* Adds an entry, even for a key that has one. */
palut_status color_table_append(palut_context *context, color_table *table, uint32_t key,
                                palut_color color);
/* Adds an entry for the key, unless it has one. */
palut_status color_table_include(palut_context *context, color_table *table, uint32_t key);
/* An indexed image's palette, or else the colours of all frames in the order of their first use. */
palut_status color_table_of_image(palut_context *context, const palut_image *image,
                                  color_table *table);
void color_table_free(color_table *table);

/* The fewest bits, at least 1, that reach so many entries. */
static inline uint8_t color_table_bits(size_t size) {
    uint8_t bits = 1;
    while (size > (size_t)1 << bits)
        bits++;
    return bits;
}

/* NO_INDEX if the key has no entry. */
static inline uint32_t color_table_find(const color_table *table, uint32_t key) {
    const uint32_t number = color_set_find(&table->keys, key);
    return number == NO_INDEX ? NO_INDEX : table->index_of[number];
}

/* `format` is what the messages call it, such as "a GIF". */
palut_status check_table_format(palut_context *context, const palut_image *image,
                                const char *format);
void warn_of_partial_alpha(const palut_context *context, const char *format);

#endif
