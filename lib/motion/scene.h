/* A still picture, with the flow that each pixel belongs to and the way that it goes. */
#ifndef PALUT_MOTION_SCENE_H
#define PALUT_MOTION_SCENE_H

#include "core/nearest.h"
#include "image/image.h"

enum { MAX_FLOWS = 128, NO_FLOW = 255 };

/* In pixels, with y downwards. */
typedef struct vector {
    float x, y;
} vector;

/* What lies under a pixel's moving detail; see drift.c. */
typedef struct ground {
    color_point color;
    float fade_start; /* as a share of the loop */
} ground;

/* The last three arrays are set only for pixels of a flow. */
typedef struct scene {
    uint32_t width, height;
    size_t area;
    palut_color *colors;
    uint8_t *flow_of;    /* the flow's number, or NO_FLOW */
    bool *moves;         /* if it is of a flow, and that would show there */
    vector *velocities;  /* a step's move */
    color_point *points; /* of the colours */
    ground *grounds;
} scene;

/* Fails if a flow's region does not fit the picture, or is left empty. Close it even then. */
palut_status scene_open(palut_context *context, const palut_image *image, const palut_flow *flows,
                        size_t count, scene *place);
void scene_close(scene *place);

static inline bool flow_wraps(const palut_flow *flow) {
    return !flow->width && !flow->height && !flow->mask && !flow->colors;
}

/* The same direction, one whole pixel along its longer axis, so that every step shows. */
vector one_step(vector direction);

/* field.c: sets the velocities of flow `number`. */
palut_status set_velocities(palut_context *context, scene *place, const palut_flow *flow,
                            uint8_t number);
/* The move that a flow map's colour stands for. */
vector map_velocity(palut_color color);

/* bend.c: turns velocities that all go one way so that they follow the region's banks. */
palut_status bend_velocities(palut_context *context, scene *place, uint8_t number, vector way);

#endif
