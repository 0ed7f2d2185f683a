/* The mapping in which each named colour takes its lighter and darker shades with it.
 * palette/family.h says which colours those are; this says where they go. */
#ifndef PALUT_LUT_SHADE_H
#define PALUT_LUT_SHADE_H

#include "lut/swap.h"
#include "lut/table.h"
#include "palette/family.h"

typedef struct ramp_move {
    family from;
    oklch to;
    oklab head;     /* that of `from` */
    double novelty; /* 0 if the two have one hue and chroma, and 1 if they are plainly different */
    bool stays;
    bool listed; /* the user has named its shades */
} ramp_move;

/* A move for each of the swap's colours, for the caller to free. */
palut_status shade_fit(palut_context *context, const color_swap *swap, double spread,
                       ramp_move **moves);
void shade_map(const ramp_move *moves, const color_swap *swap, real_color *colors, size_t count);

/* Adds the colours of `members` to a swap of one colour, as its shades whatever they look like.
 * No two get the same partner. */
palut_status shade_members(palut_context *context, const ramp_move *move,
                           const palut_palette *members, color_swap *swap);

#endif
