/* The kernel of search.c: one series against the entries of some blocks. */
#ifndef PALUT_MOTION_SERIES_SCAN_H
#define PALUT_MOTION_SERIES_SCAN_H

#include "core/nearest.h"
#include "core/nearest_scan.h"

typedef struct block_frame {
    float axis[POINT_AXES][SCAN_LANES];
} block_frame;

typedef struct series_blocks {
    size_t frames;
    float first_weight;  /* of frame 0 against each other frame */
    block_frame *colors; /* block after block */
} series_blocks;

/* The nearest entry in the `count` blocks that are listed, in rising order, and of equals the
 * first. Its index is SCAN_LANES times its block, plus its lane. */
typedef scan_hit series_kernel(const series_blocks *all, const uint8_t *listed, size_t count,
                               const color_point *series);
series_kernel series_scan_portable, series_scan_avx2, series_scan_neon;

#endif
