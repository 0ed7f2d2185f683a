/* A palette file format. Each has a file of its own and a row in PALETTE_FORMATS. */
#ifndef PALUT_PALETTE_FORMATS_FORMAT_H
#define PALUT_PALETTE_FORMATS_FORMAT_H

#include "core/buffer.h"
#include "core/color.h"
#include "formats/foreign.h"
#include "palette/palette.h"

/* In the order in which they are listed to users. */
#define PALETTE_FORMATS(ROW)                                                                       \
    ROW(hex_format)                                                                                \
    ROW(gpl_format)                                                                                \
    ROW(jasc_format)                                                                               \
    ROW(riff_format)                                                                               \
    ROW(act_format)                                                                                \
    ROW(aseprite_act_format)                                                                       \
    ROW(raw_format)                                                                                \
    ROW(vga_format)                                                                                \
    ROW(playpal_format)                                                                            \
    ROW(bgr555_format)                                                                             \
    ROW(amiga_format)                                                                              \
    ROW(megadrive_format)                                                                          \
    ROW(ase_format)                                                                                \
    ROW(aco_format)                                                                                \
    ROW(paintnet_format)                                                                           \
    ROW(aseprite_format)                                                                           \
    ROW(png_format)                                                                                \
    ROW(json_format)                                                                               \
    ROW(base16_format)                                                                             \
    ROW(css_format)                                                                                \
    ROW(c_format)

/* What a file is known by. Of those that bear no mark, text goes by how it opens, and the rest by
 * their size or only by their name. */
typedef enum format_evidence { BY_MARK, BY_TEXT, BY_SIZE, BY_NAME } format_evidence;

/* Warns if a file which has been read could well be in another format. */
typedef void doubt_warning(const palut_context *context, palut_bytes bytes);

typedef struct palette_format {
    const char *name;
    const char *extensions[3];
    bool is_text;
    /* What it can hold; `write` is called only for a palette that fits. */
    bool holds_alpha;
    bool keys_first_entry; /* the hardware leaves index 0 of a sprite clear */
    size_t most_entries;   /* 0 for any number */
    format_evidence evidence;
    doubt_warning *doubt; /* for every file that `recognize` accepts, or NULL */
    /* Any of these may be NULL. `read` may be given bytes that `recognize` would turn down. */
    bool (*recognize)(palut_bytes bytes);
    palut_status (*read)(palut_context *context, palut_bytes bytes, palut_palette *palette);
    palut_status (*write)(palut_context *context, const palut_palette *palette, buffer *out);
} palette_format;

typedef struct format_guess {
    const palette_format *format; /* NULL for read_unmarked_text */
    doubt_warning *doubt;         /* or NULL */
} format_guess;

#define DECLARE_FORMAT(format) extern const palette_format format;
PALETTE_FORMATS(DECLARE_FORMAT)

/* Ends with NULL. */
extern const palette_format *const palette_formats[];

/* recognize.c */

/* The format that the bytes are in, or a failure that says what they are instead. `named` is that
 * of the file's extension, or NULL. */
palut_status recognize_format(palut_context *context, palut_bytes bytes,
                              const palette_format *named, format_guess *guess);

/* lines.c */

/* The first line that is not blank or a comment. */
span first_line(palut_bytes bytes);
bool mentions(span text, const char *word);
/* True if `text`, a line or the rest of one, is empty or a comment. */
bool is_comment(span text);
/* The same, and notes in the palette that a comment was left out. */
bool skip_comment(span text, palut_palette *palette);
/* Takes `channels` decimal numbers, three or four, off the line. */
palut_status take_decimal_color(palut_context *context, const text_reader *reader, span *line,
                                size_t channels, palut_color *color);

/* hex.c */

bool starts_with_color(span line);

/* packed.c */

/* The name of the packed format that the bytes look like, or NULL. */
const char *packing_like(palut_bytes bytes);
void warn_of_rounding(const palut_context *context, const palut_palette *palette, unsigned depth);

/* paintnet.c */

/* True if the palette as bare rrggbbaa lines would be taken for aarrggbb. */
bool resembles_paintnet(const palut_palette *palette);
/* Text with no mark is hex or Paint.NET's, by where its alpha seems to stand. */
palut_status read_unmarked_text(palut_context *context, palut_bytes bytes,
                                const palette_format *named, palut_palette *palette);

/* table.c */

/* For formats that name every entry: its own name, or else its colour, written in `room`. */
const char *entry_label(const palut_palette *palette, size_t index, color_name *room);

#endif
