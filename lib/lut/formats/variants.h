/* The rows and sparse layouts, which list colours instead of nodes: the reference in the top row,
 * and a variant in each row below it. A sparse texture ends with a row of keys and a header row. */
#ifndef PALUT_LUT_FORMATS_VARIANTS_H
#define PALUT_LUT_FORMATS_VARIANTS_H

#include "lut/formats/format.h"

/* A vertex colour's byte reaches every row. */
enum { MAX_VARIANTS = 255, VARIANTS_VERSION = 1 };

/* Each fills a quarter of the header row, where a shader finds it without knowing the width. */
typedef enum header_part {
    HEADER_MARK,  /* SPARSE_MARK */
    HEADER_COUNT, /* the version, and the number of variants */
    HEADER_SHAPE, /* the binary logarithms of the width and the height */
    HEADER_KEY,   /* the hash's first key */
    HEADER_PARTS
} header_part;

enum { SPARSE_MARK = 'p' | 'a' << 8 | 'l' << 16, SPARSE_EXTRA_ROWS = 2 };

/* One variant, with no name, that does what the chain does. */
palut_status variants_write_chain(palut_context *context, lut_chain chain,
                                  const palut_lut_encode_options *options, palut_bytes *bytes,
                                  palut_lut_info *info);

/* Whether the pixels themselves say that the image is in the sparse layout. */
bool is_sparse(const palut_image *image);
palut_status variants_describe(palut_context *context, const palut_image *image,
                               palut_lut_layout layout, palut_lut_info *info);
/* `row` is as in palut_lut_decode_options. */
palut_status variants_read(palut_context *context, const palut_image *image,
                           palut_lut_layout layout, const char *row, palut_lut *lut);

#endif
