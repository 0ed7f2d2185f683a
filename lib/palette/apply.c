/* Holds an image to a palette: decides once what each of its colours becomes, refuses what would be
 * lost, and only then touches the image. */
#include "core/parallel.h"
#include "image/edit.h"
#include "image/pixels.h"
#include "palette/remap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TASK_COLORS = 2048, SLIGHT_ALPHA = 64 };

typedef struct place_name {
    char text[64];
} place_name;

static place_name name_place(const palut_image *image, size_t pixel) {
    const pixel_place place = place_of_pixel(image, pixel);
    place_name name;
    snprintf(name.text, sizeof name.text, "%u,%u of frame %zu", place.x, place.y, place.frame);
    if (!image->animated)
        *strchr(name.text, ' ') = '\0';
    return name;
}

static bool same_look(palut_color a, palut_color b) {
    return a.a == 0 ? b.a == 0 : color_equal(a, b);
}

static bool is_partial(uint8_t alpha) {
    return alpha != 0 && alpha != 255;
}

/* ---- Choosing ---- */

static choice choose(const remapping *plan, palut_color color) {
    const palut_matcher *matcher = plan->matcher;
    if (color.a == 0) {
        const bool named = matcher->options.transparent == PALUT_TRANSPARENT_INDEX;
        const uint32_t exact = named ? NO_INDEX : matcher_exact(matcher, color);
        return (choice){exact != NO_INDEX ? exact : matcher->transparent, .settled = true};
    }
    color = plan->keeps_alpha ? color_opaque(color) : color;
    const uint32_t exact = matcher_exact(matcher, color);
    if (exact != NO_INDEX)
        return (choice){exact, .settled = true};
    choice chosen = {matcher_nearest(matcher, color)};
    const palut_color entry = matcher->palette->colors[chosen.entry];
    if (matcher->transparent != NO_INDEX && 2 * color.a < entry.a) /* nearer to nothing at all */
        return (choice){matcher->transparent, .settled = true};
    chosen.settled = color_equal(color_opaque(entry), color_opaque(color));
    if (!chosen.settled && dither_is_ordered(matcher->options.dither))
        choose_mix(matcher, color, &chosen);
    return chosen;
}

static bool choose_some(void *user, size_t task) {
    const remapping *plan = user;
    const size_t end = min_size(plan->colors.set.size, (task + 1) * TASK_COLORS);
    for (size_t i = task * TASK_COLORS; i < end; i++)
        plan->choices[i] = choose(plan, census_color(&plan->colors, i));
    return true;
}

/* An index whose entry already matches stays, so that repeated entries are not merged. */
static void choose_by_index(remapping *plan) {
    const palut_image *image = plan->image;
    const palut_palette *palette = plan->matcher->palette;
    for (uint32_t i = 0; i < image->palette_size; i++) {
        const uint32_t number = color_set_find(&plan->colors.set, color_pack(image->palette[i]));
        if (i < palette->size && same_look(image->palette[i], palette->colors[i]))
            plan->by_index[i] = (choice){i, .settled = true};
        else if (number != NO_INDEX)
            plan->by_index[i] = plan->choices[number];
    }
}

static palut_color outcome(const remapping *plan, size_t number) {
    const palut_color color = census_color(&plan->colors, number);
    const uint32_t entry = plan->choices[number].entry;
    palut_color result = entry == NO_INDEX ? color : plan->matcher->palette->colors[entry];
    result.a = plan->keeps_alpha ? color.a : result.a;
    return result;
}

/* ---- Refusing ---- */

static palut_status fail_inexact(palut_context *context, const remapping *plan, size_t number) {
    const palut_color color = census_color(&plan->colors, number);
    const uint32_t entry = matcher_nearest(plan->matcher, color);
    return fail_for(context, color.a == 255 ? "stray" : "stray-alpha", PALUT_ERROR_MISMATCH,
                    "%s at %s is not in the palette, whose nearest is %s (entry %u)",
                    color_to_name(color).text,
                    name_place(plan->image, plan->colors.uses[number].first).text,
                    color_to_name(plan->matcher->palette->colors[entry]).text, entry);
}

/* In a palette that has levels of alpha, opaque and clear are two of them, and a short step to
 * either is no more a loss than any other nearest match. */
static bool loses_alpha(const remapping *plan, size_t number) {
    const uint8_t before = census_color(&plan->colors, number).a;
    const uint8_t after = outcome(plan, number).a;
    return is_partial(before) && !is_partial(after) &&
           (!plan->matcher->has_partial_alpha || abs(before - after) >= SLIGHT_ALPHA);
}

/* Such a pixel tints the frames before it. Made opaque or clear, it would show something else. */
static palut_status refuse_lost_blending(palut_context *context, const remapping *plan) {
    const palut_image *image = plan->image;
    for (size_t f = (size_t)image->first_frame_hidden + 1; f < image->frame_count; f++) {
        const image_frame *frame = &image->frames[f];
        const size_t end = frame->first_pixel + (size_t)frame->width * frame->height;
        for (size_t i = frame->first_pixel; frame->blends && i < end; i++) {
            palut_color color;
            image_read_pixels(image, i, 1, &color);
            if (loses_alpha(plan, color_set_find(&plan->colors.set, color_pack(color))))
                return fail_for(context, "blended-alpha", PALUT_ERROR_MISMATCH,
                                "the animation blends a partly transparent pixel at %s over "
                                "earlier frames, and the palette cannot hold its alpha",
                                name_place(image, i).text);
        }
    }
    return PALUT_OK;
}

static palut_status review(palut_context *context, const remapping *plan, bool *changed) {
    const palut_matcher *matcher = plan->matcher;
    bool flattened = false;
    for (size_t i = 0; i < plan->colors.set.size; i++) {
        const palut_color color = census_color(&plan->colors, i);
        if (plan->choices[i].entry == NO_INDEX && plan->type == PALUT_PIXEL_INDEXED)
            return fail_for(
                context, "no-transparent-entry", PALUT_ERROR_MISMATCH,
                "the pixel at %s is transparent, and the palette has no transparent entry",
                name_place(plan->image, plan->colors.uses[i].first).text);
        if (same_look(color, outcome(plan, i)))
            continue;
        if (matcher->options.by == PALUT_MATCH_EXACT)
            return fail_inexact(context, plan, i);
        *changed = true;
        flattened |= loses_alpha(plan, i);
    }
    if (flattened) {
        TRY(refuse_lost_blending(context, plan));
        warning(context, "partly transparent pixels lost their alpha, which the palette lacks");
    }
    return PALUT_OK;
}

/* ---- Rewriting ---- */

static bool has_transparency(const census *colors) {
    for (size_t i = 0; i < colors->set.size; i++)
        if (census_color(colors, i).a != 255)
            return true;
    return false;
}

/* A range stays if it will still cycle the same pixels. */
static void keep_ranges(palut_context *context, palut_image *image, size_t size,
                        bool same_indices) {
    palut_range ranges[PALUT_MAX_RANGES];
    size_t kept = 0;
    for (size_t i = 0; i < image->range_count; i++)
        if (same_indices && image->ranges[i].high < size)
            ranges[kept++] = image->ranges[i];
    if (kept < image->range_count) {
        warning(context, "cycling ranges that no longer fit the indices were dropped");
        image_set_ranges(image, ranges, kept);
    }
}

static void exchange_palette(palut_context *context, palut_image *image, const palut_color *colors,
                             size_t size, bool same_indices, image_look look) {
    keep_ranges(context, image, size, same_indices);
    if (!same_indices || size != image->palette_size)
        image_set_histogram(image, NULL);
    if (size != image->palette_size || memcmp(colors, image->palette, size * sizeof *colors) != 0)
        image_set_palette(image, colors, size, look);
}

/* Takes over `samples`. */
static void install(palut_context *context, const remapping *plan, palut_image *image,
                    uint8_t *samples, image_look look) {
    const palut_palette *palette = plan->matcher->palette;
    if (plan->type != PALUT_PIXEL_INDEXED) {
        keep_ranges(context, image, 0, false);
        image_replace_samples(image, samples, plan->type, 8, look);
        return;
    }
    const bool was_indexed = image->type == PALUT_PIXEL_INDEXED;
    const bool same = was_indexed && memcmp(samples, image->samples, image->pixel_count) == 0;
    if (was_indexed && image->has_background) {
        const size_t index = image->background[0];
        const palut_color color = image->palette[index];
        if (index >= palette->size || !same_look(color, palette->colors[index])) {
            const choice chosen = choose(plan, color);
            image_set_background_index(image, chosen.settled ? chosen.entry : NO_INDEX);
        }
    }
    exchange_palette(context, image, palette->colors, palette->size, same, look);
    if (same)
        free(samples);
    else
        image_replace_samples(image, samples, PALUT_PIXEL_INDEXED,
                              (uint8_t)min_size(image->depth, 8), look);
}

/* ---- By index ---- */

static palut_status check_indices(palut_context *context, const palut_image *image, size_t size,
                                  uint32_t counts[MAX_INDEXED]) {
    if (image->type != PALUT_PIXEL_INDEXED)
        return fail_for(context, "no-indices", PALUT_ERROR_MISMATCH,
                        "it is not indexed, so it has no indices to keep");
    image_count_indices(image, counts);
    for (size_t i = MAX_INDEXED; i-- > size;) {
        if (counts[i] == 0)
            continue;
        const uint8_t *found = memchr(image->samples, (int)i, image->pixel_count);
        return fail(context, PALUT_ERROR_MISMATCH,
                    "index %zu, at %s, is past the end of a palette of %zu entries", i,
                    name_place(image, (size_t)(found - image->samples)).text, size);
    }
    return PALUT_OK;
}

/* Most palette formats cannot say what is transparent, so under an opaque palette the image's own
 * alpha stays. */
static palut_status apply_by_index(palut_context *context, const palut_matcher *matcher,
                                   palut_image *image, bool *changed) {
    const palut_palette *palette = matcher->palette;
    const size_t size = min_size(palette->size, MAX_INDEXED);
    uint32_t counts[MAX_INDEXED];
    TRY(check_indices(context, image, size, counts));
    palut_color colors[MAX_INDEXED];
    memcpy(colors, palette->colors, size * sizeof *colors);
    bool has_alpha = false;
    for (size_t i = 0; i < min_size(size, image->palette_size); i++) {
        colors[i].a = matcher->has_alpha ? colors[i].a : image->palette[i].a;
        has_alpha |= colors[i].a != 255;
        *changed |= counts[i] && !same_look(image->palette[i], colors[i]);
        if (counts[i] && image->palette[i].a == 0 && colors[i].a != 0)
            warning(context, "index %zu was transparent, and in this palette it is not", i);
    }
    if (image->has_background && image->background[0] >= size)
        image_set_background_index(image, NO_INDEX);
    exchange_palette(context, image, colors, size, true, *changed ? NEW_LOOK : SAME_LOOK);
    if (palette->size == size)
        return PALUT_OK;
    keep_ranges(context, image, 0, false);
    return image_convert(context, image, has_alpha ? PALUT_PIXEL_RGBA : PALUT_PIXEL_RGB, 8);
}

/* ---- By colour ---- */

static palut_status apply_by_color(palut_context *context, remapping *plan, palut_image *image,
                                   bool *changed) {
    const palut_matcher *matcher = plan->matcher;
    TRY(census_of_image(context, image, &plan->colors));
    plan->type = PALUT_PIXEL_INDEXED;
    if (matcher->palette->size > MAX_INDEXED) {
        const bool alpha = type_has_alpha(image->type) || has_transparency(&plan->colors) ||
                           !matcher->opaque.by_metric;
        plan->type = alpha ? PALUT_PIXEL_RGBA : PALUT_PIXEL_RGB;
        plan->keeps_alpha = !matcher->has_partial_alpha;
    }
    plan->choices = allocate(plan->colors.set.size, sizeof *plan->choices);
    if (!plan->choices)
        return fail_memory(context);
    TRY(parallel_for(context, task_count(plan->colors.set.size, TASK_COLORS), choose_some, plan));
    TRY(review(context, plan, changed));
    if (image->type == PALUT_PIXEL_INDEXED)
        choose_by_index(plan);
    uint8_t *samples;
    TRY(remap_pixels(context, plan, &samples));
    install(context, plan, image, samples, *changed ? NEW_LOOK : SAME_LOOK);
    return PALUT_OK;
}

palut_status palut_matcher_apply(palut_context *context, const palut_matcher *matcher,
                                 palut_image *image, bool *changed) {
    remapping plan = {.matcher = matcher, .image = image};
    *changed = false;
    const palut_status status = matcher->options.by == PALUT_MATCH_INDEX
                                    ? apply_by_index(context, matcher, image, changed)
                                    : apply_by_color(context, &plan, image, changed);
    census_free(&plan.colors);
    free(plan.choices);
    return status;
}
