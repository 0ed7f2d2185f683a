/* Which images a directory gives: its .png files, and those that --include adds. */
#ifndef PALUT_CMD_IMAGE_FILTER_H
#define PALUT_CMD_IMAGE_FILTER_H

#include "system.h"
#include "worker.h"

typedef struct image_filter {
    worker *worker;
    uint32_t formats; /* a bit for each palut_image_format */
    bool apng;
    size_t passed_over, unreadable;
} image_filter;

/* Exits with status 2 on a word that names no format. */
image_filter read_filter(const invocation *call, worker *self);
/* Goes by the extension, and counts an image that is not wanted. */
bool is_wanted(image_filter *filter, const char *path, file_facts facts);
void note_passed_over(const image_filter *filter);

#endif
