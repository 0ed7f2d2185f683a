/* All that palut says: messages on standard error, and reports on standard output. */
#ifndef PALUT_CMD_REPORT_H
#define PALUT_CMD_REPORT_H

#include "palut.h"

#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

typedef enum exit_status { EXIT_DONE, EXIT_FAILED, EXIT_USAGE } exit_status;

/* Names the command for usage errors to point at, and sets whether warnings and notes show. */
void report_start(const char *command_name, bool quiet);
/* Sums up messages that were folded, and returns false if standard output could not be written. */
bool report_finish(void);

/* `subject` may be NULL. report_error returns false, so that a failure can be one statement. */
PRINTF_LIKE(2, 3) bool report_error(const char *subject, const char *format, ...);
PRINTF_LIKE(2, 3) void report_warning(const char *subject, const char *format, ...);
PRINTF_LIKE(2, 3) void report_note(const char *subject, const char *format, ...);
/* The same as report_error, for a line of a text file; 0 names no line. */
bool report_error_at(const char *subject, size_t line, const char *text);

/* These take the progress bar away, and end the process once no file is half written. */
PRINTF_LIKE(1, 2) _Noreturn void usage_error(const char *format, ...);
_Noreturn void exit_early(exit_status status);

/* Standard output, with the progress bar out of its way. */
FILE *report_stream(void);

/* Text from outside, with control and non-UTF-8 bytes as \xNN. */
void print_safely(FILE *out, const char *text);
/* The length of the printable character that starts `text`, or 0. */
size_t printable_length(const char *text);

#endif
