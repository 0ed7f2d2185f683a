/* Finds, in a list of colours, one that is within some levels of a given colour in every channel.
 */
#ifndef PALUT_CORE_VICINITY_H
#define PALUT_CORE_VICINITY_H

#include "core/color_set.h"

typedef struct vicinity vicinity;

/* The colours are packed, and alpha is ignored. The caller frees it; NULL when out of memory. */
vicinity *vicinity_new(const uint32_t *colors, size_t count, uint8_t levels);
/* The index of the nearest such colour, and of equals the first; or NO_INDEX. */
uint32_t vicinity_find(const vicinity *search, uint32_t color);

#endif
