/* Errors that many files of a batch have in common, told once. For report.c, under its lock. */
#ifndef PALUT_CMD_REPEATS_H
#define PALUT_CMD_REPEATS_H

#include <stdbool.h>

/* True if an earlier file failed for the same cause; this one is then kept for tell_repeats. */
bool put_off_repeat(const char *subject, const char *text);
/* A few go to `say` as they came; many become one line, with their count. */
void tell_repeats(void (*say)(const char *subject, const char *text));

#endif
