/* Where each row of a preview stands on the contact sheets. */
#ifndef PALUT_PREVIEW_LAYOUT_H
#define PALUT_PREVIEW_LAYOUT_H

#include "preview/font.h"
#include "preview/preview.h"

enum {
    PAGE_SIDE = 4096, /* the largest texture that every phone and viewer takes */
    MARGIN = 16,
    GAP = 8,     /* between panels */
    PADDING = 8, /* within one */
    NAME_LINES = 4
};

/* A picture's side is multiplied by one of these and divided by the other. One of them is 1. */
typedef struct zoom {
    uint32_t up, down;
} zoom;

/* A row of the preview. It has a panel for each cell: a stage for the picture, and text below it.
 * In a comparison, the name has a place of its own to the left of these. */
typedef struct card {
    size_t page;
    uint32_t x, y;
    uint32_t name_width; /* 0 unless it is in a comparison */
    uint32_t stage_width, stage_height;
    uint32_t name_lines; /* under the stage; 0 in a comparison */
    zoom size;
    bool usual_size; /* its pictures have the sheet's scale, or are charts or swatches */
    bool heads_table;
} card;

typedef struct sheet_layout {
    size_t pages;
    uint32_t scale;
    uint32_t text_scale;
    uint32_t caption_lines; /* in each panel, after the name */
    card cards[];           /* by row */
} sheet_layout;

/* The result is released with free. */
palut_status layout_new(palut_context *context, const palut_preview *preview,
                        sheet_layout **layout);

static inline uint32_t zoomed(uint32_t side, zoom by) {
    return (side * by.up + by.down - 1) / by.down;
}

static inline uint32_t letter_width(const sheet_layout *layout) {
    return GLYPH_WIDTH * layout->text_scale;
}

static inline uint32_t line_height(const sheet_layout *layout) {
    return (GLYPH_HEIGHT + 1) * layout->text_scale;
}

static inline uint32_t panel_width(const card *row) {
    return row->stage_width + 2 * PADDING;
}

static inline uint32_t card_width(const palut_preview *preview, const card *row) {
    return row->name_width + (uint32_t)preview->column_count * (panel_width(row) + GAP) - GAP;
}

static inline uint32_t card_height(const sheet_layout *layout, const card *row) {
    return row->stage_height + (row->name_lines + layout->caption_lines) * line_height(layout) +
           2 * PADDING + PADDING / 2;
}

/* The cell's summary, and its scale if that is not the sheet's. */
phrase caption_of(const cell *which, const card *row);

#endif
