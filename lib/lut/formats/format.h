/* The files that hold LUTs. Readers leave what they have made for the caller to free, even when
 * they fail. */
#ifndef PALUT_LUT_FORMATS_FORMAT_H
#define PALUT_LUT_FORMATS_FORMAT_H

#include "core/text.h"
#include "image/image.h"
#include "lut/layout.h"
#include "lut/lut.h"

#define LABEL_KEYWORD "palut-lut"

enum { WRITTEN_3DL_DEPTH = 12 };

/* What palut's text chunk or comment says of a file. A field is zero if it says nothing. */
typedef struct lut_label {
    palut_lut_layout layout;
    palut_interp interp;
    uint32_t depth, version;
} lut_label;

typedef struct label_text {
    char text[64];
} label_text;

label_text label_format(const palut_lut_info *info);
/* The text, which ends in a NUL, of the label of a rows or sparse texture. `names` may be NULL. */
palut_status label_of_variants(palut_context *context, const palut_lut_info *info,
                               const char *const *names, palut_bytes *text);
span label_words(palut_bytes picture);
lut_label label_of_file(palut_bytes picture);
lut_label label_of_text(text_reader text);

/* Which of the file's `count` variants `row` asks for, from 1. It may be NULL if there is one. */
palut_status choose_row(palut_context *context, palut_bytes file, const char *row, uint32_t count,
                        uint32_t *number);

/* Like text_next_line, but drops comments. */
bool next_statement(text_reader *text, span *line);
bool starts_with_number(span line);

bool cube_is_likely(text_reader text);
palut_status cube_read(palut_context *context, text_reader text, lut_table *table);

/* Bare rows of three integers are possibly a LUT, but as likely a palette. */
bool threedl_is_possible(text_reader text);
bool threedl_is_likely(text_reader text);
palut_status threedl_read(palut_context *context, text_reader text, lut_label label,
                          lut_table *table, uint8_t *depth);

palut_status picture_read(palut_context *context, palut_bytes file,
                          const palut_lut_decode_options *options, palut_lut *lut);

/* The nodes are real for text, and of the file's depth for a picture. */
typedef palut_status lut_writer(palut_context *context, const lattice *nodes,
                                const palut_lut_info *info, palut_bytes *bytes);
lut_writer cube_write, threedl_write, picture_write;
/* These two are for 256 nodes. The LUT must pass lines_can_make; the swap must be indexed, and its
 * file of 8 bits. */
palut_status picture_write_rule(palut_context *context, const palut_lut *lut,
                                const palut_lut_info *info, palut_bytes *bytes);
palut_status picture_write_swap(palut_context *context, const color_swap *swap,
                                const palut_lut_info *info, palut_bytes *bytes);

#endif
