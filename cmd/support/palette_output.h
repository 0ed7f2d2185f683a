/* Writing a palette in the format that --format or the output's extension names. */
#ifndef PALUT_CMD_PALETTE_OUTPUT_H
#define PALUT_CMD_PALETTE_OUTPUT_H

#include "files.h"

extern const choice palette_sorts[], palette_bits[];
const char *readable_palette_format(size_t index);
const char *writable_palette_format(size_t index);

/* clang-format off */
#define OPTIONS_PALETTE_OUTPUT \
    {"format", 'F', TAKES_CHOICE, NULL, \
     "the format to write (default: by extension, else hex)", \
     .word_at = writable_palette_format, .group = "output"}, \
    {"name", 0, TAKES_TEXT, "NAME", "the palette's name, in formats that have one"}, \
    OPTION_OUTPUT, OPTION_JSON
#define OPTION_SORT \
    {"sort", 's', TAKES_CHOICE, NULL, "the order of the colours (default first)", \
     .choices = palette_sorts, .group = "colours"}
#define OPTION_BITS \
    {"bits", 0, TAKES_CHOICE, NULL, "only colours that have so many bits of red, green and blue", \
     .choices = palette_bits}
/* clang-format on */

/* The format for -o. Exits with status 2 if it may not go there; call it before the work. */
const char *output_format(const invocation *call);
/* Honours --name and --json. */
bool save_palette(const invocation *call, worker *self, const char *path, const char *format,
                  palut_palette *palette);
/* The same, but leaves standard output to another report, whatever --json says. */
bool save_palette_only(const invocation *call, worker *self, const char *path, const char *format,
                       palut_palette *palette);

#endif
