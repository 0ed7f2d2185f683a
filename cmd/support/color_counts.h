/* The report of extract-palette --counts. */
#ifndef PALUT_CMD_COLOR_COUNTS_H
#define PALUT_CMD_COLOR_COUNTS_H

#include "batch.h"

/* As text, or as JSON with the palette. A rank is an index among the batch's files. */
void print_color_counts(const batch *work, palut_color_counts counts, const palut_palette *palette);

#endif
