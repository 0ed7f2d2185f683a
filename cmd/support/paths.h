/* File names: their parts, and which of them stand for the same file. */
#ifndef PALUT_CMD_PATHS_H
#define PALUT_CMD_PATHS_H

#include "system.h"

/* NULL and "-" stand for standard input or output. */
bool is_standard_stream(const char *path);
/* What follows the last slash. */
const char *base_name(const char *path);
/* "/", or "" if the path, which must not be empty, ends in one. */
const char *slash_after(const char *directory);
/* In either letter case. `extension` has no dot; a NULL path has none. */
bool has_extension(const char *path, const char *extension);
/* The length of the path without its extension and the dot before that. */
size_t stem_length(const char *path);

/* The caller frees what these return. */
char *parent_of(const char *path);
/* As real_path, for a path whose last parts may not exist yet, or be links to what does not. */
char *resolve_path(const char *path);
/* The same, given what its parent resolves to. */
char *resolve_path_in(const char *directory, const char *path);
/* What leads from one directory to another: empty, or a relative path and a slash. */
char *way_between(const char *from, const char *to);

/* A standard stream counts as a special file. */
file_facts facts_of(const char *path);
bool same_inode(file_facts a, file_facts b);

#endif
