/* Chunks that measure in pixels, for a picture that has been enlarged. */
#ifndef PALUT_FORMATS_PNG_ENLARGED_H
#define PALUT_FORMATS_PNG_ENLARGED_H

#include "formats/png/chunks.h"

/* As chunk_copy, but one that counts pixels is brought up to date, or left out if it cannot be. */
void chunk_copy_enlarged(buffer *out, const chunk *c, uint32_t scale);

#endif
