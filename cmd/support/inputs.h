/* From operands and --files-from to the list of files in a batch. */
#ifndef PALUT_CMD_INPUTS_H
#define PALUT_CMD_INPUTS_H

#include "overlap.h"

typedef struct input_file {
    char *path;
    const char *name; /* the end of `path` that it keeps under -d */
    file_facts facts;
    size_t operand; /* that it is, or is in; 0 for a name from --files-from */
    bool walked;    /* found in a directory */
    bool in_shard;
} input_file;

typedef struct input_list {
    input_file *files;
    size_t count;
    char **failures; /* directories and lists that could not be read, as has been reported */
    size_t failure_count;
    bool holds_output; /* the output directory lies in an input directory */
} input_list;

/* No walk enters the output directory, or those of the given names in it. */
input_list list_inputs(const invocation *call, worker *self, char *const *output_names,
                       size_t count);
void input_list_free(input_list *list);

/* Takes over `path`, whose name under -d starts at `name_start`. */
void add_input(input_list *list, char *path, size_t name_start, file_facts facts);
void add_failure(input_list *list, const char *path);

#endif
