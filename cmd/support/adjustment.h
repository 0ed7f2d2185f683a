/* The options that follow a swap or a LUT, or stand alone: adjustments in Oklch, and --only. */
#ifndef PALUT_CMD_ADJUSTMENT_H
#define PALUT_CMD_ADJUSTMENT_H

#include "files.h"

/* clang-format off */
#define OPTIONS_ADJUST \
    {"only", 0, TAKES_PALETTE, "PALETTE", "change no colour but these", .group = "adjustment"}, \
    {"hue", 0, TAKES_TEXT, "DEGREES", "turn every hue"}, \
    {"saturation", 0, TAKES_TEXT, "FACTOR", "multiply chroma; 0 makes grey"}, \
    {"lightness", 0, TAKES_TEXT, "FACTOR", "multiply lightness"}, \
    {"tint", 0, TAKES_TEXT, "COLOUR:AMOUNT", "mix a colour in, from 0 to 1"}, \
    {"strength", 0, TAKES_FRACTION, "0-1", "how far each colour moves (default 1)"}
/* clang-format on */

/* Whether the options change colours even with no swap or LUT before them. */
bool adjusts_colors(const invocation *call);
/* Exits with status 2 unless the option, if given, is a number in that range. */
double option_real(const invocation *call, const char *name, double least, double most,
                   double absent);

/* Reads the options once for all variants, since --only may be a pipe. Whatever the outcome, the
 * caller frees `only`, to which `change` points. */
typedef struct adjustment {
    palut_adjustment change;
    palut_palette *only;
    double strength;
    bool given;
} adjustment;

/* `strength` is what to build into the LUT. */
bool load_adjustment(const invocation *call, worker *self, double strength, adjustment *adjust);
/* `*lut` may be NULL, and stays so if there is nothing to do. */
bool adjust_lut(worker *self, const adjustment *adjust, palut_lut **lut);

#endif
