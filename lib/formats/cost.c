#include "formats/cost.h"

#include "image/edit.h"

/* Found by trial: it ranks candidates without trying every filter, as MAX_EFFORT does. */
enum { ESTIMATE_EFFORT = 6 };

/* An image fresh from decoding encodes to the very bytes that it came from, whatever the effort. */
static palut_status adopt(palut_context *context, palut_bytes png, palut_image *image) {
    palut_image *decoded;
    TRY(palut_image_decode(context, png, &decoded));
    image_exchange(image, decoded);
    palut_image_free(decoded);
    return PALUT_OK;
}

palut_status png_cost(palut_context *context, palut_image *image, cost_kind kind, size_t *bytes) {
    const uint8_t own_effort = context->effort;
    if (kind != COST_AS_IT_IS)
        context->effort = kind == COST_LEAST ? MAX_EFFORT : ESTIMATE_EFFORT;
    palut_bytes png = {0};
    palut_status status = palut_image_encode(context, image, &png);
    context->effort = own_effort;
    *bytes = png.size;
    if (status == PALUT_OK && kind == COST_LEAST)
        status = adopt(context, png, image);
    palut_bytes_free(&png);
    return status;
}
