/* A PNG file as a run of chunks. libpng does not give a file back as it was, so palut reads and
 * writes this layer itself. */
#ifndef PALUT_FORMATS_PNG_CHUNKS_H
#define PALUT_FORMATS_PNG_CHUNKS_H

#include "core/buffer.h"

#include <string.h>

enum { SIGNATURE_BYTES = 8, CHUNK_OVERHEAD = 12 };

typedef struct chunk {
    char name[5];
    const uint8_t *data;
    size_t size;
} chunk;

static inline bool chunk_is(const chunk *c, const char name[5]) {
    return memcmp(c->name, name, 4) == 0;
}

static inline bool chunk_is_critical(const chunk *c) {
    return c->name[0] < 'a';
}

static inline bool chunk_is_safe_to_copy(const chunk *c) {
    return c->name[3] >= 'a';
}

/* `names` is a list such as "tEXt zTXt". */
static inline bool chunk_is_among(const chunk *c, const char *names) {
    return strstr(names, c->name) != NULL;
}

/* Checks the signature, lengths and CRCs, and gives the file without what follows IEND and
 * without damaged chunks that the picture does not depend on. */
palut_status chunks_verify(palut_context *context, palut_bytes file, palut_bytes *sound);

/* Fails for an ancillary chunk past the limit. It looks at no data. */
palut_status chunk_check_size(palut_context *context, const chunk *c);

/* Steps through a file from an `offset` of 0, until the next chunk would not fit. */
bool chunk_next(palut_bytes file, size_t *offset, chunk *c);
/* The first chunk of that name; its `data` is NULL if there is none. */
chunk chunk_find(palut_bytes file, const char name[5]);
/* Whether a chunk that chunk_next gave has the right CRC. */
bool chunk_is_intact(const chunk *c);

void put_signature(buffer *out);
/* Write a chunk's data between these two; the second takes what the first returns. */
size_t chunk_begin(buffer *out, const char name[5]);
void chunk_end(buffer *out, size_t start);
void chunk_put(buffer *out, const char name[5], const uint8_t *data, size_t size);
/* Appends a chunk that chunk_next gave, CRC and all. */
void chunk_copy(buffer *out, const chunk *c);

#endif
