#ifndef PALUT_PREVIEW_SHEET_H
#define PALUT_PREVIEW_SHEET_H

#include "preview/preview.h"

/* Draws one page of a preview that has its layout. */
palut_status sheet_encode(palut_context *context, const palut_preview *preview, size_t page,
                          palut_image_format format, palut_bytes *bytes);

#endif
