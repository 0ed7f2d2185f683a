/* A deflate compressor for pictures. It looks for repeats only where pictures have them, at whole
 * pixels: just before, in the row above, and where these colours were last seen. Its strips can be
 * made apart. palut-performance(7) measures it against the library. */
#ifndef PALUT_FORMATS_PNG_PIXEL_DEFLATE_H
#define PALUT_FORMATS_PNG_PIXEL_DEFLATE_H

#include "core/buffer.h"
#include "core/cpu.h"

enum { MIN_MATCH = 3, MAX_MATCH = 258, MAX_DISTANCE = 32768 };

typedef struct pixel_rows {
    const uint8_t *data; /* each row starts with its filter byte */
    size_t size, stride, pixel;
    bool filtered;
} pixel_rows;

/* So many bytes as they are, then a repeat of earlier ones. The last token has no repeat. */
typedef struct token {
    uint32_t literals;
    uint16_t length, distance;
} token;

/* Fills `tokens`, which has room for size / MIN_MATCH + 1, and returns how many there are. */
typedef size_t match_kernel(const pixel_rows *rows, token *tokens);
match_kernel find_matches_portable, find_matches_avx2, find_matches_neon;

/* Appends raw deflate data that ends the stream if `last`, and else ends on a byte boundary. */
void pixel_deflate(buffer *out, const pixel_rows *rows, bool last);

#endif
