/* Loops: entries that the picture steps through again and again, the surest sign of cycling.
 */
#ifndef PALUT_ORDER_LOOPS_H
#define PALUT_ORDER_LOOPS_H

#include "order/entry_list.h"

/* Finds the loops whose entries already stand in order. They come in no useful order. */
void loops_find(const entry_list *list, palut_runs *runs);

/* Finds the loops that are plain wherever their entries stand. `entries` receives the list with
 * these moved to its end, and `runs` their places there. Returns how many entries come before. */
size_t loops_gather(const entry_list *list, uint8_t *entries, palut_runs *runs);

/* affinity_new, with the loops made plain that only one direction shows. */
affinity *loops_affinity(const adjacency *adjacent, const palut_color *colors,
                         const uint64_t *pixels, const uint8_t *entries, size_t count);

/* Starts a loop after its sharpest change of colour, and turns it so that cycling forward moves
 * downward, or else outward or to the right. */
void loop_settle(const adjacency *adjacent, const palut_color *palette, uint8_t *loop,
                 size_t count);

#endif
