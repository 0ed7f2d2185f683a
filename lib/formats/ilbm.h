/* What the reader and the writer of IFF pictures share. */
#ifndef PALUT_FORMATS_ILBM_H
#define PALUT_FORMATS_ILBM_H

#include "image/image.h"

enum { BMHD_BYTES = 20 };
enum { MASK_PLANE = 1, MASK_TRANSPARENT_COLOR = 2 };
enum { UNPACKED, BYTE_RUN, VERTICAL_RUN };

/* Of one row. */
static inline size_t plane_bytes(size_t width) {
    return (width + 15) / 16 * 2;
}

palut_status ilbm_write(palut_context *context, const frame_source *source, palut_bytes *bytes);

#endif
