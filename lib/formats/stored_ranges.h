/* Cycling ranges as files store them: palut's own list, which holds any range exactly, and the CRNG
 * records of Deluxe Paint and GrafX2. */
#ifndef PALUT_FORMATS_STORED_RANGES_H
#define PALUT_FORMATS_STORED_RANGES_H

#include "core/buffer.h"
#include "image/image.h"

/* ---- One CRNG record: rate and flags as be16, then the low and high index ---- */

enum { CRNG_RECORD_BYTES = 6, GRAFX2_RANGES = 16 };

typedef struct crng_ranges {
    palut_range_list active;
    palut_range_list idle; /* they have a rate, but lack the flag that starts them */
} crng_ranges;

palut_status crng_add(palut_context *context, const uint8_t *record, crng_ranges *found);
/* The ranges to play. Warns of idle ones, about which programs disagree. */
const palut_range_list *crng_choose(const palut_context *context, const crng_ranges *found);
/* False if no record can hold the range's mode or rate. */
bool crng_encode(palut_range range, uint8_t record[CRNG_RECORD_BYTES]);

/* ---- Both lists, side by side in a PNG or a GIF ---- */

typedef struct stored_ranges {
    const uint8_t *own, *records; /* NULL for a list that the file lacks */
    size_t own_size, records_size;
    bool own_is_later; /* the file shows that palut's list was added to an editor's */
} stored_ranges;

/* Into an image that has its type and palette. */
palut_status stored_ranges_read(palut_context *context, stored_ranges stored, palut_image *image);
/* True if what the image's file stored about ranges may be copied as it is. */
bool stored_ranges_hold(const palut_image *image);
void own_ranges_write(buffer *out, const palut_image *image);

typedef struct grafx2_records {
    uint8_t data[GRAFX2_RANGES * CRNG_RECORD_BYTES];
    size_t size;
} grafx2_records;

/* The first ranges that records can hold, as many as GrafX2 has room for. */
grafx2_records grafx2_records_of(const palut_image *image);

#endif
