/* Colours in reports, shown as well as named where standard output is a terminal. */
#ifndef PALUT_CMD_SWATCHES_H
#define PALUT_CMD_SWATCHES_H

#include "report.h"

bool shows_swatches(void);
/* Two columns of the colour, or dots if it is fully transparent. */
void print_swatch(FILE *out, palut_color color);
/* #rrggbb, or #rrggbbaa if it is not opaque. */
void print_color(FILE *out, palut_color color, bool with_swatch);

#endif
