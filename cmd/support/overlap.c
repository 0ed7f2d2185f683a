#include "overlap.h"

#include "files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

file_facts facts_of(const char *path) {
    struct stat info;
    if (is_standard_stream(path))
        return (file_facts){.kind = SPECIAL_FILE};
    if (stat(path, &info) != 0)
        return (file_facts){.kind = MISSING};
    const int64_t last_second = INT64_MAX / 1000000000 - 1;
    const int64_t second = info.st_mtim.tv_sec > last_second ? last_second : info.st_mtim.tv_sec;
    return (file_facts){.kind = S_ISREG(info.st_mode)   ? REGULAR_FILE
                                : S_ISDIR(info.st_mode) ? DIRECTORY
                                                        : SPECIAL_FILE,
                        .device = (uint64_t)info.st_dev,
                        .inode = info.st_ino,
                        .size = (uint64_t)info.st_size,
                        .modified = second * 1000000000 + info.st_mtim.tv_nsec,
                        .has_other_names = info.st_nlink > 1};
}

bool same_inode(file_facts a, file_facts b) {
    return a.kind == b.kind && a.device == b.device && a.inode == b.inode;
}

const char *file_of_option(const given_option *given) {
    const option_kind kind = given->row->kind;
    const char *file = kind == TAKES_NAMED_FILE ? strchr(given->value, '=') + 1 : given->value;
    if (kind == TAKES_PALETTE || kind == TAKES_NAMED_FILE)
        return is_inline_palette(file) ? NULL : file;
    return kind == TAKES_SOURCE || kind == TAKES_TARGET ? file : NULL;
}

static char *parent_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? new_text("%.*s", slash == path ? 1 : (int)(slash - path), path) : new_text(".");
}

/* `directory` is resolved already. */
static char *resolve_in(const char *directory, const char *path) {
    const char *name = base_name(path);
    if (strcmp(name, "..") == 0)
        return parent_of(directory);
    const bool same = !*name || strcmp(name, ".") == 0;
    return new_text("%s%s%s", directory, same || strcmp(directory, "/") == 0 ? "" : "/",
                    same ? "" : name);
}

/* Like realpath, for a path whose last parts may not exist yet. */
static char *resolve(const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real))
        return new_text("%s", real);
    char *parent = parent_of(path);
    char *directory = strcmp(parent, path) == 0 ? new_text("%s", path) : resolve(parent);
    char *place = resolve_in(directory, path);
    free(directory);
    free(parent);
    return place;
}

void note_use(file_uses *uses, file_use use) {
    if (use.facts.kind == MISSING) {
        char *parent = parent_of(use.path);
        if (!uses->parent || strcmp(parent, uses->parent) != 0) {
            free(uses->resolved_parent);
            uses->resolved_parent = resolve(parent);
        }
        free(uses->parent);
        uses->parent = parent;
        use.place = resolve_in(uses->resolved_parent, use.path);
        if (strstr(use.path, "..")) /* it may lead back out of a directory that is yet to be made */
            use.facts = facts_of(use.place);
    }
    uses->items = grow_array(uses->items, uses->count, sizeof *uses->items);
    uses->items[uses->count++] = use;
}

void note_arguments(file_uses *uses, const invocation *call) {
    for (size_t i = 0; i < call->option_count; i++) {
        const char *path = file_of_option(&call->options[i]);
        const file_role role = call->options[i].row->kind == TAKES_TARGET ? IS_WRITTEN : IS_READ;
        if (path)
            note_use(uses, (file_use){path, facts_of(path), role, NULL});
    }
    if (option_given(call, "json") && !option_given(call, "dry-run"))
        note_use(uses, (file_use){"-", facts_of("-"), IS_WRITTEN, NULL});
    const operand_kind takes = call->command->takes;
    for (size_t i = 0; (takes == ONE_FILE || takes == SOME_FILES) && i < call->operand_count; i++)
        note_use(uses, (file_use){call->operands[i], facts_of(call->operands[i]), IS_READ, NULL});
}

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* Outputs are renamed into place, so hard links to one file are different places. */
static int compare_places(const file_use *a, const file_use *b) {
    if (a->facts.kind != b->facts.kind)
        return compare(a->facts.kind, b->facts.kind);
    if (a->facts.kind != REGULAR_FILE)
        return strcmp(a->place ? a->place : a->path, b->place ? b->place : b->path);
    if (!same_inode(a->facts, b->facts))
        return a->facts.device != b->facts.device ? compare(a->facts.device, b->facts.device)
                                                  : compare(a->facts.inode, b->facts.inode);
    char first[PATH_MAX];
    char second[PATH_MAX];
    return a->facts.has_other_names && realpath(a->path, first) && realpath(b->path, second)
               ? strcmp(first, second)
               : 0;
}

static int by_place_then_role(const void *first, const void *second) {
    const file_use *a = first;
    const file_use *b = second;
    const int order = compare_places(a, b);
    return order ? order : compare(a->role, b->role);
}

static void refuse_pair(const file_use *a, const file_use *b) {
    const bool standard = is_standard_stream(a->path);
    if (standard && a->role == b->role)
        usage_error(a->role == IS_READ ? "standard input is named twice"
                                       : "two outputs cannot both go to standard output");
    if (a->facts.kind == SPECIAL_FILE || b->role == IS_READ)
        return;
    if (a->role != IS_READ && a->origin && b->origin)
        usage_error("%s and %s would both be written to %s", a->origin, b->origin, b->path);
    if (a->role != IS_READ)
        usage_error("two outputs would both be written to %s", b->path);
    if (b->role == IS_WRITTEN)
        usage_error("%s is both an input and an output; write elsewhere, or use --in-place where "
                    "the command has it",
                    b->path);
}

void refuse_overlaps(file_uses *uses) {
    if (uses->count)
        qsort(uses->items, uses->count, sizeof *uses->items, by_place_then_role);
    for (size_t i = 1; i < uses->count; i++)
        if (compare_places(&uses->items[i - 1], &uses->items[i]) == 0)
            refuse_pair(&uses->items[i - 1], &uses->items[i]);
    for (size_t i = 0; i < uses->count; i++)
        free(uses->items[i].place);
    free(uses->items);
    free(uses->parent);
    free(uses->resolved_parent);
    *uses = (file_uses){0};
}

void refuse_overlaps_with(const invocation *call, const char *const *outputs, size_t count) {
    file_uses uses = {0};
    note_arguments(&uses, call);
    for (size_t i = 0; i < count; i++)
        note_use(&uses, (file_use){outputs[i], facts_of(outputs[i]), IS_WRITTEN, NULL});
    refuse_overlaps(&uses);
}
