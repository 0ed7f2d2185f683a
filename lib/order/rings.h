/* Rings: entries that each have the next and the one before as their two closest. */
#ifndef PALUT_ORDER_RINGS_H
#define PALUT_ORDER_RINGS_H

#include "order/entry_list.h"

/* Two places in a list. A place that has no such partners names itself. */
typedef struct closest {
    size_t first, second;
} closest;

/* Walks from `start` between entries that are each among the other's closest two. Returns the
 * length of the ring that this makes, or 0 if it makes none whose first place is `start`. */
size_t ring_walk(const entry_list *list, const closest *pairs, size_t start, uint8_t *ring);

/* Finds the rings that are plain along one direction alone, or by votes, and leaves them no
 * affinity but their own links. What they meet in other directions is a backdrop, or a second loop
 * that is woven into them. `loops` are those that all directions show together; `colors` is by
 * entry. */
void rings_isolate(const entry_list *list, const palut_runs *loops, const palut_color *colors,
                   affinity *near);

#endif
