/* Where each layout keeps a LUT's nodes. In every image red runs along x, so the nodes of one green
 * and blue are a line of adjacent pixels, and the lines of one blue are a slice. */
#ifndef PALUT_LUT_LAYOUT_H
#define PALUT_LUT_LAYOUT_H

#include "core/context.h"

enum { MIN_NODES = 2, MAX_NODES = 256 };

/* How many lines stand side by side in a row of the image, for N nodes an axis. */
typedef enum layout_width {
    NOT_AN_IMAGE,
    ONE_ACROSS,
    ROOT_N_ACROSS,
    N_ACROSS,
    NO_NODES /* it lists colours; see formats/variants.h */
} layout_width;

typedef struct layout_row {
    const char *name;
    layout_width width;
    uint32_t default_size;
    bool fixed;    /* it has no other size */
    bool green_up; /* green runs from the bottom of a slice to its top */
    bool raster;   /* lines follow in reading order, instead of standing in square slices */
} layout_row;

/* A layout at one size. */
typedef struct lut_grid {
    const layout_row *layout;
    uint32_t size;
    uint32_t across;        /* lines in a row of the image */
    uint32_t width, height; /* in pixels; 0 for text */
} lut_grid;

typedef struct lut_line {
    uint32_t g, b;
} lut_line;

/* PALUT_LUT_UNSTATED counts as the atlas. */
const layout_row *layout_of(palut_lut_layout layout);
bool layout_has_variants(palut_lut_layout layout);
/* Returns false if the layout has no such size. */
bool grid_of(palut_lut_layout layout, uint32_t size, lut_grid *grid);
/* The same for a size that the user gave, or 0 for the default: the failure names sizes that do. */
palut_status grid_choose(palut_context *context, palut_lut_layout layout, uint32_t size,
                         lut_grid *grid);
/* Returns false if no size of the layout makes an image of that shape. */
bool grid_of_image(palut_lut_layout layout, uint32_t width, uint32_t height, lut_grid *grid);
/* How many strips, one above the other, make an image of that shape; 0 if no number does. */
uint32_t stacked_strips(uint32_t width, uint32_t height);

/* The line that starts at x = place * size in row y, and the pixel, in reading order, at which a
 * line starts. */
lut_line grid_line_at(const lut_grid *grid, uint32_t place, uint32_t y);
size_t grid_line_start(const lut_grid *grid, lut_line line);

#endif
