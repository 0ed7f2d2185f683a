/* What an output's name allows to be written there, and the format and name that an image gets. */
#ifndef PALUT_CMD_TARGETS_H
#define PALUT_CMD_TARGETS_H

#include "worker.h"

/* Each exits with status 2 if the path's extension names another kind of file, or if binary would
 * go to a terminal. Call them before the work. */
void check_image_target(const invocation *call, const char *path);
/* For textures and LUTs, which only PNG holds. */
void check_png_target(const char *path);
/* For a palette whose format is neither given nor named by the extension. */
void check_palette_target(const char *path);
/* For a map, a ranges file or a shader, which only an image's name is wrong for. NULL passes. */
void check_text_target(const char *path);
void refuse_terminal(const char *path);

/* Whether the extension is that of a finished image, in a format that palut does not read. */
bool names_foreign_image(const char *path);

/* The format in which an image that came from `source` goes to `path`. It makes the same check as
 * check_image_target, for an input that could not be told to be an image before it was read. */
palut_image_format image_format_for(const invocation *call, const char *path,
                                    palut_image_format source);
/* The format that -d gives to an image from `source`. */
palut_image_format directory_format(const invocation *call, palut_image_format source);
/* Without a dot. */
label usual_extension(palut_image_format format);
/* The name that -d gives to the result of the file at `path`, which is known there as `name`. The
 * caller frees it. */
char *name_in_directory(worker *self, const char *path, const char *name);

/* PALUT_IMAGE_NONE if no format has that name. */
palut_image_format image_format_named(const char *word);
/* The format of a regular file, by its content; PALUT_IMAGE_NONE for all else. */
palut_image_format peek_image_format(worker *self, const char *path);
/* Fails under --in-place if the image in `bytes` could not be written back whole. */
bool may_replace(const worker *self, palut_bytes bytes);

#endif
