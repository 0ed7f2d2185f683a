/* For each small cell of the colour cube, the few named colours that can be nearest in it. With
 * these, all 16 million colours need no search of the whole palette. */
#ifndef PALUT_LUT_SNAP_CELLS_H
#define PALUT_LUT_SNAP_CELLS_H

#include "lut/snap.h"
#include "lut/snap_scan.h"

typedef struct snap_cells snap_cells;

/* Points into `snap` and `swap`. The caller frees *cells, even after a failure. */
palut_status snap_cells_new(palut_context *context, const snapper *snap, const color_swap *swap,
                            snap_cells **cells);
void snap_cells_free(snap_cells *cells);

/* Writes r, g, b for what becomes of each of the 256 colours with that green and blue. */
void snap_paint_line(const snap_cells *cells, uint32_t g, uint32_t b, uint8_t *line);

#endif
