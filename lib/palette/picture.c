#include "palette/picture.h"

#include "core/color.h"
#include "core/ratio.h"
#include "image/pixels.h"

#include <stdlib.h>

/* Swatches fit if their side divides every position at which the colour changes. */
static uint32_t largest_swatch(const palut_image *image, const palut_color *pixels) {
    uint64_t side = greatest_divisor(image->width, image->height);
    for (uint32_t y = 0; y < image->height && side > 1; y++) {
        const palut_color *row = pixels + (size_t)y * image->width;
        for (uint32_t x = 0; x < image->width; x++) {
            if (x > 0 && !color_equal(row[x], row[x - 1]))
                side = greatest_divisor(side, x);
            if (y > 0 && !color_equal(row[x], (row - image->width)[x]))
                side = greatest_divisor(side, y);
        }
    }
    return (uint32_t)side;
}

static palut_status read_swatches(palut_context *context, const palut_image *image,
                                  const palut_color *pixels, uint32_t side,
                                  palut_palette *palette) {
    if (image->width % side != 0 || image->height % side != 0)
        return fail(context, PALUT_ERROR_MISMATCH, "%ux%u pixels do not divide into swatches of %u",
                    image->width, image->height, side);
    palette->swatch = side;
    for (size_t y = side / 2; y < image->height; y += side) /* the middle, clear of grid lines */
        for (size_t x = side / 2; x < image->width; x += side)
            TRY(palette_append(context, palette, pixels[y * image->width + x]));
    return PALUT_OK;
}

static palut_status read_distinct(palut_context *context, const palut_image *image,
                                  palut_palette *palette) {
    palut_tally *tally;
    palut_palette *found = NULL;
    TRY(palut_tally_new(context, false, &tally));
    palut_status status = palut_tally_add_image(context, tally, image, 0);
    if (status == PALUT_OK)
        status = palut_tally_extract(context, tally, &(palut_extract_options){0}, &found);
    for (size_t i = 0; status == PALUT_OK && i < found->size; i++)
        status = palette_append(context, palette, found->colors[i]);
    palut_palette_free(found);
    palut_tally_free(tally);
    return status;
}

static palut_status read_picture(palut_context *context, const palut_image *image,
                                 const palut_color *pixels, palut_palette *palette) {
    const uint32_t side = context->swatch ? context->swatch : largest_swatch(image, pixels);
    if (context->swatch || (!image->animated && (side > 1 || image->height == 1)))
        return read_swatches(context, image, pixels, side, palette);
    if (image->type != PALUT_PIXEL_INDEXED)
        return read_distinct(context, image, palette);
    for (size_t i = 0; i < image->palette_size; i++)
        TRY(palette_append(context, palette, image->palette[i]));
    return PALUT_OK;
}

palut_status picture_read_entries(palut_context *context, const palut_image *image,
                                  palut_palette *palette) {
    if (image->format != PALUT_IMAGE_NONE)
        palette->format = palut_image_format_describe(image->format).name;
    palut_color *pixels = image_all_pixels(image);
    const palut_status status =
        pixels ? read_picture(context, image, pixels, palette) : fail_memory(context);
    free(pixels);
    return status;
}
