/* The chunks that describe the pixels, to and from the fields of an image. */
#ifndef PALUT_FORMATS_PNG_HEADER_H
#define PALUT_FORMATS_PNG_HEADER_H

#include "formats/png/chunks.h"
#include "image/image.h"

/* The chunks that palette_chunks_write and ranges_chunks_write make from the image. */
#define PALETTE_CHUNKS "PLTE tRNS bKGD hIST cyCL crNg"

/* IHDR. */
palut_status header_read(palut_context *context, palut_bytes file, palut_image *image);
void header_write(buffer *out, const palut_image *image);

palut_status palette_chunks_read(palut_context *context, palut_bytes file, palut_image *image);
void palette_chunks_write(buffer *out, const palut_image *image);

/* cyCL and crNg, as specified in palut-formats(5). */
palut_status ranges_chunks_read(palut_context *context, palut_bytes file, palut_image *image);
void ranges_chunks_write(buffer *out, const palut_image *image);

#endif
