/* Replacing a file that the run has read, and that may be the only copy. The new content is on the
 * disk before it takes the old one's place, and never takes the place of someone else's save. */
#ifndef PALUT_CMD_REPLACE_H
#define PALUT_CMD_REPLACE_H

#include "versions.h"

/* With the worker's `late_failure` set, this may leave the last steps for later. From here on the
 * run holds signals, so that it can say what it replaced. */
bool replace_original(worker *self, const file_version *original, palut_bytes bytes);
/* Does all that was left. */
void finish_replacing(worker *self);

#endif
