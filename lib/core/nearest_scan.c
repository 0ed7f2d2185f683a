#include "core/nearest_scan.h"

#include "core/lane_hits.h"

#include <math.h>

scan_hit nearest_scan_portable(const scan_block *blocks, size_t count, const float *point) {
    scan_hit best = {INFINITY, 0};
    for (const scan_block *block = blocks; block < blocks + count; block++) {
        float sums[SCAN_LANES] = {0};
        for (size_t axis = 0; axis < SCAN_AXES; axis++) {
            for (size_t lane = 0; lane < SCAN_LANES; lane++) {
                const float gap = block->axis[axis][lane] - point[axis];
                sums[lane] += gap * gap;
            }
        }
        for (size_t lane = 0; lane < SCAN_LANES; lane++)
            if (sums[lane] < best.distance)
                best = (scan_hit){sums[lane], block->index[lane]};
    }
    return best;
}

#ifdef HAVE_AVX2
TARGET_AVX2 ALWAYS_INLINE __m256 square_gap(const scan_block *block, const float *point,
                                            size_t axis) {
    const __m256 gap =
        _mm256_sub_ps(_mm256_loadu_ps(block->axis[axis]), _mm256_set1_ps(point[axis]));
    return _mm256_mul_ps(gap, gap);
}

TARGET_AVX2 scan_hit nearest_scan_avx2(const scan_block *blocks, size_t count, const float *point) {
    lane_hits best = no_lane_hits();
    for (const scan_block *block = blocks; block < blocks + count; block++) {
        __m256 sum = square_gap(block, point, 0);
        for (size_t axis = 1; axis < SCAN_AXES; axis++)
            sum = _mm256_add_ps(sum, square_gap(block, point, axis));
        keep_nearer(&best, sum, _mm256_loadu_si256((const __m256i *)block->index));
    }
    return nearest_lane(best);
}
#endif

#ifdef HAVE_NEON
#include <arm_neon.h>

scan_hit nearest_scan_neon(const scan_block *blocks, size_t count, const float *point) {
    float32x4_t best = vdupq_n_f32(INFINITY);
    uint32x4_t index = vdupq_n_u32(0);
    for (const scan_block *block = blocks; block < blocks + count; block++) {
        for (size_t lane = 0; lane < SCAN_LANES; lane += 4) {
            float32x4_t sum = vdupq_n_f32(0);
            for (size_t axis = 0; axis < SCAN_AXES; axis++) {
                const float32x4_t gap =
                    vsubq_f32(vld1q_f32(block->axis[axis] + lane), vdupq_n_f32(point[axis]));
                sum = vaddq_f32(sum, vmulq_f32(gap, gap));
            }
            index = vbslq_u32(vcltq_f32(sum, best), vld1q_u32(block->index + lane), index);
            best = vminq_f32(best, sum);
        }
    }
    const float least = vminvq_f32(best);
    return (scan_hit){least, vminvq_u32(vorrq_u32(index, vcgtq_f32(best, vdupq_n_f32(least))))};
}
#endif
