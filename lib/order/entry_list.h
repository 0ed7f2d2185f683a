#ifndef PALUT_ORDER_ENTRY_LIST_H
#define PALUT_ORDER_ENTRY_LIST_H

#include "image/ranges.h"
#include "order/affinity.h"

#include <stdlib.h>

enum { SHORTEST_RUN = 3 };

/* A list of entries, with what the picture says of them. A place is a position in the list, and
 * the ends of the runs found in it are places. */
typedef struct entry_list {
    const uint8_t *entries;
    size_t count;
    const adjacency *adjacent;
    const affinity *near;
    const uint64_t *pixels; /* by entry */
} entry_list;

static inline float affinity_at(const entry_list *list, size_t a, size_t b) {
    return list->near->of[list->entries[a]][list->entries[b]];
}

static inline uint64_t pixels_at(const entry_list *list, size_t at) {
    return list->pixels[list->entries[at]];
}

static inline uint64_t pixels_between(const entry_list *list, size_t low, size_t high) {
    uint64_t sum = 0;
    for (size_t at = low; at <= high; at++)
        sum += pixels_at(list, at);
    return sum;
}

/* A pattern that repeats uses its entries about equally; a ring that comes by chance does not.
 * This is the rarest entry's pixels as a part of the mean. */
static inline float evenness(const entry_list *list, size_t low, size_t high) {
    uint64_t fewest = UINT64_MAX;
    for (size_t at = low; at <= high; at++)
        fewest = pixels_at(list, at) < fewest ? pixels_at(list, at) : fewest;
    return (float)(fewest * (high - low + 1)) / (float)pixels_between(list, low, high);
}

static inline int32_t color_step(palut_color p, palut_color q) {
    return abs(p.r - q.r) + abs(p.g - q.g) + abs(p.b - q.b) + abs(p.a - q.a);
}

static inline void add_run(palut_runs *runs, size_t low, size_t high, bool closed) {
    const palut_range range = {(uint8_t)low, (uint8_t)high, {DEFAULT_RATE, 1}, PALUT_CYCLE_FORWARD};
    runs->run[runs->count++] = (palut_run){.range = range, .closed = closed};
}

#endif
