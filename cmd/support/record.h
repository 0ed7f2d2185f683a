/* The file in which --update keeps what each output was made from; see palut-formats(5). */
#ifndef PALUT_CMD_RECORD_H
#define PALUT_CMD_RECORD_H

#include "worker.h"

typedef struct record_entry {
    const char *output; /* from the output directory; NULL for an entry that is to go */
    const char *input;  /* absolute, or from the record's directory */
    uint64_t recipe;    /* the digest of all that the output was made from */
    uint64_t content;   /* and that of the output */
} record_entry;

typedef struct record {
    palut_bytes file;      /* which the names point into */
    record_entry *entries; /* in the byte order of their outputs */
    size_t count;
} record;

/* Where the record for that -d or -o is kept. The caller frees it. */
char *record_path(const char *destination, bool is_directory);

/* One that is missing, damaged or of another version has no entries. */
record record_read(const worker *self, const char *path);
/* NULL if there is no entry for that output. */
record_entry *record_find(const record *known, const char *output);
/* Adds entries, each in place of any for the same output. Their names must last. */
void record_merge(record *known, const record_entry *entries, size_t count);
/* Only if it differs from what was read. A failure costs only time, so it is a warning. */
void record_write(const worker *self, const char *path, const record *known);
void record_free(record *known);

#endif
