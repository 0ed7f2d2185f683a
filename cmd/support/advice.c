#include "advice.h"

#include <string.h>

static const struct {
    const char *cause, *advice;
} rows[] = {
    /* What the library's arguments are called here. */
    {"fps", "--fps"},
    {"over", "the picture for --over"},

    /* Images */
    {"pixel-limit", "--max-pixels raises it"},
    {"not-indexed", "make it one with apply-palette, reorder-indices or build-cycle --auto"},

    /* Palettes */

    /* LUTs */

    /* Cycles */
    {"no-range", "give --range LO-HI or --ranges FILE, or store ranges with build-cycle"},
    {"unplayable-range", "give another with --range"},
    {"slow-range", "lower --fps, or give --frames"},
    {"nudged-rates", "--frames keeps them as they are"},
    {"animation-limit", "lower --frames or --scale, or raise --max-pixels"},
    {"opaque-layout", "--layout pair keeps transparency"},
    {"no-still-entry", "use --layout pair"},

    /* Orders */
    {"too-many-entries",
     "reduce them with `palut extract-palette --colors 256` and `palut apply-palette`"},
    {"no-run", "name the entries with --range"},
    {"no-loop", "--ranges-out writes them for you to choose from"},

    /* Shaders */
};

const char *advise(void *user, const char *cause) {
    (void)user;
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++)
        if (strcmp(rows[i].cause, cause) == 0)
            return rows[i].advice;
    return NULL;
}
