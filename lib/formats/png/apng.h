/* The frames of a PNG, animated or not, and the chunks that hold their pixels. */
#ifndef PALUT_FORMATS_PNG_APNG_H
#define PALUT_FORMATS_PNG_APNG_H

#include "formats/png/chunks.h"
#include "image/image.h"

/* The chunks that the functions here read and write. */
#define FRAME_CHUNKS "acTL fcTL IDAT fdAT"

/* Sets the image's frames and pixel count, once its header is read. */
palut_status frames_read(palut_context *context, palut_bytes file, palut_image *image);
/* Puts the number of frames that were read into the acTL of the image's own copy of its file. */
void settle_frame_count(palut_image *image);

/* Appends the next frame's zlib stream. Start `offset` at 0. */
void frame_stream_read(palut_bytes file, size_t *offset, buffer *stream);

/* Writes frame `index` from its zlib stream. Start `sequence` at 0. */
void frame_write(buffer *out, const palut_image *image, size_t index, palut_bytes stream,
                 uint32_t *sequence);

#endif
