#ifndef PALUT_FORMATS_PNG_SWAP_CHUNK_H
#define PALUT_FORMATS_PNG_SWAP_CHUNK_H

#include "core/buffer.h"

/* Appends swAP to a file whose pixels are all written. */
void swap_chunk_write(buffer *out, palut_bytes record);

#endif
