#ifndef PALUT_FORMATS_PNG_HUFFMAN_H
#define PALUT_FORMATS_PNG_HUFFMAN_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_SYMBOLS = 288, MAX_CODE_BITS = 15 };

typedef struct huffman_code {
    uint8_t lengths[MAX_SYMBOLS]; /* 0 for a symbol that does not occur */
    uint16_t words[MAX_SYMBOLS];  /* first bit lowest, as deflate packs them */
} huffman_code;

/* A complete code for the counts, in which no word is longer than `most_bits`. */
void huffman_build(huffman_code *code, const uint32_t *counts, size_t symbols, uint8_t most_bits);
/* The canonical words for the code's lengths. */
void huffman_assign_words(huffman_code *code, size_t symbols);
uint64_t huffman_cost(const huffman_code *code, const uint32_t *counts, size_t symbols);

#endif
