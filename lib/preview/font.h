/* The letters of font.txt: ASCII, an ellipsis, and U+00C0 to U+00FF, 16 to a band. */
#ifndef PALUT_PREVIEW_FONT_H
#define PALUT_PREVIEW_FONT_H

#include "core/context.h"

/* With the space that follows a letter and a line. */
enum { GLYPH_WIDTH = 6, GLYPH_HEIGHT = 12, MOST_GLYPHS = 256 };

typedef struct lettering {
    uint8_t glyphs[MOST_GLYPHS];
    size_t count;
} lettering;

/* A character that the font lacks is spelt as its bytes, \xNN. Text of more than `most` glyphs,
 * which must be at least 1, loses its middle: the ends of a path tell most about it. */
lettering letter(const char *text, size_t most);

/* For lines of `across` glyphs: starts a line after the last slash, if that adds no line. */
void break_after_folders(lettering *path, size_t across);

bool glyph_has_ink(uint8_t glyph, uint32_t x, uint32_t y);

#endif
