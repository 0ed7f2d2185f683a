#include "paths.h"

#include "allocate.h"
#include "system.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool is_standard_stream(const char *path) {
    return !path || strcmp(path, "-") == 0;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *slash_after(const char *directory) {
    return directory[strlen(directory) - 1] == '/' ? "" : "/";
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot + 1, extension) == 0;
}

size_t stem_length(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && dot > base_name(path) ? (size_t)(dot - path) : strlen(path);
}

char *parent_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? new_text("%.*s", slash == path ? 1 : (int)(slash - path), path) : new_text(".");
}

char *resolve_path_in(const char *directory, const char *path) {
    const char *name = base_name(path);
    if (strcmp(name, "..") == 0)
        return parent_of(directory);
    const bool same = !*name || strcmp(name, ".") == 0;
    return new_text("%s%s%s", directory, same || strcmp(directory, "/") == 0 ? "" : "/",
                    same ? "" : name);
}

char *resolve_path(const char *path) {
    path_text real;
    if (real_path(path, &real))
        return new_text("%s", real.text);
    char *parent = parent_of(path);
    char *directory = strcmp(parent, path) == 0 ? new_text("%s", path) : resolve_path(parent);
    char *place = resolve_path_in(directory, path);
    free(directory);
    free(parent);
    return place;
}

file_facts facts_of(const char *path) {
    return is_standard_stream(path) ? (file_facts){.kind = SPECIAL_FILE} : stat_file(path);
}

bool same_inode(file_facts a, file_facts b) {
    return a.kind == b.kind && a.device == b.device && a.inode == b.inode;
}
