/* Lines, words and numbers of a text file, read the same way in every locale. */
#ifndef PALUT_CORE_TEXT_H
#define PALUT_CORE_TEXT_H

#include "core/context.h"

typedef struct span {
    const char *at, *end;
} span;

typedef struct text_reader {
    span rest;
    size_t line; /* of the last line returned, from 1 */
} text_reader;

/* For quoting a span in a message: printf("'%.*s'", SPAN_QUOTE(word)). */
#define SPAN_QUOTE(text) (int)min_size(span_size(text), 40), (text).at

/* Skips a UTF-8 byte-order mark. Fails on UTF-16, a NUL byte or a line past the limit. */
palut_status text_open(palut_context *context, palut_bytes bytes, text_reader *reader);
/* Gives the next line that is not blank, trimmed. Lines end in LF, CRLF or CR. */
bool text_next_line(text_reader *reader, span *line);

static inline size_t span_size(span text) {
    return (size_t)(text.end - text.at);
}

span span_of(const char *text);
span span_trim(span text);
/* Takes the first run of characters other than white space off `text`; empty if there is none. */
span span_take_word(span *text);
/* Takes all up to `separator` off `text`, and the separator with it; the field is trimmed. */
span span_take_field(span *text, char separator);
/* Takes `prefix` off `text` if it is there. Like span_is, it ignores letter case. */
bool span_take_prefix(span *text, const char *prefix);
bool span_is(span text, const char *word);
bool span_is_one_of(span text, const char *words); /* which have spaces between */

/* Each accepts the whole span or nothing. */
bool span_to_uint(span text, uint32_t max, uint32_t *value);
bool span_to_double(span text, double *value); /* finite decimals, with or without an exponent */
bool span_to_color(span text, palut_color *color); /* rrggbb or rrggbbaa, with or without # */

#endif
