/* What sets the shading languages apart. The logic is written once, in GLSL. */
#ifndef PALUT_GPU_LANGUAGE_H
#define PALUT_GPU_LANGUAGE_H

#include "gpu/template.h"

typedef struct language_row {
    const char *name;
    const char *picture_file, *mesh_file; /* each includes the logic; the second may be NULL */
    const symbol *words;                  /* for those of GLSL */
    const char *preamble;
    bool flips; /* the engine has v = 0 at the bottom of an image */
} language_row;

/* NULL for a value that this release does not know. */
const language_row *language_of(palut_language language);

palut_status language_write(palut_context *context, const language_row *language, const char *file,
                            const symbol *symbols, palut_bytes *source);

#endif
