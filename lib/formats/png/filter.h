/* PNG's row filters. */
#ifndef PALUT_FORMATS_PNG_FILTER_H
#define PALUT_FORMATS_PNG_FILTER_H

#include "core/cpu.h"

#include <stddef.h>
#include <stdint.h>

typedef enum row_filter {
    FILTER_NONE,
    FILTER_SUB,
    FILTER_UP,
    FILTER_AVERAGE,
    FILTER_PAETH,
    FILTER_ADAPTIVE /* not in PNG: for each row, whichever of the five leaves least */
} row_filter;

typedef struct row_shape {
    const uint8_t *above; /* the unfiltered row before, all zero for the first */
    size_t size;
    size_t pixel; /* bytes per pixel, rounded up to 1 */
} row_shape;

/* Writes the filter's number and then the filtered bytes. */
void filter_row(row_filter filter, uint8_t *out, const uint8_t *row, row_shape shape);
/* In place, from the pixel at byte `at`. */
void unfilter_row(row_filter filter, uint8_t *row, row_shape shape, size_t at);

/* The kernels behind those two. Each does the row from byte `at`, a pixel's start past the first
 * pixel, and the vector ones leave to the portable what they do not cover. */
typedef void subtract_kernel(row_filter filter, uint8_t *out, const uint8_t *row, row_shape shape,
                             size_t at);
typedef void add_kernel(row_filter filter, uint8_t *row, row_shape shape, size_t at);
subtract_kernel subtract_prediction_portable, subtract_prediction_avx2, subtract_prediction_neon;
add_kernel add_prediction_portable, add_prediction_avx2, add_prediction_neon;

#endif
