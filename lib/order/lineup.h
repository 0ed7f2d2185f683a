#ifndef PALUT_ORDER_LINEUP_H
#define PALUT_ORDER_LINEUP_H

#include "image/ranges.h"
#include "order/survey.h"

#include <stdlib.h>

enum { SHORTEST_RUN = 3 };

/* A list of entries, with what the picture says of them. Runs are ranges of places in the list. */
typedef struct lineup {
    const uint8_t *entries;
    size_t count;
    const survey *seen;
    const affinity *near;
    const uint64_t *pixels; /* by entry */
} lineup;

static inline float near_at(const lineup *line, size_t a, size_t b) {
    return line->near->of[line->entries[a]][line->entries[b]];
}

static inline uint64_t pixels_at(const lineup *line, size_t at) {
    return line->pixels[line->entries[at]];
}

static inline uint64_t pixels_between(const lineup *line, size_t low, size_t high) {
    uint64_t sum = 0;
    for (size_t at = low; at <= high; at++)
        sum += pixels_at(line, at);
    return sum;
}

/* A pattern that repeats uses its entries about equally; a ring that comes by chance does not.
 * This is the rarest entry's pixels as a part of the mean. */
static inline float evenness(const lineup *line, size_t low, size_t high) {
    uint64_t fewest = UINT64_MAX;
    for (size_t at = low; at <= high; at++)
        fewest = pixels_at(line, at) < fewest ? pixels_at(line, at) : fewest;
    return (float)(fewest * (high - low + 1)) / (float)pixels_between(line, low, high);
}

static inline int32_t color_step(palut_color p, palut_color q) {
    return abs(p.r - q.r) + abs(p.g - q.g) + abs(p.b - q.b) + abs(p.a - q.a);
}

static inline void add_run(palut_runs *runs, size_t low, size_t high, bool closed) {
    const palut_range range = {(uint8_t)low, (uint8_t)high, {DEFAULT_RATE, 1}, PALUT_CYCLE_FORWARD};
    runs->run[runs->count++] = (palut_run){.range = range, .closed = closed};
}

#endif
