/* From counted colours to a palette. */
#include "core/color.h"
#include "palette/palette.h"
#include "palette/quantize.h"
#include "palette/tally.h"

#include <stdlib.h>
#include <string.h>

/* What is hidden under full transparency is no colour of the picture, so all such count as one. */
static uint32_t identity_of(palut_color color, bool alpha) {
    return color.a == 0 ? 0 : color_pack(alpha ? color : color_opaque(color));
}

/* Leaves out what the base already has, and folds transparent colours into the first of them. */
static palut_status keep_new(palut_context *context, const palut_palette *base, bool alpha,
                             color_use *uses, size_t *count) {
    color_set known = {0};
    bool sound = true;
    for (size_t i = 0; sound && i < base->size; i++)
        sound = color_set_add(&known, identity_of(base->colors[i], alpha)) != NO_INDEX;
    size_t kept = 0;
    color_use *transparent = NULL;
    for (size_t i = 0; i < *count; i++) {
        if (color_set_find(&known, identity_of(uses[i].color, alpha)) != NO_INDEX)
            continue;
        if (uses[i].color.a == 0 && transparent) {
            transparent->count += uses[i].count;
            continue;
        }
        transparent = uses[i].color.a == 0 ? &uses[kept] : transparent;
        uses[kept++] = uses[i];
    }
    *count = kept;
    color_set_free(&known);
    return sound ? PALUT_OK : fail_memory(context);
}

/* The transparent colour keeps an entry to itself, and the visible ones share the rest. */
static palut_status reduce(palut_context *context, const palut_palette *base, size_t limit,
                           color_use *uses, size_t *count) {
    size_t clear = 0;
    while (clear < *count && uses[clear].color.a != 0)
        clear++;
    const size_t reserved = clear < *count;
    const size_t least = base->size + reserved + (base->size == 0);
    if (limit < least)
        return fail(context, PALUT_ERROR_MISMATCH, "%s must be at least %zu, to hold %s%s",
                    term_for(context, "colors", "the number of colours"), least,
                    base->size ? "the base" : "a colour",
                    reserved ? " and an entry for transparent pixels" : "");
    if (reserved) {
        const color_use transparent = uses[clear];
        memmove(uses + 1, uses, clear * sizeof *uses);
        uses[0] = transparent;
    }
    size_t visible = *count - reserved;
    TRY(quantize(context, base, limit - base->size - reserved, uses + reserved, &visible));
    *count = visible + reserved;
    return PALUT_OK;
}

static palut_status append_uses(palut_context *context, const palut_tally *tally,
                                const palut_extract_options *options, color_use *uses,
                                palut_palette *palette) {
    size_t count = tally->set.size;
    if (count)
        memcpy(uses, tally->uses, count * sizeof *uses);
    TRY(sort_uses(context, uses, count, PALUT_SORT_FIRST));
    TRY(keep_new(context, palette, tally->alpha, uses, &count));
    if (options->colors && palette->size + count > options->colors)
        TRY(reduce(context, palette, options->colors, uses, &count));
    TRY(sort_uses(context, uses, count, options->sort));
    for (size_t i = 0; i < count; i++)
        TRY(palette_append(context, palette, uses[i].color));
    return PALUT_OK;
}

palut_status palut_tally_extract(palut_context *context, const palut_tally *tally,
                                 const palut_extract_options *options, palut_palette **palette) {
    palut_palette *made;
    TRY(palette_copy(context, options->base, &made));
    color_use *uses = allocate(tally->set.size, sizeof *uses);
    const palut_status status =
        uses ? append_uses(context, tally, options, uses, made) : fail_memory(context);
    free(uses);
    return palette_deliver(status, made, palette);
}
