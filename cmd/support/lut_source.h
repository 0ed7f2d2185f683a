/* LUTs as the command line gives them: as a file, or as --from and an edited palette. */
#ifndef PALUT_CMD_LUT_SOURCE_H
#define PALUT_CMD_LUT_SOURCE_H

#include "adjustment.h"

extern const choice swap_modes[];
extern const choice lut_layouts[];
extern const choice interpolations[];

/* clang-format off */
/* The layouts that hold a lattice in an image, which shaders read too. */
#define CHOICES_LUT_IMAGE \
    {"atlas", PALUT_LUT_ATLAS}, \
    {"tiles", PALUT_LUT_TILES}, \
    {"strip", PALUT_LUT_STRIP}, \
    {"unity", PALUT_LUT_UNITY}, \
    {"column", PALUT_LUT_COLUMN}, \
    {"hald", PALUT_LUT_HALD}
#define OPTIONS_SWAP \
    {"from", 'f', TAKES_PALETTE, "PALETTE", "the reference palette, or a sprite", \
     .group = "swap"}, \
    {"to", 't', TAKES_PALETTE, "PALETTE", "the edited palette, or the repainted sprite"}, \
    {"mode", 'm', TAKES_CHOICE, NULL, \
     "what becomes of other colours (default exact)", \
     .choices = swap_modes}, \
    {"majority", 0, TAKES_NOTHING, NULL, "a colour with several partners takes the commonest"}, \
    {"tolerance", 0, TAKES_INTEGER, "N", "a colour within N levels of a named one counts as it", 0, 255}, \
    {"spread", 0, TAKES_TEXT, "DEGREES", "with --mode ramp, a family's width in hue"}, \
    OPTIONS_ADJUST
#define OPTIONS_LUT_INPUT \
    {"input-layout", 0, TAKES_CHOICE, NULL, "how the LUT is laid out (default: detected)", \
     .choices = lut_layouts, .group = "the LUT to read"}, \
    {"interp", 'I', TAKES_CHOICE, NULL, "how the LUT is sampled", \
     .choices = interpolations}, \
    {"row", 0, TAKES_TEXT, "N|NAME", "which of the LUT's variants or stacked strips, from 1"}
/* clang-format on */

/* A palette argument, read once, since it may be a pipe. Start from {0}. */
typedef struct swap_side {
    const char *argument;
    palut_bytes bytes;
    palut_image *image; /* if it is a PNG */
} swap_side;

/* Exits with status 2 unless the options of OPTIONS_SWAP make sense together. */
void check_swap_options(const invocation *call);

bool load_side(worker *self, const char *argument, swap_side *side);
bool side_palette(worker *self, const swap_side *side, palut_palette **palette);
void side_free(swap_side *side);

/* If `from` was never loaded, the LUT pulls colours towards `to`. */
bool load_swap(const invocation *call, worker *self, const swap_side *from, const char *to,
               palut_lut **lut);
/* What the options of OPTIONS_LUT_INPUT say. */
palut_lut_decode_options lut_input_options(const invocation *call);
bool load_lut(worker *self, const char *path, palut_lut_decode_options choices, palut_lut **lut);

#endif
