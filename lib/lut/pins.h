/* Named colours in a lattice that is too coarse to have a node for each. A pin is a named colour
 * with the colour that it must become. */
#ifndef PALUT_LUT_PINS_H
#define PALUT_LUT_PINS_H

#include "lut/lut.h"

/* How many of the chain's first LUTs are exact swaps. */
size_t leading_swaps(lut_chain chain);

/* The colours that those swaps name, or else the first LUT, and what the chain makes of them. */
palut_status pins_of_chain(palut_context *context, lut_chain chain, color_swap *pins);

/* The layout's least size at which no two pins with different partners share a nearest node. */
palut_status pins_least_size(palut_context *context, const color_swap *pins,
                             palut_lut_layout layout, uint32_t *size);

/* Says how far nearest sampling of the table takes other colours from where the chain does. */
void warn_of_coarseness(const palut_context *context, lut_chain chain, const color_swap *pins,
                        const lut_table *table);

/* Adjusts the nodes so that the pins land on their partners under nearest sampling, or else under
 * tetrahedral. Those that still miss are added to `missed`, with a warning. */
palut_status pins_enforce(palut_context *context, const color_swap *pins, const lut_table *table,
                          bool for_nearest, palut_palette *missed);

#endif
