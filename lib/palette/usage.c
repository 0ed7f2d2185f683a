/* How an image uses its colours. A bit for each RGB value bounds the memory, even for an atlas. */
#include "core/color.h"
#include "image/pixels.h"

#include <stdlib.h>

enum { BLOCK_PIXELS = 4096 };

static void count_pixel(palut_color color, uint8_t *seen, palut_image_usage *usage) {
    usage->transparent += color.a == 0;
    usage->translucent += color.a != 0 && color.a != 255;
    const uint32_t rgb = color_pack(color) & RGB_MASK;
    if (color.a != 0 && !(seen[rgb / 8] >> rgb % 8 & 1)) {
        seen[rgb / 8] |= (uint8_t)(1 << rgb % 8);
        usage->colors++;
    }
}

palut_status palut_image_measure(palut_context *context, const palut_image *image,
                                 palut_image_usage *usage) {
    uint8_t *seen = calloc(RGB_MASK / 8 + 1, 1);
    if (!seen)
        return fail_memory(context);
    *usage = (palut_image_usage){0};
    for (size_t first = 0; first < image->pixel_count; first += BLOCK_PIXELS) {
        palut_color block[BLOCK_PIXELS];
        const size_t count = min_size(BLOCK_PIXELS, image->pixel_count - first);
        image_read_pixels(image, first, count, block);
        for (size_t i = 0; i < count; i++)
            count_pixel(block[i], seen, usage);
    }
    free(seen);
    if (image->type == PALUT_PIXEL_INDEXED)
        image_count_indices(image, usage->entry_pixels);
    return PALUT_OK;
}
