/* Memory for the commands. Each of these exits when there is none. */
#ifndef PALUT_CMD_ALLOCATE_H
#define PALUT_CMD_ALLOCATE_H

#include "report.h"

/* Passes on what an allocator returned. */
void *or_exit(void *memory);
/* Zeroed. */
void *new_array(size_t count, size_t size);
/* Makes room for item `count` of an array that only ever grows by this. */
void *grow_array(void *items, size_t count, size_t size);
PRINTF_LIKE(1, 2) char *new_text(const char *format, ...);

#endif
