#ifndef PALUT_PREVIEW_CHART_H
#define PALUT_PREVIEW_CHART_H

#include "image/image.h"

/* A test chart twice: on the left as it is, and on the right as the LUT leaves it. The picture is
 * the caller's even after a failure. */
palut_status chart_new(palut_context *context, const palut_lut *lut, palut_image **picture);

#endif
