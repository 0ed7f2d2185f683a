#include "formats/art.h"

#include "core/ratio.h"
#include "image/edit.h"

static void cover_indices(const palut_context *context, cycling_art *art) {
    uint32_t counts[MAX_INDEXED];
    image_count_indices(art->image, counts);
    size_t needed = MAX_INDEXED;
    while (!counts[needed - 1])
        needed--;
    if (needed > art->palette_size)
        warning(context, "pixels use index %zu, but the palette has %zu entries; black fills it up",
                needed - 1, art->palette_size);
    while (art->palette_size < needed)
        art->palette[art->palette_size++] = (palut_color){0, 0, 0, 255};
}

static void drop_unplayable_ranges(const palut_context *context, cycling_art *art) {
    size_t kept = 0;
    for (size_t i = 0; i < art->ranges.count; i++) {
        const palut_range range = art->ranges.range[i];
        if (range.high >= art->palette_size)
            warning(context, "range %d-%d is outside the palette of %zu entries, and is dropped",
                    range.low, range.high, art->palette_size);
        else if (!ratio_is_within(range.rate, MAX_RATE))
            warning(context, "range %d-%d takes more than %d steps a second, and is dropped",
                    range.low, range.high, MAX_RATE);
        else
            art->ranges.range[kept++] = range;
    }
    art->ranges.count = kept;
}

static palut_status read_art(palut_context *context, palut_bytes bytes, cycling_art *art) {
    if (is_iff(bytes))
        TRY(ilbm_read(context, bytes, art));
    else if (is_canvas_cycle(bytes))
        TRY(canvas_cycle_read(context, bytes, art));
    else
        return fail(context, PALUT_ERROR_FORMAT, "%s",
                    bytes.size ? "not a PNG, an ILBM or PBM picture, or a CanvasCycle scene"
                               : "the file is empty");
    cover_indices(context, art);
    drop_unplayable_ranges(context, art);
    image_set_palette(art->image, art->palette, art->palette_size, SAME_LOOK);
    return palut_image_set_ranges(context, art->image, &art->ranges);
}

palut_status palut_cycling_art_decode(palut_context *context, palut_bytes bytes,
                                      palut_image **image) {
    if (palut_is_png(bytes))
        return palut_image_decode(context, bytes, image);
    cycling_art art = {0};
    const palut_status status = read_art(context, bytes, &art);
    if (status == PALUT_OK)
        *image = art.image;
    else
        palut_image_free(art.image);
    return status;
}
