/* The colours of hardware that has fewer than 8 bits a channel. */
#ifndef PALUT_PALETTE_BITS_H
#define PALUT_PALETTE_BITS_H

#include "core/context.h"

/* How many bits a channel has; `channel` is 0 for red, 1 for green and 2 for blue. */
unsigned bits_of_channel(palut_bits bits, size_t channel);
/* The 8-bit sample that a level of `depth` bits stands for: its bits, repeated. */
uint8_t level_to_sample(unsigned level, unsigned depth);
/* The level whose sample is nearest; the lower of two. */
unsigned sample_to_level(uint8_t sample, unsigned depth);
uint8_t sample_snap(uint8_t sample, unsigned depth);
/* Each channel at its nearest level. Alpha stays. */
palut_color color_snap(palut_color color, palut_bits bits);
/* Fails unless `bits` is one of the enum's values. The others take that for granted. */
palut_status bits_check(palut_context *context, palut_bits bits);

#endif
