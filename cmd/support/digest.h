/* Telling whether two files have the same content, without keeping either. */
#ifndef PALUT_CMD_DIGEST_H
#define PALUT_CMD_DIGEST_H

#include "palut.h"

/* XXH64. A digest as the seed of the next makes one of many parts. */
uint64_t digest_bytes(uint64_t seed, palut_bytes bytes);
uint64_t digest_text(uint64_t seed, const char *text);
uint64_t digest_number(uint64_t seed, uint64_t number);

#endif
