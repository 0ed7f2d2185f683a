#include "core/vicinity.h"

#include "core/color.h"

#include <stdlib.h>

enum { LEVELS = 256 };

typedef struct member {
    palut_color color;
    uint32_t index;
} member;

struct vicinity {
    int levels;
    uint32_t starts[LEVELS + 2]; /* where the members with each green begin */
    member members[];
};

vicinity *vicinity_new(const uint32_t *colors, size_t count, uint8_t levels) {
    vicinity *search = calloc(1, sizeof *search + count * sizeof(member));
    if (!search)
        return NULL;
    search->levels = levels;
    for (size_t i = 0; i < count; i++)
        search->starts[color_unpack(colors[i]).g + 2]++;
    for (size_t green = 2; green < LEVELS + 2; green++)
        search->starts[green] += search->starts[green - 1];
    for (uint32_t i = 0; i < count; i++) {
        const palut_color color = color_unpack(colors[i]);
        search->members[search->starts[color.g + 1]++] = (member){color, i};
    }
    return search;
}

uint32_t vicinity_find(const vicinity *search, uint32_t color) {
    const palut_color own = color_unpack(color);
    const int levels = search->levels;
    const uint32_t end = search->starts[own.g + levels < LEVELS ? own.g + levels + 1 : LEVELS];
    uint64_t best = UINT64_MAX;
    for (uint32_t i = search->starts[own.g > levels ? own.g - levels : 0]; i < end; i++) {
        const member other = search->members[i];
        const int r = abs(other.color.r - own.r);
        const int g = abs(other.color.g - own.g);
        const int b = abs(other.color.b - own.b);
        const uint64_t rank = (uint64_t)(r * r + g * g + b * b) << 32 | other.index;
        if (r <= levels && b <= levels && rank < best)
            best = rank;
    }
    return (uint32_t)best;
}
