#include "palette/ramps/ramps.h"

#include "core/color.h"
#include "palette/ramps/tour.h"

#include <stdlib.h>
#include <string.h>

/* The first two were found by trial, with the weights in scores.c. */
enum {
    WEAK_LINK = SCORE_UNIT / 4, /* a tour takes such links only for want of better */
    GRAY_SPREAD = 12,           /* of a colour's channels */
    HUE_SECTOR = 256,
    SLICE = 256 /* colours ordered together when there are too many to score every pair */
};

uint64_t luma_key(palut_color color) {
    return (uint64_t)color_luma(color) << 32 | color_pack(color);
}

/* 0 for clear, 1 for grey, then round the colour wheel from red. */
static uint32_t hue_key(palut_color c) {
    const int32_t high = (int32_t)max_size(c.r, max_size(c.g, c.b));
    const int32_t spread = high - (int32_t)min_size(c.r, min_size(c.g, c.b));
    if (c.a == 0 || spread <= GRAY_SPREAD)
        return c.a != 0;
    const int32_t sector = high == c.r ? 1 : high == c.g ? 3 : 5;
    const int32_t lean = high == c.r ? c.g - c.b : high == c.g ? c.b - c.r : c.r - c.g;
    return (uint32_t)(2 + HUE_SECTOR * sector + HUE_SECTOR * lean / spread);
}

typedef struct keyed {
    uint64_t key;
    uint32_t index, length;
} keyed;

static int by_key(const void *left, const void *right) {
    const keyed *p = left;
    const keyed *q = right;
    if (p->key != q->key)
        return p->key < q->key ? -1 : 1;
    return (p->index > q->index) - (p->index < q->index);
}

static uint64_t luma_at(const scores *worth, const uint16_t *path, size_t at) {
    return luma_key(worth->colors[path[at]]);
}

/* Where a path turns back in lightness, the turning colour stays with the side it suits better. */
static void cut_at_turns(const scores *worth, const uint16_t *path, bool *starts) {
    for (size_t at = 1; at + 1 < worth->count; at++) {
        const uint64_t luma = luma_at(worth, path, at);
        if (starts[at] || starts[at + 1] ||
            (luma_at(worth, path, at - 1) < luma) == (luma < luma_at(worth, path, at + 1)))
            continue;
        int32_t behind = link_score(worth, path[at - 1], path[at]);
        int32_t ahead = link_score(worth, path[at], path[at + 1]);
        if (at >= 2)
            behind += line_score(worth, path[at - 2], path[at - 1], path[at]);
        if (at + 2 < worth->count)
            ahead += line_score(worth, path[at], path[at + 1], path[at + 2]);
        starts[behind < ahead ? at : at + 1] = true;
    }
}

/* Engines expect a sprite's one transparent entry first, whatever it touches. Several may cycle. */
static void cut_out_clear(const scores *worth, const uint16_t *path, bool *starts) {
    size_t count = 0;
    size_t place = 0;
    for (size_t at = 0; at < worth->count; at++) {
        if (worth->colors[path[at]].a == 0) {
            count++;
            place = at;
        }
    }
    if (count == 1)
        starts[place] = starts[place + 1] = true;
}

/* Turns each piece of the path to start at its darker end, and sorts the pieces by hue. */
static void tidy_pieces(const scores *worth, const bool *starts, uint16_t *path) {
    keyed pieces[MAX_SCORED];
    size_t count = 0;
    for (size_t start = 0, end = 1; start < worth->count; start = end++) {
        while (end < worth->count && !starts[end])
            end++;
        const uint64_t hue = hue_key(worth->colors[path[(start + end) / 2]]);
        const uint64_t key = hue << 32 | color_luma(worth->colors[path[(start + end) / 2]]);
        pieces[count++] = (keyed){key, (uint32_t)start, (uint32_t)(end - start)};
    }
    qsort(pieces, count, sizeof *pieces, by_key);
    uint16_t old[MAX_SCORED];
    memcpy(old, path, worth->count * sizeof *old);
    for (size_t i = 0; i < count; i++) {
        const size_t first = pieces[i].index;
        const size_t last = first + pieces[i].length - 1;
        const bool turn = luma_at(worth, old, first) > luma_at(worth, old, last);
        for (size_t n = 0; n < pieces[i].length; n++)
            *path++ = old[turn ? last - n : first + n];
    }
}

/* A picture's ramps may rise and fall in lightness, as a wave does; those of colour alone may not.
 */
static palut_status find_path(palut_context *context, const palut_color *colors, size_t count,
                              const affinity *near, const uint8_t *entries, uint16_t *path) {
    scores *worth = scores_new(colors, count, near, entries);
    const bool found = worth && tour_find(worth, path);
    if (found) {
        bool starts[MAX_SCORED + 1] = {true};
        for (size_t at = 1; at < count; at++)
            starts[at] = link_score(worth, path[at - 1], path[at]) < WEAK_LINK;
        cut_out_clear(worth, path, starts);
        if (!near)
            cut_at_turns(worth, path, starts);
        tidy_pieces(worth, starts, path);
    }
    free(worth);
    return found ? PALUT_OK : fail_memory(context);
}

palut_status order_by_contact(palut_context *context, const palut_color *palette,
                              const affinity *near, uint8_t *entries, size_t count) {
    palut_color colors[MAX_INDEXED] = {{0}};
    uint8_t given[MAX_INDEXED] = {0};
    uint16_t path[MAX_INDEXED];
    for (size_t i = 0; i < count; i++) {
        given[i] = entries[i];
        colors[i] = palette[entries[i]];
    }
    TRY(find_path(context, colors, count, near, given, path));
    for (size_t i = 0; i < count; i++)
        entries[i] = given[path[i]];
    return PALUT_OK;
}

/* Orders up to `limit` different colours from the start of `sorted`, with their repeats. */
static palut_status order_slice(palut_context *context, const palut_color *colors,
                                const keyed *sorted, size_t count, size_t limit, uint32_t *order,
                                size_t *taken) {
    palut_color distinct[MAX_SCORED] = {{0}};
    size_t starts[MAX_SCORED + 1] = {0};
    size_t size = 0;
    for (size_t at = 0; at < count && size < limit; starts[++size] = at) {
        distinct[size] = colors[sorted[at].index];
        while (at < count && sorted[at].key == sorted[starts[size]].key)
            at++;
    }
    uint16_t path[MAX_SCORED];
    TRY(find_path(context, distinct, size, NULL, NULL, path));
    for (size_t i = 0; i < size; i++)
        for (size_t at = starts[path[i]]; at < starts[path[i] + 1]; at++)
            *order++ = sorted[at].index;
    *taken = starts[size];
    return PALUT_OK;
}

palut_status order_by_ramps(palut_context *context, const palut_color *colors, size_t count,
                            uint32_t *order) {
    keyed *sorted = allocate(count, sizeof *sorted);
    if (!sorted)
        return fail_memory(context);
    /* A luma key takes 50 bits. With hue above it, a slice holds colours that belong together. */
    for (size_t i = 0; i < count; i++)
        sorted[i] =
            (keyed){(uint64_t)hue_key(colors[i]) << 50 | luma_key(colors[i]), (uint32_t)i, 1};
    qsort(sorted, count, sizeof *sorted, by_key);
    palut_status status = PALUT_OK;
    for (size_t done = 0, taken = 0; status == PALUT_OK && done < count; done += taken)
        status = order_slice(context, colors, sorted + done, count - done,
                             count <= MAX_SCORED ? MAX_SCORED : SLICE, order + done, &taken);
    free(sorted);
    return status;
}
