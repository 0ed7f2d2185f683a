/* What the rest of the library needs of PNG, beyond its row in the table of formats. */
#ifndef PALUT_FORMATS_PNG_CODEC_H
#define PALUT_FORMATS_PNG_CODEC_H

#include "image/image.h"

/* Efforts beyond a user's, for the search for a small file. The first only tells which of two
 * images is smaller; the second spends MAX_EFFORT's work on one filter, not on all. */
enum { EFFORT_TO_RANK = MAX_EFFORT + 1, EFFORT_BY_BEST_FILTER };

/* Fills row `y` with samples laid out as in an image. Called from many threads, in any order. */
typedef void row_painter(const void *state, uint32_t y, uint8_t *row);

/* A picture that is encoded as it is painted, and so never stands whole in memory. */
typedef struct painting {
    uint32_t width, height;
    palut_pixel_type type; /* not indexed */
    uint8_t depth;
    row_painter *paint;
    const void *state;
    const char *keyword, *text; /* a tEXt chunk, if `keyword` is set */
    palut_bytes swap_record;    /* stored in swAP, if `data` is set */
} painting;

palut_status encode_painting(palut_context *context, const painting *picture, palut_bytes *png);

palut_status png_write(palut_context *context, const frame_source *frames, palut_bytes *png);

/* The text, within `png`, of the tEXt chunk with that keyword; `data` is NULL if none has it. */
palut_bytes find_text(palut_bytes png, const char *keyword);

/* A copy of the record that encode_painting stored, without decoding any pixel. `data` is NULL if
 * there is none, or if the pixels are no longer those that it was stored with. */
palut_status read_swap_record(palut_context *context, palut_bytes png, palut_bytes *record);

#endif
