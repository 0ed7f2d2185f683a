#include "palette/matcher.h"

#include "image/image.h"

#include <stdlib.h>

static palut_status settle_transparency(palut_context *context, palut_matcher *matcher) {
    palut_palette *palette = matcher->palette;
    const palut_match_options *options = &matcher->options;
    size_t index = 0;
    while (index < palette->size && palette->colors[index].a != 0)
        index++;
    if (options->transparent == PALUT_TRANSPARENT_INDEX) {
        index = options->transparent_index;
        if (index >= palette->size)
            return fail(
                context, PALUT_ERROR_MISMATCH, "%s %zu is past the end of a palette of %zu entries",
                term_for(context, "transparent", "the transparent index"), index, palette->size);
        palette->colors[index].a = 0;
    } else if (options->transparent == PALUT_TRANSPARENT_APPEND && index == palette->size) {
        if (palette->size == MAX_INDEXED)
            return fail_for(context, "full-palette", PALUT_ERROR_MISMATCH,
                            "an indexed PNG has no room for a 257th entry");
        TRY(palette_append(context, palette, (palut_color){0}));
    }
    matcher->transparent = index < palette->size ? (uint32_t)index : NO_INDEX;
    return PALUT_OK;
}

static palut_status list_colors(palut_context *context, palut_matcher *matcher) {
    const palut_palette *palette = matcher->palette;
    matcher->firsts = allocate(palette->size, sizeof *matcher->firsts);
    if (!matcher->firsts)
        return fail_memory(context);
    for (size_t i = 0; i < palette->size; i++) {
        const palut_color color = palette->colors[i];
        const size_t known = matcher->colors.size;
        if (color_set_add(&matcher->colors, color_pack(color)) == NO_INDEX ||
            (color.a != 0 &&
             color_set_add(&matcher->rgb, color_pack(color_opaque(color))) == NO_INDEX))
            return fail_memory(context);
        if (matcher->colors.size > known)
            matcher->firsts[known] = (uint32_t)i;
        matcher->has_alpha |= color.a != 255;
        matcher->has_partial_alpha |= color.a != 255 && color.a != 0;
    }
    if (matcher->rgb.size == 0)
        return fail(context, PALUT_ERROR_MISMATCH, "the palette has no visible colour");
    return PALUT_OK;
}

color_point mixing_point(palut_color color) {
    const float luma = (float)color_luma(color) / 1000;
    return (color_point){{luma, 0.45F * ((float)color.b - luma), 0.6F * ((float)color.r - luma),
                          (float)(255 - color.a)}};
}

static palut_status open_mixing(palut_context *context, palut_matcher *matcher,
                                const palut_color *colors, size_t count, nearest **search) {
    color_point *points = allocate(count, sizeof *points);
    if (!points)
        return fail_memory(context);
    matcher->low = matcher->high = mixing_point(colors[0]);
    for (size_t i = 0; i < count; i++) {
        points[i] = mixing_point(colors[i]);
        widen_bounds(&matcher->low, &matcher->high, points[i]);
    }
    const palut_status status = nearest_new_points(context, points, count, search);
    free(points);
    return status;
}

static palut_status open_search(palut_context *context, palut_matcher *matcher, uint8_t least_alpha,
                                entry_search *among) {
    palut_color *colors = allocate(matcher->colors.size, sizeof *colors);
    among->entries = allocate(matcher->colors.size, sizeof *among->entries);
    palut_status status = colors && among->entries ? PALUT_OK : fail_memory(context);
    size_t count = 0;
    for (size_t i = 0; status == PALUT_OK && i < matcher->colors.size; i++) {
        colors[count] = color_unpack(matcher->colors.colors[i]);
        among->entries[count] = matcher->firsts[i];
        count += colors[count].a >= least_alpha;
    }
    if (count)
        status = nearest_new(context, colors, count, &among->by_metric);
    if (count && status == PALUT_OK && matcher->options.dither != PALUT_DITHER_NONE)
        status = open_mixing(context, matcher, colors, count, &among->by_mixing);
    free(colors);
    return status;
}

static void close_search(entry_search *among) {
    nearest_free(among->by_metric);
    nearest_free(among->by_mixing);
    free(among->entries);
}

static palut_status prepare(palut_context *context, const palut_palette *palette,
                            palut_matcher *matcher) {
    TRY(palut_palette_new(context, palette->colors, palette->size, &matcher->palette));
    TRY(settle_transparency(context, matcher));
    TRY(list_colors(context, matcher));
    TRY(open_search(context, matcher, 255, &matcher->opaque));
    return matcher->has_partial_alpha ? open_search(context, matcher, 1, &matcher->visible)
                                      : PALUT_OK;
}

palut_status palut_matcher_new(palut_context *context, const palut_palette *palette,
                               const palut_match_options *options, palut_matcher **matcher) {
    if (!(options->damping >= 0 && options->damping <= 1) || options->by > PALUT_MATCH_INDEX ||
        options->dither > PALUT_DITHER_BAYER8 || options->transparent > PALUT_TRANSPARENT_APPEND)
        return fail(context, PALUT_ERROR_ARGUMENT, "a match option is out of range");
    if (options->dither != PALUT_DITHER_NONE && options->by != PALUT_MATCH_NEAREST)
        return fail(context, PALUT_ERROR_ARGUMENT, "%s goes only with %s",
                    term_for(context, "dither", "dithering"),
                    term_for(context, "by-nearest", "matching to the nearest colour"));
    palut_matcher *made = calloc(1, sizeof *made);
    if (!made)
        return fail_memory(context);
    made->options = *options;
    if (options->damping == 1)
        made->options.dither = PALUT_DITHER_NONE;
    const palut_status status = prepare(context, palette, made);
    if (status == PALUT_OK)
        *matcher = made;
    else
        palut_matcher_free(made);
    return status;
}

void palut_matcher_free(palut_matcher *matcher) {
    if (!matcher)
        return;
    palut_palette_free(matcher->palette);
    color_set_free(&matcher->colors);
    color_set_free(&matcher->rgb);
    free(matcher->firsts);
    close_search(&matcher->opaque);
    close_search(&matcher->visible);
    free(matcher);
}

uint32_t matcher_exact(const palut_matcher *matcher, palut_color color) {
    const uint32_t number = color_set_find(&matcher->colors, color_pack(color));
    return number == NO_INDEX ? NO_INDEX : matcher->firsts[number];
}

/* Where all entries are opaque, alpha adds the same to every distance and is left out. */
static bool takes_opaque(const palut_matcher *matcher, bool is_opaque) {
    return !matcher->has_partial_alpha || (is_opaque && matcher->opaque.by_metric);
}

uint32_t matcher_nearest(const palut_matcher *matcher, palut_color color) {
    if (takes_opaque(matcher, color.a == 255))
        return matcher->opaque
            .entries[nearest_find(matcher->opaque.by_metric, color_opaque(color))];
    return matcher->visible.entries[nearest_find(matcher->visible.by_metric, color)];
}

uint32_t matcher_nearest_mix(const palut_matcher *matcher, color_point point) {
    const bool opaque = takes_opaque(matcher, point.axis[ALPHA_AXIS] == 0);
    const entry_search *among = opaque ? &matcher->opaque : &matcher->visible;
    point.axis[ALPHA_AXIS] = opaque ? 0 : point.axis[ALPHA_AXIS];
    return among->entries[nearest_find_point(among->by_mixing, point)];
}
