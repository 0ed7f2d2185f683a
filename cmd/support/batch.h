/* Many files on many threads. */
#ifndef PALUT_CMD_BATCH_H
#define PALUT_CMD_BATCH_H

#include "files.h"
#include "json.h"
#include "plan.h"

typedef struct batch {
    const invocation *call;
    batch_plan plan;
    /* The command may set these, to add to the JSON of the results. */
    void (*add_members)(json_writer *json, const void *members);
    const void *members;
    /* The rest is for the batch's own use. */
    worker *worker;
    char *const *variant_names;
    struct file_state *states;
    struct updater *updater;
    size_t passes; /* before the last */
} batch;

typedef struct job {
    worker *worker; /* its subject is the input */
    size_t index;   /* among the plan's files */
    const char *input;
    char *const *outputs; /* by variant; NULL for one that is up to date */
    palut_bytes bytes;    /* the input's content */
    const batch *batch;
    memory_stream report; /* these two are for job_report and job_open_record */
    json_writer records;
} job;

/* Returns false for a failure that it has reported. Runs on many threads at once. */
typedef bool job_function(job *task, void *user);

/* A batch writes one image per input and variant, or with a `variant_count` of 0 only reads.
 * `variant_names` may be NULL. Exits with status 2 on wrong usage. */
batch batch_open(const invocation *call, worker *self, size_t variant_count,
                 char *const *variant_names);
void batch_close(batch *work);

/* Runs the function on every file, and returns false if any failed. It may be called again, for
 * another pass over those that did not; --update then takes each output to depend on every
 * input. Under --dry-run call batch_preview instead. */
bool batch_run(batch *work, job_function *function, void *user);
/* The same for the last pass, which --update spares what it can. It then prints the jobs' records
 * in the order of the inputs; under --json, as
 * {"files": [...], "failed": [...]}. */
bool batch_run_and_report(batch *work, job_function *function, void *user);
/* The last pass in parts, each for some of the variants; batch_report follows them. */
void batch_run_part(batch *work, job_function *function, void *user);
bool batch_preview(batch *work);

/* A file can fail after its job has returned true, if it cannot then be replaced. */
bool batch_failed(const batch *work, size_t index);
/* Whether the last pass did every output: --shard, --update and a signal left none out. */
bool batch_is_whole(const batch *work);

/* Whether --update finds nothing to do in a batch whose outputs each depend on every input. If so,
 * one that writes images has only batch_report left to call. */
bool batch_is_current(batch *work);
bool batch_report(batch *work);
/* For a batch that only reads, once the command's worker has saved its whole result to -o. */
void batch_note_output(batch *work);

/* Where the job prints its report for people. */
FILE *job_report(job *task);
/* Under --json, opens an object with "input" and, unless it is NULL, "output". The caller adds
 * members and closes it. */
json_writer *job_open_record(job *task, const char *output);

bool job_decode(job *task, palut_image **image);
/* Honours --strip, and makes directories under -d. */
bool job_save(job *task, size_t variant, palut_image *image);
/* The same for a file that is already encoded. */
bool job_save_bytes(job *task, size_t variant, palut_bytes bytes, content_kind kind);

#endif
