/* Writing a LUT, for build-lut and convert-lut. */
#ifndef PALUT_CMD_LUT_OUTPUT_H
#define PALUT_CMD_LUT_OUTPUT_H

#include "lut_source.h"

/* clang-format off */
#define OPTIONS_LUT_OUTPUT \
    {"layout", 'L', TAKES_CHOICE, LUT_LAYOUTS, "the layout (default: by extension, else atlas)"}, \
    {"size", 'S', TAKES_TEXT, "N|auto", "nodes an axis, or the fewest that stay exact"}, \
    {"depth", 0, TAKES_CHOICE, "8|16", "bits a sample in an image"}, \
    OPTION_OUTPUT, OPTION_JSON
/* clang-format on */

/* Exits with status 2 on wrong usage; call it before the work. */
palut_lut_encode_options lut_output_options(const invocation *call);

/* Writes the chain as one LUT, and reports on it. */
bool save_lut(const invocation *call, worker *self, const palut_lut *const *chain, size_t count,
              const palut_lut_encode_options *choices);

#endif
