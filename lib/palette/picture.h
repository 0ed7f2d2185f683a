/* A picture as a palette: a strip or sheet of swatches, else its own table or its colours. */
#ifndef PALUT_PALETTE_PICTURE_H
#define PALUT_PALETTE_PICTURE_H

#include "palette/palette.h"

palut_status picture_read_entries(palut_context *context, const palut_image *image,
                                  palut_palette *palette);

#endif
