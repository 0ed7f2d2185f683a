/* The kernel that finds the nearest entry for a whole line of colours, wherever single precision
 * leaves no doubt of it. */
#ifndef PALUT_LUT_SNAP_SCAN_H
#define PALUT_LUT_SNAP_SCAN_H

#include "core/cpu.h"

#include <stddef.h>
#include <stdint.h>

enum { SNAP_COLORS = 256, SNAP_STEP = 8, SNAP_IN_DOUBT = -1 };

/* A named colour, where the metric puts it. */
typedef struct snap_entry {
    float at[3];
} snap_entry;

/* The entries that may be nearest to some colours, by rising index. */
typedef struct snap_shortlist {
    int32_t *members;
    size_t count;
} snap_shortlist;

/* Colour i is at red[axis][i] + rest[axis] or, with `takes_roots`, at the cube roots of those
 * through `matrix`. Each SNAP_STEP colours share one of `shortlists`. */
typedef struct snap_line {
    float red[3][SNAP_COLORS], rest[3], matrix[3][3];
    bool takes_roots;
    const snap_entry *entries;
    const snap_shortlist *shortlists;
} snap_line;

/* Gives each colour the index of its nearest entry, or SNAP_IN_DOUBT. */
typedef void snap_kernel(const snap_line *line, int32_t *winners);
snap_kernel snap_scan_portable, snap_scan_avx2, snap_scan_neon;

#endif
