/* Tells a palette's format from its content. Hex text and tables of triples have no mark of their
 * own, so they come last, after all that is known to be something else. */
#include "palette/formats/format.h"
#include "palette/names.h"

#include <string.h>

/* Files that are given by mistake. A mark of a few bytes could also be a colour, so `zeros` names
 * two more bytes that are always 0. */
typedef struct foreign_format {
    const char *what;
    size_t offset;
    const char *mark;
    size_t zeros;
} foreign_format;

static const foreign_format foreign_formats[] = {
    {"a JPEG image", 0, "\xff\xd8\xff"},
    {"a GIF image", 0, "GIF8"},
    {"a BMP image", 0, "BM", 16},
    {"a WebP image", 8, "WEBP"},
    {"a TIFF image", 0, "II*"},
    {"a TIFF image", 0, "MM", 4},
    {"a QOI image", 0, "qoif"},
    {"a DDS texture", 0, "DDS |"},
    {"an IFF picture", 0, "FORM"},
    {"a Photoshop document", 0, "8BPS"},
    {"a GIMP document", 0, "gimp xcf"},
    {"a PDF document", 0, "%PDF-"},
    {"a ZIP archive", 0, "PK\3\4"},
    {"a gzip file", 0, "\x1f\x8b\x08"},
    {"a Git LFS pointer", 0, "version https://git-lfs"},
};

bool has_mark(palut_bytes bytes, size_t offset, const char *mark) {
    return bytes.size >= offset + strlen(mark) &&
           memcmp(bytes.data + offset, mark, strlen(mark)) == 0;
}

static bool has_zero(palut_bytes bytes, size_t offset) {
    return bytes.size > offset && bytes.data[offset] == 0;
}

static palut_status refuse_foreign(palut_context *context, palut_bytes bytes) {
    if (has_mark(bytes, 4, "\xe0\xa5") && has_zero(bytes, 13))
        return fail(context, PALUT_ERROR_FORMAT,
                    "an Aseprite sprite, not an Adobe swatch file; in Aseprite, save its palette "
                    "as .gpl or export it as PNG");
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++) {
        const foreign_format *other = &foreign_formats[i];
        if (has_mark(bytes, other->offset, other->mark) &&
            (!other->zeros || (has_zero(bytes, other->zeros) && has_zero(bytes, other->zeros + 1))))
            return fail(context, PALUT_ERROR_FORMAT, "%s, not a PNG image or a palette",
                        other->what);
    }
    return PALUT_OK;
}

/* UTF-16 counts, and so does ASCII with a stray byte or two, so that they are refused as text, with
 * the cause, and never read as triples. A table of soft colours has no control bytes either, so
 * what is not mostly ASCII must also have lines, or be sound UTF-8. */
static bool is_text(palut_bytes bytes) {
    if ((has_mark(bytes, 0, "\xff\xfe") && has_zero(bytes, 3) && has_zero(bytes, 5)) ||
        (has_mark(bytes, 0, "\xfe\xff") && has_zero(bytes, 2) && has_zero(bytes, 4)))
        return true;
    size_t ascii = 0;
    bool printable = true;
    bool has_lines = false;
    for (size_t i = 0; i < bytes.size; i++) {
        const uint8_t byte = bytes.data[i];
        const bool control = byte < '\t' || (byte > '\r' && byte < ' ');
        ascii += !control && byte < 0x80;
        printable &= !control && byte < 0xf8;
        has_lines |= byte == '\n' || byte == '\r';
    }
    const char *text = (const char *)bytes.data;
    return (printable && (has_lines || is_utf8((span){text, text + bytes.size}))) ||
           ascii >= bytes.size - bytes.size / 16;
}

static bool find_format(palut_bytes bytes, format_evidence evidence, format_guess *guess) {
    for (size_t i = 0; palette_formats[i]; i++) {
        const palette_format *format = palette_formats[i];
        if (format->recognize && format->evidence == evidence && format->recognize(bytes)) {
            *guess = (format_guess){format, format->doubt};
            return true;
        }
    }
    return false;
}

palut_status recognize_format(palut_context *context, palut_bytes bytes, format_guess *guess) {
    if (bytes.size == 0)
        return fail(context, PALUT_ERROR_FORMAT, "the file is empty");
    if (find_format(bytes, BY_MARK, guess))
        return PALUT_OK;
    TRY(refuse_foreign(context, bytes));
    span start = first_line(bytes);
    if (span_take_prefix(&start, "{") || span_take_prefix(&start, "static const"))
        return fail(context, PALUT_ERROR_FORMAT,
                    "palut writes palettes as JSON and C but does not read them; use hex or gpl");
    if (is_text(bytes))
        *guess = guess_alpha_place(bytes);
    else if (!find_format(bytes, BY_SIZE, guess))
        return fail_for(context, bytes.size % 3 ? NULL : "maybe-triples", PALUT_ERROR_FORMAT,
                        "not a PNG image or a palette that palut knows");
    return PALUT_OK;
}
