/* What a worker found in each file that it read, or put in each that it wrote. --in-place and
 * --update go by these, since the file itself may have changed again. */
#ifndef PALUT_CMD_VERSIONS_H
#define PALUT_CMD_VERSIONS_H

#include "system.h"
#include "worker.h"

typedef struct file_version {
    char *path;
    uint64_t digest;
} file_version;

/* Does nothing in a run that has no use for it. */
void remember_version(worker *self, const char *path, palut_bytes bytes);
/* The last that was remembered under that spelling of the path, or NULL. */
const file_version *recall_version(const worker *self, const char *path);
void forget_versions(worker *self);

/* Of a regular file as it is now. False, without a word, for any other or if it cannot be read;
 * the context then has the cause. */
bool digest_file(const worker *self, const char *path, uint64_t *digest);
/* The same, sparing a look at a file whose facts are known. */
bool digest_found_file(const worker *self, const char *path, file_facts facts, uint64_t *digest);

#endif
