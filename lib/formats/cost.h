/* What it costs to store an image, for algorithms that search for the cheapest. */
#ifndef PALUT_FORMATS_COST_H
#define PALUT_FORMATS_COST_H

#include "image/cost.h"

/* The size of the image's PNG file. */
image_cost png_cost;

#endif
