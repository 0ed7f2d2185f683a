/* The frames of a cycle: how many, how fast, and the palette of each. */
#ifndef PALUT_CYCLE_TIMELINE_H
#define PALUT_CYCLE_TIMELINE_H

#include "cycle/pace.h"

struct palut_cycle {
    palut_image *image;
    palut_range_list ranges;
    pace paces[PALUT_MAX_RANGES]; /* by range */
    palut_ratio fps;
    uint32_t frames;
    bool blend, nudged;
};

/* Does to any palette what the frame does to the picture's own. */
void cycle_turn(const palut_cycle *cycle, uint32_t frame, palut_color colors[MAX_INDEXED]);
/* The palette that shows the frame. */
void cycle_colors(const palut_cycle *cycle, uint32_t frame, palut_color colors[MAX_INDEXED]);
/* For each index, the entry of the picture's own palette whose colour it shows, blending aside. */
void cycle_sources(const palut_cycle *cycle, uint32_t frame, uint8_t sources[MAX_INDEXED]);

#endif
