/* The table of image formats. A new one is its reader or writer, a value of palut_image_format, and
 * a row in table.c. */
#ifndef PALUT_FORMATS_FORMAT_H
#define PALUT_FORMATS_FORMAT_H

#include "image/image.h"

typedef struct image_format {
    const char *name;
    const char *extensions; /* as in palut_image_format_info */
    bool (*recognize)(palut_bytes bytes);
    /* Bytes of decoded pixels, from the headers alone. NULL if a file tells only by being read. */
    uint64_t (*footprint)(palut_bytes bytes);
    /* `image` starts as NULL, and is the caller's to free even after a failure. */
    palut_status (*read)(palut_context *context, palut_bytes bytes, palut_image **image);
    /* NULL if palut only reads it. The image has an `origin` only if that is of this format. */
    palut_status (*write)(palut_context *context, const frame_source *source, palut_bytes *bytes);
} image_format;

extern const image_format png_image_format, gif_image_format, ilbm_image_format,
    canvas_cycle_image_format;
extern const image_format aseprite_image_format;

/* palut_image_encode_as for frames that are made as they are written. */
palut_status encode_frames(palut_context *context, const frame_source *source,
                           palut_image_format format, palut_bytes *bytes);

#endif
