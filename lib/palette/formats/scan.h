/* The one scan that JSON, CSS and YAML get: keys, values and marks, with comments skipped. It is
 * enough to find the colours, and checks no grammar. */
#ifndef PALUT_PALETTE_FORMATS_SCAN_H
#define PALUT_PALETTE_FORMATS_SCAN_H

#include "core/text.h"

typedef enum token_kind { TOKEN_KEY, TOKEN_STRING, TOKEN_WORD, TOKEN_MARK } token_kind;

typedef struct token {
    token_kind kind;
    span text; /* without quotes or a key's colon; a mark is one character, such as a brace */
    size_t line;
} token;

typedef struct scanner {
    text_reader reader;
    span line; /* what is left of it */
    bool in_comment;
} scanner;

palut_status scan_open(palut_context *context, palut_bytes bytes, scanner *scan);
bool scan_next(scanner *scan, token *next);
/* True if the token is one of those marks. */
bool token_is_mark(token found, const char *marks);
/* The token's colour, or a failure that names its line. */
palut_status token_to_color(palut_context *context, token found, palut_color *color);
/* True for a word that starts as a colour does, with # or rgb. */
bool token_is_meant_as_color(token found);

/* Values that may be colours in a form that is not read. Start from {0}. */
typedef struct left_out {
    token first;
    size_t count;
} left_out;

void leave_out(left_out *unread, token value);
/* `kind` is a plural such as "variables". */
void warn_of_left_out(const palut_context *context, left_out unread, const char *kind);

#endif
