/* A frame's pixels to and from its zlib stream. */
#ifndef PALUT_FORMATS_PNG_SCANLINES_H
#define PALUT_FORMATS_PNG_SCANLINES_H

#include "formats/png/codec.h"
#include "formats/png/filter.h"
#include "image/image.h"

/* Bytes in a row of the file, without its filter byte. */
static inline size_t packed_row_bytes(const palut_image *image, uint32_t width) {
    return ((size_t)width * type_channels(image->type) * image->depth + 7) / 8;
}

/* Both fill the frame's part of the image's samples, unscaled. The first is libpng, which reads
 * everything and has the last word on what is damaged. The second is a shortcut that returns false
 * for anything unusual, and needs one spare byte per row after the frame. */
palut_status decode_with_libpng(palut_context *context, palut_image *image,
                                const image_frame *frame, palut_bytes stream);
bool decode_directly(palut_context *context, palut_image *image, const image_frame *frame,
                     palut_bytes stream);

/* A frame to encode. Its rows come from `paint` if that is set, else from the image's samples. */
typedef struct raster {
    const palut_image *image;
    const image_frame *frame;
    row_painter *paint;
    const void *painter_state;
    uint8_t *kept; /* rows painted already, from `first_kept` to the end of their strip, or NULL */
    uint32_t first_kept;
} raster;

/* Rows of one interlace pass that are filtered and compressed together. */
typedef struct strip {
    size_t pass;
    uint32_t width, first_row, rows;
    size_t stride; /* with the filter byte */
} strip;

/* Cuts a frame into strips, by its size alone, and returns how many. `strips` may be NULL. */
size_t plan_strips(const raster *source, strip *strips);
/* Paints a strip once, however often it is filtered, and leaves `kept` for the caller to free.
 * Returns false when out of memory. */
bool keep_strip(raster *source, const strip *part);
/* Writes rows * stride bytes. Returns false when out of memory. */
bool filter_strip(const raster *source, const strip *part, row_filter filter, uint8_t *out);

/* Chooses filters and a compressor by the context's effort and the content. */
palut_status compress_raster(palut_context *context, const raster *source, palut_bytes *stream);

#endif
