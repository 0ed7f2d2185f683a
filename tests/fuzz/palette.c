/* Every palette format. Whatever is read must come back the same from hex text or JSON. */
#include "fuzz.h"

static void try_named(palut_context *context, palut_bytes bytes, const char *path) {
    palut_palette *palette;
    if (palut_palette_decode_named(context, bytes, path, &palette) != PALUT_OK)
        return;
    palut_bytes text;
    palut_palette *again;
    if (palut_palette_encode(context, palette, path ? "json" : "hex", &text) ||
        palut_palette_decode(context, text, &again))
        abort();
    const size_t size = palut_palette_size(palette);
    assert(palut_palette_size(again) == size);
    assert(!memcmp(palut_palette_colors(palette), palut_palette_colors(again),
                   size * sizeof(palut_color)));
    palut_bytes_free(&text);
    palut_palette_free(again);
    palut_palette_free(palette);
}

static void try_input(palut_context *context, palut_bytes bytes) {
    static const char *const paths[] = {".css", ".yaml", ".json", ".gbapal",
                                        ".act", ".vga",  ".txt"};
    try_named(context, bytes, NULL);
    try_named(context, bytes, paths[bytes.size % (sizeof paths / sizeof *paths)]);
}
