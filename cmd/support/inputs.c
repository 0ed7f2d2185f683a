#include "inputs.h"

#include "allocate.h"
#include "files.h"
#include "image_filter.h"
#include "paths.h"
#include "system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The directories that a walk is inside, innermost first, and then those of the output. */
typedef struct barred_directory {
    file_facts facts;
    const struct barred_directory *outer;
} barred_directory;

static void add_file(input_list *list, char *path, size_t name_start, file_facts facts) {
    list->files = grow_array(list->files, list->count, sizeof *list->files);
    input_file *file = &list->files[list->count++];
    *file = (input_file){.name = path + name_start, .facts = facts, .in_shard = true};
    file->path = path;
}

static bool is_barred(const barred_directory *barred, file_facts facts) {
    return barred && (same_inode(barred->facts, facts) || is_barred(barred->outer, facts));
}

typedef struct directory_walk {
    input_list *list;
    image_filter *filter;
    const char *prefix; /* ends in a slash */
    size_t name_start;
    const barred_directory *barred;
} directory_walk;

static void walk(directory_walk at);

static void visit_entry(const char *name, void *user) {
    const directory_walk *at = user;
    char *path = new_text("%s%s", at->prefix, name);
    const file_facts facts = facts_of(path);
    const bool hidden = facts.kind == MISSING && errno == EACCES;
    const bool wanted = is_wanted(at->filter, path, facts);
    if (hidden && !wanted)
        at->list->failed = !report_error(path, "cannot look at it: %s", strerror(EACCES));
    if (facts.kind == DIRECTORY && !is_barred(at->barred, facts)) {
        char *inner = new_text("%s/", path);
        const barred_directory barred = {facts, at->barred};
        walk((directory_walk){at->list, at->filter, inner, at->name_start, &barred});
        free(inner);
    }
    /* A broken link is listed, so that it is reported; a pipe would hang the batch. */
    if (wanted && (facts.kind == REGULAR_FILE || facts.kind == MISSING))
        add_file(at->list, path, at->name_start, facts);
    else
        free(path);
}

static void walk(directory_walk at) {
    if (!list_directory(at.prefix, visit_entry, &at))
        at.list->failed = !report_error(at.prefix, "cannot list: %s", strerror(errno));
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const input_file *)a)->path, ((const input_file *)b)->path);
}

static void add_operand(input_list *list, image_filter *filter, const char *path,
                        const barred_directory *output) {
    const file_facts facts = facts_of(path);
    if (facts.kind != DIRECTORY) {
        add_file(list, new_text("%s", path), (size_t)(base_name(path) - path), facts);
        return;
    }
    const size_t first = list->count;
    char *prefix = new_text("%s%s", path, slash_after(path));
    walk(
        (directory_walk){list, filter, prefix, strlen(prefix), &(barred_directory){facts, output}});
    free(prefix);
    for (size_t i = first; i < list->count; i++)
        list->files[i].walked = true;
    if (list->count > first)
        qsort(list->files + first, list->count - first, sizeof *list->files, by_path);
    else
        report_warning(path, "no .png files in this directory%s",
                       filter->formats ? ", nor any that --include names" : "");
}

static bool add_listed(input_list *list, const invocation *call, image_filter *filter,
                       const barred_directory *output) {
    worker *self = filter->worker;
    palut_bytes bytes = {0};
    if (!load_bytes(self, option_text(call, "files-from"), &bytes))
        return false;
    char *text = memcpy(new_array(bytes.size + 1, 1), bytes.data, bytes.size);
    const char *end = text + bytes.size;
    const bool lines = !option_given(call, "null");
    const bool ok =
        !lines || text + strlen(text) == end ||
        report_error(self->subject, "the list holds NUL bytes; add --null, or save it as UTF-8");
    char *name = text + (lines && strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (size_t length; ok && name < end; name += length + 1) {
        length = strcspn(name, lines ? "\r\n" : "");
        name[length] = '\0';
        if (length > (lines ? strspn(name, " \t") : 0))
            add_operand(list, filter, name, output);
    }
    free(text);
    palut_bytes_free(&bytes);
    return ok;
}

static int by_path_then_place(const void *a, const void *b) {
    const input_file *first = *(input_file *const *)a;
    const input_file *second = *(input_file *const *)b;
    const int order = by_path(first, second);
    return order ? order : (first > second) - (first < second);
}

static void mark_shard(input_list *list, uint32_t shard, uint32_t shards) {
    input_file **sorted = new_array(list->count, sizeof(input_file *));
    for (size_t i = 0; i < list->count; i++)
        sorted[i] = &list->files[i];
    qsort(sorted, list->count, sizeof(input_file *), by_path_then_place);
    for (size_t i = 0; i < list->count; i++)
        sorted[i]->in_shard = i % shards == shard - 1;
    free(sorted);
}

static barred_directory *bar_outputs(const char *directory, char *const *names, size_t count) {
    barred_directory *barred = new_array(count + 1, sizeof *barred);
    for (size_t i = 0; i < count; i++) {
        char *path = new_text("%s/%s", directory, names[i]);
        barred[i] = (barred_directory){facts_of(path), &barred[i + 1]};
        free(path);
    }
    barred[count].facts = facts_of(directory);
    return barred;
}

static bool is_named_by_option(const invocation *call, file_facts facts) {
    for (size_t i = 0; i < call->option_count; i++) {
        const char *path = file_of_option(&call->options[i]);
        if (path && facts.kind == REGULAR_FILE && same_inode(facts_of(path), facts))
            return true;
    }
    return false;
}

/* A palette or LUT that is kept beside the art is not art, unless it is named as such. */
static void spare_sources(input_list *list, const invocation *call) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const input_file file = list->files[i];
        if (file.walked && is_named_by_option(call, file.facts)) {
            report_warning(file.path, "left as it is, since this run depends on it");
            free(file.path);
        } else {
            list->files[kept++] = file;
        }
    }
    list->count = kept;
}

input_list list_inputs(const invocation *call, worker *self, char *const *output_names,
                       size_t count) {
    require_with(call, "null", "files-from");
    const char *fraction = option_text(call, "shard");
    uint32_t shard = 1;
    uint32_t shards = 1;
    if (fraction) {
        const char *rest = scan_integer(fraction, 1, UINT32_MAX, &shard);
        rest = rest && *rest == '/' ? scan_integer(rest + 1, shard, UINT32_MAX, &shards) : NULL;
        if (!rest || *rest)
            usage_error("--shard takes K/N with K from 1 to N, not '%s'", fraction);
    }

    barred_directory *output = bar_outputs(option_text(call, "output-dir"), output_names, count);
    image_filter filter = read_filter(call, self);
    input_list list = {0};
    for (size_t i = 0; i < call->operand_count; i++)
        add_operand(&list, &filter, call->operands[i], output);
    if (option_given(call, "files-from") && !add_listed(&list, call, &filter, output))
        list.failed = true;
    free(output);
    note_passed_over(&filter);
    if (option_given(call, "in-place"))
        spare_sources(&list, call);
    if (shards > 1)
        mark_shard(&list, shard, shards);
    return list;
}

void input_list_free(input_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->files[i].path);
    free(list->files);
}
