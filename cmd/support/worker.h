/* One thread's way into the library. */
#ifndef PALUT_CMD_WORKER_H
#define PALUT_CMD_WORKER_H

#include "options.h"

#include <stdatomic.h>

struct worker {
    const invocation *call;
    palut_context *context;
    const char *subject;           /* the file that its messages are about; may be NULL */
    struct file_version *versions; /* these two are for versions.h */
    size_t version_count;
    atomic_bool *late_failure; /* if not NULL, set when a file that was saved fails afterwards */
};

/* Sets `self` up from the shared options. It must stay where it is until worker_close. */
void worker_open(worker *self, const invocation *call);
void worker_close(worker *self);
/* -j, or else the CPUs that this process may use. */
uint32_t thread_count(const invocation *call);

/* True for PALUT_OK; otherwise reports the library's message. PALUT_ERROR_ARGUMENT is wrong
 * usage, and does not return. */
bool succeeded(const worker *self, palut_status status);

#endif
