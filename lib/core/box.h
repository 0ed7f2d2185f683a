/* Rectangles of pixels. */
#ifndef PALUT_CORE_BOX_H
#define PALUT_CORE_BOX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Right and bottom are exclusive. */
typedef struct box {
    uint32_t left, top, right, bottom;
} box;

/* The box that adds nothing to a union. */
#define EMPTY_BOX ((box){UINT32_MAX, UINT32_MAX, 0, 0})

static inline bool box_is_empty(box area) {
    return area.right == 0;
}

/* These two are for a box that is not empty. */
static inline uint32_t box_width(box area) {
    return area.right - area.left;
}

static inline uint32_t box_height(box area) {
    return area.bottom - area.top;
}

static inline size_t box_pixels(box area) {
    return box_is_empty(area) ? 0 : (size_t)box_width(area) * box_height(area);
}

static inline bool box_holds(box area, uint32_t x, uint32_t y) {
    return x >= area.left && x < area.right && y >= area.top && y < area.bottom;
}

static inline box box_of_pixel(uint32_t x, uint32_t y) {
    return (box){x, y, x + 1, y + 1};
}

static inline box box_union(box a, box b) {
    return (box){a.left < b.left ? a.left : b.left, a.top < b.top ? a.top : b.top,
                 a.right > b.right ? a.right : b.right, a.bottom > b.bottom ? a.bottom : b.bottom};
}

static inline box box_intersection(box a, box b) {
    const box both = {a.left > b.left ? a.left : b.left, a.top > b.top ? a.top : b.top,
                      a.right < b.right ? a.right : b.right,
                      a.bottom < b.bottom ? a.bottom : b.bottom};
    return both.left < both.right && both.top < both.bottom ? both : EMPTY_BOX;
}

#endif
