/* Single files in and out. Each function reports its own failure, and makes the file the subject
 * of the worker's later messages. */
#ifndef PALUT_CMD_FILES_H
#define PALUT_CMD_FILES_H

#include "system.h"
#include "targets.h"

/* True if a palette argument gives its colours in place, and names no file. */
bool is_inline_palette(const char *argument);
/* The same for a region of the form WxH+X+Y, sound or not. */
bool is_inline_box(const char *argument);

/* Holds a large PNG's headers against the limits, before it is read. It reports nothing. */
palut_status screen_file(const worker *self, const char *path, file_facts facts);
bool load_bytes(worker *self, const char *path, palut_bytes *bytes);
/* The same, sparing a look at a file whose facts are known. */
bool load_found_file(worker *self, const char *path, file_facts facts, palut_bytes *bytes);
bool load_image(worker *self, const char *path, palut_image **image);
bool load_palette(worker *self, const char *argument, palut_palette **palette);

/* A NULL path is standard output. Binary is refused a terminal. Under --in-place, a file that this
 * worker has read is replaced as replace.h says. */
typedef enum content_kind { TEXT_CONTENT, BINARY_CONTENT } content_kind;
bool save_bytes(worker *self, const char *path, palut_bytes bytes, content_kind kind);
/* Both take the format from image_format_for. */
bool encode_image(worker *self, const char *path, const palut_image *image, palut_bytes *bytes);
bool save_image(worker *self, const char *path, const palut_image *image);
/* Makes the directories that lead to a file. */
bool make_parents(const char *path);

#endif
