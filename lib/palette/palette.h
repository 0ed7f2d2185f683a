#ifndef PALUT_PALETTE_PALETTE_H
#define PALUT_PALETTE_PALETTE_H

#include "core/text.h"

struct palut_palette {
    palut_color *colors;
    size_t size, capacity;

    /* Names are sound UTF-8 with no control character, so any writer may print them. */
    char *name;
    char **entry_names; /* NULL until some entry has one; then `capacity` long */

    /* As in palut_palette_info. */
    const char *format, *taken_from, *left_out;
    uint32_t swatch, swatch_height;
};

palut_status palette_append(palut_context *context, palut_palette *palette, palut_color color);
/* An empty name is no name. */
palut_status palette_append_named(palut_context *context, palut_palette *palette, palut_color color,
                                  span name);
palut_status palette_name_entry(palut_context *context, palut_palette *palette, size_t index,
                                span name);
palut_status palette_set_name(palut_context *context, palut_palette *palette, span name);
/* With its names. `palette` may be NULL, for an empty one. */
palut_status palette_copy(palut_context *context, const palut_palette *palette,
                          palut_palette **copy);

/* NULL if the entry has none. */
const char *palette_entry_name(const palut_palette *palette, size_t index);
bool palette_has_alpha(const palut_palette *palette);

/* The nearest value from 0 to 255. */
static inline uint8_t round_sample(float value) {
    return (uint8_t)(value > 0 ? (value < 255 ? value + 0.5F : 255) : 0);
}

/* The one way out for a function that builds a palette: hands `made` over if `status` is
 * PALUT_OK, and frees it otherwise. */
palut_status palette_deliver(palut_status status, palut_palette *made, palut_palette **palette);

#endif
