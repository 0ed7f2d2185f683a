/* cyCL: a version byte, then per range its low and high index, mode, and rate as two be32. */
#include "core/endian.h"
#include "formats/png/header.h"
#include "image/edit.h"

enum { RANGES_VERSION = 1, RANGE_BYTES = 11 };

palut_status ranges_chunk_read(palut_context *context, const chunk *c, palut_image *image) {
    if (c->size && c->data[0] > RANGES_VERSION)
        return fail(context, PALUT_ERROR_FORMAT,
                    "its cycling ranges are in version %d of the cyCL chunk; use a newer palut",
                    c->data[0]);
    const size_t count = c->size / RANGE_BYTES;
    bool sound = image->type == PALUT_PIXEL_INDEXED && c->size % RANGE_BYTES == 1 &&
                 c->data[0] == RANGES_VERSION && count <= PALUT_MAX_RANGES;
    for (size_t i = 0; sound && i < count; i++) {
        const uint8_t *at = c->data + 1 + i * RANGE_BYTES;
        const palut_range range = {
            at[0], at[1], {load_be32(at + 3), load_be32(at + 7)}, (palut_cycle_mode)at[2]};
        sound = range.low <= range.high && range.high < image->palette_size &&
                at[2] <= PALUT_CYCLE_HALF_SINE && range.rate.denominator != 0;
        image->ranges[i] = range;
    }
    if (sound) {
        image->range_count = count;
    } else {
        warning(context, "the cycling ranges in cyCL do not fit this image, and are dropped");
        image_set_ranges(image, NULL, 0);
    }
    return PALUT_OK;
}

void ranges_chunk_write(buffer *out, const palut_image *image) {
    const size_t start = chunk_begin(out, "cyCL");
    buffer_put_byte(out, RANGES_VERSION);
    for (size_t i = 0; i < image->range_count; i++) {
        const palut_range *range = &image->ranges[i];
        buffer_put_byte(out, range->low);
        buffer_put_byte(out, range->high);
        buffer_put_byte(out, (uint8_t)range->mode);
        buffer_put_be32(out, range->rate.numerator);
        buffer_put_be32(out, range->rate.denominator);
    }
    chunk_end(out, start);
}
