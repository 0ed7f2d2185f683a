/* The files under shaders/, specialised so that the reader sees only the case asked for.
 *
 *   #include "FILE"             another of these files, or a symbol for one; else left as it is
 *   #if NAME == WORD...         kept if the symbol's value is one of the words; or != for none
 *   #ifdef NAME                 kept if the value is not empty; left as it is if NAME is no symbol
 *   #else, #endif               as in C
 *
 * Any other word that names a symbol gives way to its value. */
#ifndef PALUT_GPU_TEMPLATE_H
#define PALUT_GPU_TEMPLATE_H

#include "core/buffer.h"

/* A list of these ends with a NULL name. One whose value is NULL counts as absent. */
typedef struct symbol {
    const char *name, *value;
} symbol;

/* `dialect` holds more symbols, which are replaced outside comments only. */
void template_expand(buffer *out, const char *file, const symbol *symbols, const symbol *dialect);

#endif
