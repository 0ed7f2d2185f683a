/* --update and --prune. An output is current if the record says that it was made from these very
 * bytes in this very way, and it still holds what was written. So an entry that is lost or out of
 * date, as after a crash or another run, can only cause work. */
#ifndef PALUT_CMD_UPDATE_H
#define PALUT_CMD_UPDATE_H

#include "plan.h"
#include "worker.h"

typedef struct updater updater;

/* NULL if neither option is given, or the output is no file. */
updater *update_open(worker *self, const batch_plan *plan, char *const *variant_names);
void update_close(updater *state);

/* Call it once the files that options name have been read. `together` is a digest of the inputs,
 * if every output depends on them all. */
void update_prepare(updater *state, uint64_t together);

/* Where the batch only reads, it has one output, whose `file` is NULL. */
typedef struct output_key {
    const planned_file *file;
    size_t variant;
    uint64_t input; /* the digest of its content */
} output_key;

/* These three may run on many threads, for different outputs. */
bool update_is_current(updater *state, const worker *self, output_key key);
/* Notes the output if this worker has written it. */
void update_note(updater *state, const worker *self, output_key key);
/* Whether an earlier run wrote that content there. */
bool update_wrote(const updater *state, const char *output, uint64_t content);

/* Prunes if that was asked, and saves the record; under --dry-run it only finds what would go.
 * False if an output could not be removed. */
bool update_finish(updater *state);
/* The outputs that were pruned; NULL past the last, or if `state` is. */
const char *update_pruned(const updater *state, size_t index);

#endif
