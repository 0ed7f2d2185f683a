/* What a LUT file holds: a lattice, and perhaps a curve for each channel before it. */
#ifndef PALUT_LUT_TABLE_H
#define PALUT_LUT_TABLE_H

#include "core/context.h"
#include "lut/grade.h"

/* Channels run from 0 to 1, though a table of decimals may go beyond. */
typedef struct real_color {
    double rgb[3];
} real_color;

/* The inputs that fall on the first and the last node. */
typedef struct domain {
    real_color low, high;
} domain;

#define UNIT_DOMAIN ((domain){{{0, 0, 0}}, {{1, 1, 1}}})

typedef struct lut_table {
    real_color *curve; /* may be NULL; always sampled linearly */
    uint32_t curve_size;
    domain curve_domain;
    lattice nodes; /* of size 0 if there is only a curve */
    domain node_domain;
} lut_table;

/* A table without a curve, whose nodes are yet to be set. */
palut_status table_new(palut_context *context, uint32_t size, node_kind kind, lut_table *table);
void table_free(lut_table *table);
uint64_t table_footprint(const lut_table *table);

static inline size_t line_offset(const lattice *nodes, uint32_t g, uint32_t b) {
    return g * axis_stride(nodes->size, 1) + b * axis_stride(nodes->size, 2);
}

/* These two take an offset in `values`, and a value on the scale from 0 to 1. */
static inline double lattice_get(const lattice *nodes, size_t offset) {
    return node_value(nodes->values, nodes->kind, offset) / node_full_scale(nodes->kind);
}

static inline void lattice_set(const lattice *nodes, size_t offset, double value) {
    if (nodes->kind == NODES_8)
        ((uint8_t *)nodes->values)[offset] = (uint8_t)round_to_level(value, UINT8_MAX);
    else if (nodes->kind == NODES_16)
        ((uint16_t *)nodes->values)[offset] = (uint16_t)round_to_level(value, UINT16_MAX);
    else
        ((double *)nodes->values)[offset] = value;
}

/* The colour, packed with alpha 0, that 8 bits make of a real one; and the way back. */
static inline uint32_t real_to_packed(real_color color) {
    return round_to_level(color.rgb[0], 255) | round_to_level(color.rgb[1], 255) << 8 |
           round_to_level(color.rgb[2], 255) << 16;
}

static inline real_color packed_to_real(uint32_t rgb) {
    const double level = 1.0 / 255;
    return (real_color){{(rgb & 255) * level, (rgb >> 8 & 255) * level, (rgb >> 16 & 255) * level}};
}

/* In all three, `interp` must be stated. */
stencil table_stencil(const lut_table *table, palut_interp interp, real_color color);
real_color table_sample(const lut_table *table, palut_interp interp, real_color color);
/* The grading points into the table. */
void table_prepare(const lut_table *table, palut_interp interp, double strength, grading *grade);

#endif
