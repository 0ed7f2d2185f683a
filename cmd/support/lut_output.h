/* Writing a LUT, for build-lut and convert-lut. */
#ifndef PALUT_CMD_LUT_OUTPUT_H
#define PALUT_CMD_LUT_OUTPUT_H

#include "variants.h"

extern const choice lut_depths[];

/* clang-format off */
#define OPTIONS_LUT_OUTPUT \
    {"layout", 'L', TAKES_CHOICE, NULL, "the layout (default: by extension, else atlas)", \
     .choices = lut_layouts, .group = "the LUT to write"}, \
    {"size", 'S', TAKES_TEXT, "N|auto", "nodes an axis, or the fewest that stay exact"}, \
    {"depth", 0, TAKES_CHOICE, NULL, "bits a sample in an image", \
     .choices = lut_depths}, \
    OPTION_OUTPUT, OPTION_JSON
/* clang-format on */

/* Exits with status 2 on wrong usage; call it before the work. */
palut_lut_encode_options lut_output_options(const invocation *call);

/* Writes the list as one file, and reports on it. */
bool save_lut(const invocation *call, worker *self, const lut_list *list,
              const palut_lut_encode_options *choices);

#endif
