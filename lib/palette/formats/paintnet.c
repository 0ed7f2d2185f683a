/* Paint.NET's palettes: aarrggbb a line. They differ from hex text only in where alpha stands. */
#include "palette/formats/format.h"

enum { ENTRIES_SHOWN = 96 };

/* What rows of eight digits hold at each end and between. Start from {0}. */
typedef struct row_survey {
    bool seen_first[256], seen_last[256];
    size_t firsts, lasts, middles; /* distinct values; of middles, up to three */
    uint32_t middle[3];
    size_t count, full_firsts, full_lasts; /* rows, and those with ff at that end */
} row_survey;

static void survey_row(row_survey *rows, palut_color row) {
    rows->count++;
    rows->full_firsts += row.r == 255;
    rows->full_lasts += row.a == 255;
    rows->firsts += !rows->seen_first[row.r];
    rows->lasts += !rows->seen_last[row.a];
    rows->seen_first[row.r] = rows->seen_last[row.a] = true;
    const uint32_t middle = color_pack(row) & 0x00ffff00;
    size_t i = 0;
    while (i < rows->middles && rows->middle[i] != middle)
        i++;
    if (i == rows->middles && i < COUNT_OF(rows->middle))
        rows->middle[rows->middles++] = middle;
}

/* As rrggbbaa these would be several colours that all have full red, and differ in alpha. */
static bool starts_opaque(const row_survey *rows) {
    return rows->firsts == 1 && rows->seen_first[255] && rows->lasts > 1 && rows->middles == 3;
}

bool resembles_paintnet(const palut_palette *palette) {
    row_survey rows = {0};
    for (size_t i = 0; i < palette->size; i++)
        survey_row(&rows, palette->colors[i]);
    return starts_opaque(&rows);
}

static bool mentions(span line, const char *word) {
    for (; span_size(line); line.at++)
        if (span_take_prefix(&line, word))
            return true;
    return false;
}

typedef struct verdict {
    bool alpha_first, in_doubt;
} verdict;

/* A comment is Paint.NET's habit but no proof: most entries are opaque, and failing that, alpha
 * varies less than a colour channel does. */
static verdict weigh_rows(const row_survey *rows, bool has_comment) {
    if (starts_opaque(rows))
        return (verdict){true};
    if (!has_comment)
        return (verdict){false, rows->full_firsts == rows->count &&
                                    rows->full_lasts < rows->count && rows->middles > 1};
    if (rows->full_firsts != rows->full_lasts)
        return (verdict){rows->full_firsts > rows->full_lasts};
    return (verdict){rows->firsts <= rows->lasts, true};
}

static verdict judge(palut_bytes bytes) {
    text_reader reader;
    if (text_open(&(palut_context){0}, bytes, &reader) != PALUT_OK)
        return (verdict){false};
    row_survey rows = {0};
    bool has_comment = false;
    for (span line; text_next_line(&reader, &line);) {
        if (*line.at == ';' && (mentions(line, "paint.net") || mentions(line, "aarrggbb")))
            return (verdict){true};
        has_comment |= *line.at == ';';
        if (is_comment(line))
            continue;
        const span value = span_take_field(&line, ';');
        palut_color row;
        if (span_size(value) != 8 || !span_to_color(value, &row))
            return (verdict){false};
        survey_row(&rows, row);
    }
    return weigh_rows(&rows, has_comment);
}

static void warn_of_alpha_place(const palut_context *context, const char *reading) {
    warning(context,
            "alpha could stand at either end of these colours, and they are read as %s; "
            "write #rrggbbaa, or start with the line ';paint.net' for aarrggbb",
            reading);
}

static void doubt_alpha_first(const palut_context *context) {
    warn_of_alpha_place(context, "aarrggbb");
}

static void doubt_alpha_last(const palut_context *context) {
    warn_of_alpha_place(context, "rrggbbaa");
}

format_guess guess_alpha_place(palut_bytes bytes) {
    const verdict found = judge(bytes);
    if (found.alpha_first)
        return (format_guess){&paintnet_format, found.in_doubt ? doubt_alpha_first : NULL};
    return (format_guess){&hex_format, found.in_doubt ? doubt_alpha_last : NULL};
}

static palut_status read_paintnet(palut_context *context, palut_bytes bytes,
                                  palut_palette *palette) {
    text_reader reader;
    TRY(text_open(context, bytes, &reader));
    for (span line; text_next_line(&reader, &line);) {
        if (span_take_prefix(&line, ";Palette Name:")) {
            TRY(palette_set_name(context, palette, line));
        } else if (!is_comment(line)) {
            const span value = span_take_field(&line, ';');
            palut_color row;
            if (!span_to_color(value, &row))
                return fail_at(context, reader.line, "'%.*s' is not a colour; write aarrggbb",
                               SPAN_QUOTE(value));
            TRY(palette_append(context, palette,
                               span_size(value) < 8 ? row
                                                    : (palut_color){row.g, row.b, row.a, row.r}));
        }
    }
    return PALUT_OK;
}

static palut_status write_paintnet(palut_context *context, const palut_palette *palette,
                                   buffer *out) {
    if (palette->size > ENTRIES_SHOWN)
        warning(context, "all %zu entries are written, but Paint.NET itself shows the first %d",
                palette->size, ENTRIES_SHOWN);
    buffer_print(out, ";paint.net Palette File\r\n");
    if (palette->name)
        buffer_print(out, ";Palette Name: %s\r\n", palette->name);
    for (size_t i = 0; i < palette->size; i++) {
        const palut_color c = palette->colors[i];
        buffer_print(out, "%02X%02X%02X%02X\r\n", c.a, c.r, c.g, c.b);
    }
    return PALUT_OK;
}

const palette_format paintnet_format = {.name = "paintnet",
                                        .extensions = {"txt"},
                                        .is_text = true,
                                        .holds_alpha = true,

                                        .read = read_paintnet,
                                        .write = write_paintnet};
