/* The compression library: libdeflate where the build found it, else zlib. */
#ifndef PALUT_FORMATS_PNG_DEFLATE_H
#define PALUT_FORMATS_PNG_DEFLATE_H

#include "core/buffer.h"

enum { MAX_DEFLATE_LEVEL = 12, MAX_DEFLATE_RATIO = 1032 };

uint32_t checksum_crc(uint32_t crc, const uint8_t *data, size_t size);
uint32_t checksum_adler(const uint8_t *data, size_t size);
uint32_t checksum_adler_join(uint32_t first, uint32_t second, size_t second_size);

/* True if the zlib stream is sound and holds exactly `size` bytes. */
bool inflate_exactly(palut_bytes stream, uint8_t *out, size_t size);

/* Appends a zlib stream. Levels run from 1 to MAX_DEFLATE_LEVEL. */
void deflate_whole(buffer *out, const uint8_t *data, size_t size, int level);

#endif
