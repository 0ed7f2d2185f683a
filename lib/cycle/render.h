/* A cycle's frames as still images, or as one animation. */
#ifndef PALUT_CYCLE_RENDER_H
#define PALUT_CYCLE_RENDER_H

#include "image/image.h"

/* Each frame after the first covers only what changed. Close `frames` even after a failure. */
palut_status cycle_frames_open(palut_context *context, const palut_cycle *cycle, uint32_t scale,
                               frame_source *frames);
void cycle_frames_close(const frame_source *frames);

#endif
