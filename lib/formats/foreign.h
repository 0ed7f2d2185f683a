/* Files that are given by mistake, so that every reader calls them by the same name. */
#ifndef PALUT_FORMATS_FOREIGN_H
#define PALUT_FORMATS_FOREIGN_H

#include "core/context.h"

bool has_mark(palut_bytes bytes, size_t offset, const char *mark);
bool has_zero(palut_bytes bytes, size_t offset);

/* Fails with "a JPEG image, not WANTED" if the bytes are of a kind known to be something else. */
palut_status refuse_foreign(palut_context *context, palut_bytes bytes, const char *wanted);

#endif
