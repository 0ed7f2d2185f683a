/* Tells a palette's format from its content. Hex text and tables of triples have no mark of their
 * own, so they come last, after all that is known to be something else. */
#include "palette/formats/format.h"
#include "palette/names.h"

#include <string.h>

static palut_status refuse_other(palut_context *context, palut_bytes bytes) {
    if (has_mark(bytes, 4, "\xe0\xa5") && has_zero(bytes, 13))
        return fail(context, PALUT_ERROR_FORMAT,
                    "an Aseprite sprite, not an Adobe swatch file; in Aseprite, save its palette "
                    "as .gpl or export it as PNG");
    return refuse_foreign(context, bytes, "a PNG image or a palette");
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
    TRY(refuse_other(context, bytes));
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
