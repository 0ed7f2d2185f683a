/* Little-endian fields, one after another. Reading past the end gives zeros and is remembered, so
 * that a record is checked once. */
#ifndef PALUT_FORMATS_ASEPRITE_CURSOR_H
#define PALUT_FORMATS_ASEPRITE_CURSOR_H

#include "core/endian.h"
#include "core/text.h"

typedef struct cursor {
    palut_bytes rest;
    bool overrun;
} cursor;

static inline palut_bytes take_bytes(cursor *in, size_t size) {
    in->overrun = in->overrun || size > in->rest.size;
    const palut_bytes taken = {in->rest.data, in->overrun ? 0 : size};
    in->rest = (palut_bytes){in->rest.data + taken.size, in->rest.size - taken.size};
    return taken;
}

static inline uint8_t take_byte(cursor *in) {
    const palut_bytes field = take_bytes(in, 1);
    return field.size ? *field.data : 0;
}

static inline uint16_t take_word(cursor *in) {
    const palut_bytes field = take_bytes(in, 2);
    return field.size ? load_le16(field.data) : 0;
}

static inline uint32_t take_dword(cursor *in) {
    const palut_bytes field = take_bytes(in, 4);
    return field.size ? load_le32(field.data) : 0;
}

static inline span take_string(cursor *in) {
    const palut_bytes text = take_bytes(in, take_word(in));
    return (span){(const char *)text.data, (const char *)text.data + text.size};
}

/* A record that starts with its own size, those four bytes counted. */
static inline cursor take_record(cursor *in) {
    const uint32_t size = take_dword(in);
    const palut_bytes body = take_bytes(in, size < 4 ? SIZE_MAX : size - 4);
    return (cursor){body, in->overrun};
}

#endif
