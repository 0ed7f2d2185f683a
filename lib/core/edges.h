/* The kernel that finds the edges in a row of RGBA pixels. Art is mostly flat, so work that visits
 * only those has little to do. */
#ifndef PALUT_CORE_EDGES_H
#define PALUT_CORE_EDGES_H

#include "core/cpu.h"
#include "palut.h"

enum { EDGE_PIXELS = 64 };

/* A bit for each pixel that differs from the one before it or the one above, lowest first, among
 * the first `count` or EDGE_PIXELS, whichever is fewer. It reads row[-1]. `above` may be `row`. */
typedef uint64_t edge_kernel(const palut_color *row, const palut_color *above, size_t count);
edge_kernel find_edges_portable, find_edges_avx2, find_edges_neon;

static inline uint64_t find_edges(const palut_color *row, const palut_color *above, size_t count) {
    return BEST_KERNEL(find_edges)(row, above, count);
}

#endif
