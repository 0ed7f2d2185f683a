/* Any file that palut reads, as a picture to look at. */
#ifndef PALUT_PREVIEW_SUBJECT_H
#define PALUT_PREVIEW_SUBJECT_H

#include "image/image.h"

typedef struct phrase {
    char text[64];
} phrase;

/* Two subjects can be compared if all of this is equal. */
typedef struct subject_shape {
    palut_preview_kind kind;
    uint32_t width, height;
    size_t frames, entries;
} subject_shape;

typedef struct subject {
    subject_shape shape;
    phrase summary;
    palut_image *picture;   /* of a palette, a pixel for each entry; of a LUT, the test chart */
    palut_palette *palette; /* only of a palette */
} subject;

/* `path` may be NULL. Close the subject even after a failure. */
palut_status subject_open(palut_context *context, palut_bytes bytes, const char *path,
                          subject *shown);
void subject_close(subject *shown);

bool shapes_agree(subject_shape a, subject_shape b);
/* For two of one shape. What lies under full transparency is not seen, and so not counted. */
palut_status count_changed_pixels(palut_context *context, const subject *before,
                                  const subject *after, uint64_t *count);

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
