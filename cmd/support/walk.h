/* Finding the images under directories, each directory once, whatever links lead to it. */
#ifndef PALUT_CMD_WALK_H
#define PALUT_CMD_WALK_H

#include "image_filter.h"
#include "inputs.h"

typedef struct walker walker;

/* No walk enters the output directory, or those of the given names in it. */
walker *walker_open(input_list *list, image_filter *filter, char *const *output_names,
                    size_t count);
/* Adds the directory's images to the list, in no set order. */
void walk_directory(walker *self, const char *path, file_facts facts);
void walker_close(walker *self);

#endif
