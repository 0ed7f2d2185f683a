/* Which files a batch reads, and where each result goes. */
#ifndef PALUT_CMD_PLAN_H
#define PALUT_CMD_PLAN_H

#include "inputs.h"

typedef struct planned_file {
    const input_file *input;
    char **outputs;          /* one for each variant */
    const file_facts *found; /* what lay at each of them before the run */
} planned_file;

typedef struct batch_plan {
    input_list inputs;
    char **outputs;
    file_facts *found;
    size_t variant_count; /* outputs per input; 0 if the batch only reads */
    planned_file *files;  /* what --shard leaves, in the order given */
    size_t count;
    bool takes_inline_palettes; /* for the command to set; the job of such an input has no bytes */
} batch_plan;

/* Exits with status 2 unless -o, -d or --in-place, or else a pipe, gives each input an output. */
void check_destination(const invocation *call, size_t input_count, bool reads_stream);
/* Exits with status 2 if the outputs cannot be written safely. */
batch_plan make_plan(const invocation *call, worker *self, size_t variant_count,
                     char *const *variant_names);
bool is_inline_input(const batch_plan *plan, const char *path);
void plan_free(batch_plan *plan);

#endif
