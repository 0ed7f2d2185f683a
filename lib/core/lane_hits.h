/* How the AVX2 kernels that scan for a nearest entry keep their score. */
#ifndef PALUT_CORE_LANE_HITS_H
#define PALUT_CORE_LANE_HITS_H

#include "core/nearest_scan.h"

#ifdef HAVE_AVX2
#include <immintrin.h>
#include <math.h>

/* The best so far in each lane. Floats that are not negative compare as their bits do, and integers
 * compare sooner. */
typedef struct lane_hits {
    __m256i distance, index;
} lane_hits;

TARGET_AVX2 ALWAYS_INLINE lane_hits no_lane_hits(void) {
    return (lane_hits){_mm256_castps_si256(_mm256_set1_ps(INFINITY)), _mm256_setzero_si256()};
}

TARGET_AVX2 ALWAYS_INLINE void keep_nearer(lane_hits *best, __m256 distance, __m256i index) {
    const __m256i bits = _mm256_castps_si256(distance);
    best->index = _mm256_blendv_epi8(best->index, index, _mm256_cmpgt_epi32(best->distance, bits));
    best->distance = _mm256_min_epi32(best->distance, bits);
}

TARGET_AVX2 ALWAYS_INLINE __m256i spread_least(__m256i v) {
    v = _mm256_min_epu32(v, _mm256_permute2x128_si256(v, v, 1));
    v = _mm256_min_epu32(v, _mm256_shuffle_epi32(v, 0x4e));
    return _mm256_min_epu32(v, _mm256_shuffle_epi32(v, 0xb1));
}

TARGET_AVX2 ALWAYS_INLINE scan_hit nearest_lane(lane_hits best) {
    const __m256i least = spread_least(best.distance);
    const __m256i index =
        spread_least(_mm256_or_si256(best.index, _mm256_cmpgt_epi32(best.distance, least)));
    return (scan_hit){_mm256_cvtss_f32(_mm256_castsi256_ps(least)),
                      (uint32_t)_mm256_cvtsi256_si32(index)};
}
#endif

#endif
