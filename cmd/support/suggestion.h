/* The likeliest of several candidates for a mistyped word. */
#ifndef PALUT_CMD_SUGGESTION_H
#define PALUT_CMD_SUGGESTION_H

#include <stddef.h>

/* Start from {0}. `word` stays NULL while no candidate is near enough. */
typedef struct suggestion {
    const char *word;
    size_t distance;
} suggestion;

void suggest(suggestion *best, const char *typed, size_t typed_length, const char *word);

#endif
