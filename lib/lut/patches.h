/* A quick way to all 16 million colours of a field that has many centres. */
#ifndef PALUT_LUT_PATCHES_H
#define PALUT_LUT_PATCHES_H

#include "core/context.h"
#include "lut/radial.h"

typedef struct patchwork patchwork;

/* The caller frees *patches, even after a failure. */
palut_status patchwork_new(palut_context *context, const radial_field *field, patchwork **patches);
void patchwork_free(patchwork *patches);

/* As radial_sum, to within a fraction of a level, for the 256 colours with that green and blue. */
void patchwork_sum_line(const patchwork *patches, uint32_t g, uint32_t b, radial_block *results);

#endif
