#include "core/edges.h"

#include <string.h>

uint64_t find_edges_portable(const palut_color *row, const palut_color *above, size_t count) {
    const size_t bytes = EDGE_PIXELS * sizeof *row;
    if (count >= EDGE_PIXELS && memcmp(row, row - 1, bytes) == 0 && memcmp(row, above, bytes) == 0)
        return 0;
    uint64_t edges = 0;
    for (size_t i = 0; i < count && i < EDGE_PIXELS; i++)
        edges |= (uint64_t)((memcmp(row + i, row + i - 1, sizeof *row) != 0) |
                            (memcmp(row + i, above + i, sizeof *row) != 0))
                 << i;
    return edges;
}

#ifdef HAVE_AVX2
#include <immintrin.h>

enum { LANES = 8 };

TARGET_AVX2 ALWAYS_INLINE uint64_t lane_edges(const palut_color *row, const palut_color *above,
                                              size_t at) {
    const __m256i own = _mm256_loadu_si256((const __m256i *)(row + at));
    const __m256i same = _mm256_and_si256(
        _mm256_cmpeq_epi32(own, _mm256_loadu_si256((const __m256i *)(row + at - 1))),
        _mm256_cmpeq_epi32(own, _mm256_loadu_si256((const __m256i *)(above + at))));
    return (uint64_t)(_mm256_movemask_ps(_mm256_castsi256_ps(same)) ^ 0xff) << at;
}

TARGET_AVX2 uint64_t find_edges_avx2(const palut_color *row, const palut_color *above,
                                     size_t count) {
    uint64_t edges = 0;
    if (count >= EDGE_PIXELS) {
        for (size_t at = 0; at < EDGE_PIXELS; at += LANES)
            edges |= lane_edges(row, above, at);
        return edges;
    }
    if (count < LANES)
        return find_edges_portable(row, above, count);
    for (size_t at = 0; at + LANES < count; at += LANES)
        edges |= lane_edges(row, above, at);
    return edges | lane_edges(row, above, count - LANES); /* which may overlap the one before */
}
#endif

#ifdef HAVE_NEON
#include <arm_neon.h>

static inline uint32x4_t load_pixels(const palut_color *pixels) {
    return vreinterpretq_u32_u8(vld1q_u8(&pixels->r));
}

uint64_t find_edges_neon(const palut_color *row, const palut_color *above, size_t count) {
    if (count < EDGE_PIXELS)
        return find_edges_portable(row, above, count);
    const uint32x4_t bits = {1, 2, 4, 8};
    uint64_t edges = 0;
    for (size_t at = 0; at < EDGE_PIXELS; at += 4) {
        const uint32x4_t own = load_pixels(row + at);
        const uint32x4_t same = vandq_u32(vceqq_u32(own, load_pixels(row + at - 1)),
                                          vceqq_u32(own, load_pixels(above + at)));
        edges |= (uint64_t)vaddvq_u32(vbicq_u32(bits, same)) << at;
    }
    return edges;
}
#endif
