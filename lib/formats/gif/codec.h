/* What the parts of the GIF format give each other, and the rest of the library. */
#ifndef PALUT_FORMATS_GIF_CODEC_H
#define PALUT_FORMATS_GIF_CODEC_H

#include "formats/gif/blocks.h"

palut_status gif_write(palut_context *context, const frame_source *source, palut_bytes *bytes);

/* Changes the colours of `entries`, an RGB image of one row, where they are. */
typedef palut_status entry_recolorer(palut_context *context, const void *state,
                                     palut_image *entries);

/* The same file with other colours in its tables. No pixel is decompressed. */
palut_status gif_recolor(palut_context *context, palut_bytes bytes, entry_recolorer *recolor,
                         const void *state, palut_bytes *result);

#endif
