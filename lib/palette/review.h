/* What a remapping would do to an image, and whether it may. */
#ifndef PALUT_PALETTE_REVIEW_H
#define PALUT_PALETTE_REVIEW_H

#include "palette/remap.h"

typedef struct place_name {
    char text[64];
} place_name;

/* "x,y", and the frame if there are several. */
place_name name_place(const palut_image *image, size_t pixel);

static inline bool same_look(palut_color a, palut_color b) {
    return a.a == 0 ? b.a == 0 : color_equal(a, b);
}

/* Refuses what must not be lost, warns of what may, and adds up the pixels that will change. */
palut_status review_remapping(palut_context *context, const remapping *plan, uint64_t *changed);

#endif
