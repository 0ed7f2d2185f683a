/* Three bytes r, g, b as a packed colour with alpha 0. */
#ifndef PALUT_LUT_PACKED_H
#define PALUT_LUT_PACKED_H

#include "core/endian.h"

static inline uint32_t load_rgb(const uint8_t *p) {
    return load_le16(p) | (uint32_t)p[2] << 16;
}

static inline void store_rgb(uint8_t *p, uint32_t rgb) {
    store_le16(p, (uint16_t)rgb);
    p[2] = (uint8_t)(rgb >> 16);
}

/* 256 colours. Each store's fourth byte is overwritten by the next. */
static inline void store_rgb_line(uint8_t *line, const uint32_t *colors) {
    for (uint32_t i = 0; i < 255; i++)
        store_le32(line + 3 * i, colors[i]);
    store_rgb(line + 3 * 255, colors[255]);
}

enum { BLOCK_PIXELS = 16 };

/* Of a block of RGBA pixels. */
static inline bool is_one_color(const uint8_t *block) {
    const uint64_t pair = load_le32(block) * UINT64_C(0x100000001);
    uint64_t differences = 0;
    for (size_t i = 0; i < BLOCK_PIXELS / 2; i++)
        differences |= load_le64(block + 8 * i) ^ pair;
    return differences == 0;
}

#endif
