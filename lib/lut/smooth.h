/* A continuous mapping that takes named colours to their partners. */
#ifndef PALUT_LUT_SMOOTH_H
#define PALUT_LUT_SMOOTH_H

#include "lut/patches.h"
#include "lut/swap.h"
#include "lut/table.h"

/* Other colours move as the named ones around them do or, with `pulls`, are drawn to them. The
 * swap must not be empty, and the centres are the caller's to free. */
palut_status smooth_fit(palut_context *context, const color_swap *swap, bool pulls,
                        radial_field *field);
void smooth_map(const radial_field *field, const color_swap *swap, real_color *colors,
                size_t count);
/* Writes r, g, b for what the field makes of each of the 256 colours with that green and blue.
 * Named colours that share a centre are left for the caller to set. `patches` may be NULL. */
void smooth_paint_line(const radial_field *field, const patchwork *patches, uint32_t g, uint32_t b,
                       uint8_t *line);

#endif
