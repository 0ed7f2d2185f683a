/* Finds, before anything is written, outputs that would land on an input or on each other. */
#ifndef PALUT_CMD_OVERLAP_H
#define PALUT_CMD_OVERLAP_H

#include "options.h"
#include "system.h"

typedef enum file_role {
    IS_READ,
    IS_WRITTEN,
    IS_REPLACED /* written, and meant to be an input as well */
} file_role;

typedef struct file_use {
    const char *path;
    file_facts facts;
    file_role role;
    const char *origin; /* the input that an output is for, or NULL */
    char *place; /* for note_use to set: the one spelling of a file that does not exist yet */
} file_use;

typedef struct file_uses {
    file_use *items;
    size_t count;
    char *parent, *resolved_parent; /* of the last such file, which the next likely shares */
} file_uses;

/* The file in an option's value; NULL if it names none. */
const char *file_of_option(const given_option *given);

/* The strings must last until refuse_overlaps. */
void note_use(file_uses *uses, file_use use);
/* Notes the files that options name, and the operands unless they are a batch. */
void note_arguments(file_uses *uses, const invocation *call);
/* Exits with status 2 on an overlap, and frees the list. */
void refuse_overlaps(file_uses *uses);
/* All three steps, for the arguments and some more outputs. */
void refuse_overlaps_with(const invocation *call, const char *const *outputs, size_t count);

/* These are the files that options besides -o name to be written. */
bool has_side_outputs(const invocation *call);
/* Reports each that could not be written after the work. */
bool check_side_outputs(worker *self);

#endif
