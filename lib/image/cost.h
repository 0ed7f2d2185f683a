/* How an algorithm asks what an image would cost to store, without knowing in what format. */
#ifndef PALUT_IMAGE_COST_H
#define PALUT_IMAGE_COST_H

#include "image/image.h"

typedef enum cost_kind {
    COST_AS_IT_IS, /* the bytes that it would take if it were written now */
    COST_ESTIMATE, /* quick, and good only for comparing with other estimates */
    COST_LEAST /* the fewest bytes that a search finds; left unchanged, it is written in those */
} cost_kind;

typedef palut_status image_cost(palut_context *context, palut_image *image, cost_kind kind,
                                size_t *bytes);

#endif
