/* All frames of an image as a GIF's, which can only draw over the screen or clear a box of it. */
#ifndef PALUT_FORMATS_GIF_ANIMATION_H
#define PALUT_FORMATS_GIF_ANIMATION_H

#include "core/buffer.h"
#include "formats/color_table.h"

/* Leaves the table empty if the frames have too many colours between them, or are yet to be made.
 */
palut_status gif_global_table(palut_context *context, const frame_source *source,
                              color_table *table);
palut_status gif_put_frames(palut_context *context, const frame_source *source,
                            const color_table *global, buffer *out);

#endif
