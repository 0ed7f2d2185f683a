/* The ramps of a picture. family.h judges two colours alone; a picture also shows which of them are
 * painted together. That parts brown hair from a wooden staff, and finds a deep shadow that is too
 * far from the main colour to be known for its shade. */
#include "core/color_set.h"
#include "image/pixels.h"
#include "palette/family.h"

#include <stdlib.h>

enum {
    MOST_COLORS = PALUT_MAX_RAMP_COLORS,
    UNSEEN = MOST_COLORS, /* the number of a transparent pixel, and of what lies past an edge */
    SAMPLE_PIXELS = 1 << 24
};

typedef struct shade {
    oklch color;
    uint32_t pixels;
    size_t head; /* the number of the colour that began its ramp, or UNSEEN */
    bool tried;  /* as a head */
    bool adopted;
} shade;

typedef struct painting {
    color_set colors;
    bool too_many;
    shade shades[MOST_COLORS + 1];
    uint32_t contacts[MOST_COLORS + 1][MOST_COLORS + 1];
} painting;

/* ---- Which colours touch ---- */

/* Returns false when out of memory, or past MOST_COLORS. */
static bool number_row(painting *art, const palut_color *row, size_t width, uint16_t *numbers) {
    for (size_t x = 0, end; x < width; x = end) {
        uint32_t number = UNSEEN;
        if (row[x].a != 0) {
            number = color_set_add(&art->colors, color_pack(row[x]) & RGB_MASK);
            art->too_many = art->colors.size > MOST_COLORS;
            if (number == NO_INDEX || art->too_many)
                return false;
        }
        for (end = x; end < width && color_equal(row[end], row[x]); end++)
            numbers[end] = (uint16_t)number;
        art->shades[number].pixels += (uint32_t)(end - x);
        if (x > 0)
            art->contacts[numbers[x - 1]][number]++;
    }
    return true;
}

/* Of a huge picture it takes bands of rows, evenly spaced. `numbers` has room for two rows. */
static bool walk_frame(painting *art, const palut_image *image, const image_frame *frame,
                       palut_color *row, uint16_t *numbers) {
    enum { BAND = 4 };
    const size_t period = BAND * (1 + (image->pixel_count - 1) / SAMPLE_PIXELS);
    const size_t width = frame->width;
    for (size_t y = 0; y < frame->height; y++) {
        if (y % period >= BAND)
            continue;
        uint16_t *here = numbers + y % 2 * width;
        const uint16_t *above = numbers + (y + 1) % 2 * width;
        image_read_pixels(image, frame->first_pixel + y * width, width, row);
        if (!number_row(art, row, width, here))
            return false;
        for (size_t x = 0; y > 0 && (y - 1) % period < BAND && x < width; x++)
            if (above[x] != here[x])
                art->contacts[above[x]][here[x]]++;
    }
    return true;
}

static bool walk_image(painting *art, const palut_image *image) {
    palut_color *row = allocate(image->width, sizeof *row);
    uint16_t *numbers = allocate(image->width, 2 * sizeof *numbers);
    bool whole = row && numbers;
    for (size_t i = 0; whole && i < image->frame_count; i++)
        whole = walk_frame(art, image, &image->frames[i], row, numbers);
    free(row);
    free(numbers);
    return whole;
}

static uint64_t contacts_of(const painting *art, size_t a, size_t b) {
    return (uint64_t)art->contacts[a][b] + art->contacts[b][a];
}

/* ---- Gathering them ---- */

static bool is_kin(const shade *head, const shade *other) {
    return kinship(&(family){head->color}, other->color) >= 0.5;
}

/* The commonest colour that has no ramp yet and could head one, or UNSEEN. */
static size_t next_head(const painting *art) {
    size_t best = UNSEEN;
    for (size_t i = 0; i < art->colors.size; i++) {
        const shade *each = &art->shades[i];
        if (each->head == UNSEEN && !each->tried && !is_outline(each->color) &&
            (best == UNSEEN || each->pixels > art->shades[best].pixels))
            best = i;
    }
    return best;
}

/* Spreads from the head through the shades that touch. Returns false if there are none. */
static bool gather(painting *art, size_t head) {
    size_t members[MOST_COLORS] = {head};
    size_t count = 1;
    art->shades[head].tried = true;
    for (size_t done = 0; done < count; done++) {
        for (size_t i = 0; i < art->colors.size; i++) {
            if (i != head && art->shades[i].head == UNSEEN && contacts_of(art, members[done], i) &&
                is_kin(&art->shades[head], &art->shades[i])) {
                art->shades[i].head = art->shades[head].head = head;
                members[count++] = i;
            }
        }
    }
    return count > 1;
}

/* A colour that is left over continues the ramp of the kindred colour that it touches most, if
 * that is a quarter of its border: a face merely meets a collar. It brings no others with it, or a
 * ramp could wander all round the hues. */
static void adopt(painting *art, size_t lone) {
    shade *own = &art->shades[lone];
    uint64_t border = 0;
    for (size_t i = 0; i < art->colors.size; i++)
        border += i == lone ? 0 : contacts_of(art, lone, i);
    uint64_t most = border / 4;
    for (size_t i = 0; i < art->colors.size; i++) {
        const shade *other = &art->shades[i];
        if (other->head != UNSEEN && !other->adopted && contacts_of(art, lone, i) > most &&
            (is_kin(other, own) || is_kin(own, other))) {
            most = contacts_of(art, lone, i);
            own->head = other->head;
            own->adopted = true;
        }
    }
}

/* ---- Listing them ---- */

/* The main colour is that of the middle pixel in lightness. The commonest is often a shadow. */
static void list_ramp(const painting *art, size_t head, palut_ramp *ramp, palut_color *colors) {
    const shade *members[MOST_COLORS];
    size_t count = 0;
    uint64_t pixels = 0;
    for (const shade *each = art->shades; each < art->shades + art->colors.size; each++) {
        if (each->head != head)
            continue;
        size_t at = count++;
        for (; at > 0 && members[at - 1]->color.l > each->color.l; at--)
            members[at] = members[at - 1];
        members[at] = each;
        pixels += each->pixels;
    }
    ramp->size = count;
    uint64_t darker = 0;
    for (size_t i = 0; i < count; darker += members[i++]->pixels) {
        colors[i] = color_opaque(color_unpack(art->colors.colors[members[i] - art->shades]));
        if (2 * darker <= pixels)
            ramp->main = colors[i];
    }
}

static void find_ramps(painting *art, palut_ramps *found) {
    for (size_t i = 0; i < art->colors.size; i++) {
        const palut_color color = color_unpack(art->colors.colors[i]);
        art->shades[i].color = oklch_from_oklab(color_to_oklab(color));
        art->shades[i].head = UNSEEN;
    }
    size_t heads[COUNT_OF(found->ramps)];
    size_t count = 0;
    for (size_t head; (head = next_head(art)) != UNSEEN;)
        if (gather(art, head))
            heads[count++] = head;
    for (size_t i = 0; i < art->colors.size; i++)
        if (art->shades[i].tried && art->shades[i].head == UNSEEN)
            adopt(art, i);
    for (size_t i = 0, first = 0; i < count; first += found->ramps[i++].size) {
        found->ramps[i].first = first;
        list_ramp(art, heads[i], &found->ramps[i], found->colors + first);
    }
    found->count = count;
}

palut_status palut_image_ramps(palut_context *context, const palut_image *image,
                               palut_ramps *found) {
    painting *art = calloc(1, sizeof *art);
    if (!art)
        return fail_memory(context);
    const bool whole = walk_image(art, image);
    const palut_status status = whole || art->too_many ? PALUT_OK : fail_memory(context);
    if (status == PALUT_OK)
        *found = (palut_ramps){0};
    if (whole)
        find_ramps(art, found);
    color_set_free(&art->colors);
    free(art);
    return status;
}
