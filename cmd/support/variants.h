/* Several LUTs with names, which go into one texture or come out of one. */
#ifndef PALUT_CMD_VARIANTS_H
#define PALUT_CMD_VARIANTS_H

#include "json.h"
#include "lut_source.h"

/* Start from {0}. */
typedef struct lut_list {
    palut_lut **luts;
    char **names; /* NULL if the LUTs are no variants, but apply in turn */
    size_t count;
} lut_list;

/* Returns the place for the new LUT. `name` is NULL for all of a list's LUTs or for none. */
palut_lut **lut_list_add(lut_list *list, const char *name, size_t name_length);
void lut_list_free(lut_list *list);

/* Adds every variant of a rows or sparse texture, or the one LUT of any other file. */
bool load_every_variant(const invocation *call, worker *self, const char *path, lut_list *list);

/* Adds the names that the file gives its variants, and no LUTs. */
bool load_variant_names(worker *self, palut_bytes file, uint32_t count, lut_list *list);
/* The member "variants": each one's name, or null. */
void json_variants(json_writer *json, const lut_list *list, uint32_t count);

#endif
