#ifndef PALUT_CYCLE_PACK_H
#define PALUT_CYCLE_PACK_H

#include "image/image.h"

typedef palut_color palette_row[MAX_INDEXED];

/* Textures for an indexed still and `count` rows of colours, of which the first is its palette. */
palut_status pack_rows(palut_context *context, const palut_image *picture, const palut_color *rows,
                       size_t count, const palut_pack_options *options, palut_textures *textures);

#endif
