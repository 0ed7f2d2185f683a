/* All that an output depends on besides its inputs: the program, the command, and every option
 * that is not known to leave the bytes alone, with the content of the files that they name. */
#ifndef PALUT_CMD_RECIPE_H
#define PALUT_CMD_RECIPE_H

#include "worker.h"

typedef struct recipe {
    uint64_t digest;
    int64_t modified; /* when the last of those files was */
    bool is_whole;    /* false if one could not be read, or the run has more to write than this */
} recipe;

uint64_t digest_of_program(const worker *self);
/* `variant` is the name of the output's --variant, or NULL. Files count as the worker read them. */
recipe recipe_of(const worker *self, uint64_t program, const char *variant);

#endif
