/* How an image uses its colours. A bit for each RGB value bounds the memory, even for an atlas. */
#include "core/color.h"
#include "image/pixels.h"

#include <stdlib.h>

enum { BLOCK_PIXELS = 4096 };

static void count_pixels(palut_color color, uint64_t count, uint8_t *seen,
                         palut_image_usage *usage) {
    usage->transparent += color.a == 0 ? count : 0;
    usage->translucent += color.a != 0 && color.a != 255 ? count : 0;
    const uint32_t rgb = color_pack(color) & RGB_MASK;
    if (color.a != 0 && !(seen[rgb / 8] >> rgb % 8 & 1)) {
        seen[rgb / 8] |= (uint8_t)(1 << rgb % 8);
        usage->colors++;
    }
}

static void count_blocks(const palut_image *image, uint8_t *seen, palut_image_usage *usage) {
    for (size_t first = 0; first < image->pixel_count; first += BLOCK_PIXELS) {
        palut_color block[BLOCK_PIXELS];
        const size_t count = min_size(BLOCK_PIXELS, image->pixel_count - first);
        image_read_pixels(image, first, count, block);
        for (size_t i = 0; i < count; i++)
            count_pixels(block[i], 1, seen, usage);
    }
}

/* An image with one byte for each pixel has at most 256 colours to look at. */
static void count_bytes(const palut_image *image, uint8_t *seen, palut_image_usage *usage) {
    uint32_t counts[MAX_INDEXED];
    image_count_indices(image, counts);
    for (size_t i = 0; i < MAX_INDEXED; i++) {
        const uint8_t level = (uint8_t)i;
        palut_color color = {level, level, level, image->has_key && image->key[0] == i ? 0 : 255};
        if (image->type == PALUT_PIXEL_INDEXED) {
            color = image->palette[i];
            usage->entry_pixels[i] = counts[i];
        }
        if (counts[i])
            count_pixels(color, counts[i], seen, usage);
    }
}

palut_status palut_image_measure(palut_context *context, const palut_image *image,
                                 palut_image_usage *usage) {
    uint8_t *seen = calloc(RGB_MASK / 8 + 1, 1);
    if (!seen)
        return fail_memory(context);
    *usage = (palut_image_usage){0};
    (image_pixel_bytes(image) == 1 ? count_bytes : count_blocks)(image, seen, usage);
    free(seen);
    return PALUT_OK;
}
