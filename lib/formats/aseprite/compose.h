/* One frame of a sprite, drawn from its cels. */
#ifndef PALUT_FORMATS_ASEPRITE_COMPOSE_H
#define PALUT_FORMATS_ASEPRITE_COMPOSE_H

#include "formats/aseprite/sprite.h"

/* A pixel, and the entry that last gave it its colour. Blending may have taken the two apart. */
typedef struct dot {
    palut_color color;
    uint8_t index;
} dot;

typedef struct composer {
    const palut_sprite *sprite;
    const bool *shown;               /* by layer */
    palut_color colors[MAX_INDEXED]; /* by index; clear past the palette's end */
    dot ground;                      /* what a frame starts as */
    uint8_t **tiles;                 /* by tileset, inflated if it is needed */
    dot *row;
    dot *surfaces[MAX_GROUP_DEPTH + 2]; /* the frame, and the open group at each depth */
    struct placing *order;              /* room for every layer */
} composer;

/* For frames that check_frames has passed. Close the composer even after a failure. */
palut_status composer_open(palut_context *context, const palut_sprite *sprite, const bool *shown,
                           composer *out);
/* Leaves the frame in surfaces[0]. Set `colors` and `ground` first. */
palut_status compose_frame(palut_context *context, const composer *with, size_t frame);
void composer_close(composer *with);

#endif
