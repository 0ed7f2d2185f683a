/* An animation as a viewer shows it: each frame drawn over what the one before left. */
#ifndef PALUT_IMAGE_CANVAS_H
#define PALUT_IMAGE_CANVAS_H

#include "image/image.h"

typedef struct canvas {
    const palut_image *image;
    const image_frame *shown; /* NULL before the first */
    palut_color *pixels;      /* the image's width by its height */
    palut_color *beneath;     /* what the frame shown covers, if its disposal brings that back */
    palut_color *row;
} canvas;

/* Close the canvas even after a failure. */
palut_status canvas_open(palut_context *context, const palut_image *image, canvas *view);
/* Draws the next frame; false after the last. */
bool canvas_advance(canvas *view);
void canvas_close(canvas *view);

#endif
