/* What the files behind batch.h share. */
#ifndef PALUT_CMD_BATCH_STATE_H
#define PALUT_CMD_BATCH_STATE_H

#include "batch.h"
#include "spool.h"
#include "update.h"

/* What a file carries from pass to pass, and to the report. */
typedef struct file_state {
    palut_bytes stream; /* what came from a pipe, which cannot be read twice */
    uint64_t digest;    /* of the content as it was last read, if the run has a use for that */
    char **due;         /* the outputs, less those that --update found current; NULL for all */
    spooled_text *report;
    size_t overwritten; /* outputs that took the place of other content, in an input directory */
    bool spared;        /* by --update, in whole or part */
    bool unfinished;    /* a signal came first */
    bool failed;
    atomic_bool unsaved; /* its job went well, and then it could not be replaced */
} file_state;

/* What --dry-run prints. False if an input cannot be read. */
bool report_plan(const batch *work);
void report_results(batch *work);
/* Opens an object with "input" and, unless it is NULL, "output". */
void open_file_record(json_writer *json, const char *input, const char *output);

#endif
