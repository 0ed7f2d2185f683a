/* The table that a sheet and the web page both show. It holds facts and no pixels, so that a sheet
 * of any number of files takes the memory of one page. */
#ifndef PALUT_PREVIEW_PREVIEW_H
#define PALUT_PREVIEW_PREVIEW_H

#include "preview/subject.h"

typedef struct cell {
    palut_preview_cell info;
    subject_shape shape;
    phrase summary;
    char *path;
    palut_bytes content; /* of a file that cannot be read again */
    palut_bytes record;  /* its part of the web page */
} cell;

struct palut_preview {
    char *title;  /* may be NULL */
    char **names; /* of the rows, and then of the columns; NULL for a blank one */
    size_t row_count, column_count;
    bool compares, html;
    uint32_t scale; /* as it was asked for */
    cell *cells;    /* row after row */
    struct sheet_layout *layout;
};

static inline cell *cell_at(const palut_preview *preview, size_t row, size_t column) {
    return &preview->cells[row * preview->column_count + column];
}

static inline bool cell_has_picture(const cell *which) {
    return which->info.kind >= PALUT_PREVIEW_IMAGE;
}

static inline const char *row_name(const palut_preview *preview, size_t row) {
    return preview->names[row] ? preview->names[row] : "";
}

static inline const char *column_name(const palut_preview *preview, size_t column) {
    return row_name(preview, preview->row_count + column);
}

/* Reads the cell's file again. Close the subject even after a failure. */
palut_status cell_open(palut_context *context, const cell *which, subject *shown);

/* What is to be said of the cell beside its summary, such as "missing" or "12 pixels changed". */
phrase cell_verdict(const palut_preview *preview, size_t row, size_t column);

/* Whether it is missing, unreadable or of another size. */
static inline bool cell_is_marked(const cell *which) {
    return !cell_has_picture(which) || which->info.size_differs;
}

#endif
