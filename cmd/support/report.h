/* All that palut says: messages on standard error, and reports on standard output. */
#ifndef PALUT_CMD_REPORT_H
#define PALUT_CMD_REPORT_H

#include "palut.h"

#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

typedef enum exit_status { EXIT_DONE, EXIT_FAILED, EXIT_USAGE } exit_status;

/* One thread's way into the library, and the file that its messages are about. */
typedef struct worker {
    palut_context *context;
    const char *subject; /* may be NULL */
} worker;

/* Names the command for usage errors to point at, and sets whether warnings and notes show. */
void report_start(const char *command_name, bool quiet);
/* Sums up warnings that were folded, and returns false if standard output could not be written. */
bool report_finish(void);

/* True for PALUT_OK; otherwise reports the library's message. PALUT_ERROR_ARGUMENT is wrong
 * usage, and does not return. */
bool succeeded(const worker *self, palut_status status);

/* `subject` may be NULL. report_error returns false, so that a failure can be one statement. */
PRINTF_LIKE(2, 3) bool report_error(const char *subject, const char *format, ...);
PRINTF_LIKE(2, 3) void report_warning(const char *subject, const char *format, ...);
PRINTF_LIKE(2, 3) void report_note(const char *subject, const char *format, ...);
PRINTF_LIKE(1, 2) _Noreturn void usage_error(const char *format, ...);

/* Standard output, with the progress bar out of its way. */
FILE *report_stream(void);
/* Whether colour may be used on that descriptor. */
bool wants_color(int file);

/* Text from outside: with control and non-UTF-8 bytes as \xNN, or as a JSON string in quotes. */
void print_safely(FILE *out, const char *text);
void print_json_string(FILE *out, const char *text);

const char *json_bool(bool value);
/* The member "ranges" of a JSON object. */
void print_json_ranges(FILE *out, const palut_range *ranges, size_t count);

/* These exit when out of memory. new_array zeroes; grow_array makes room for item `count` of an
 * array that only ever grows by it. */
void *or_exit(void *memory);
void *new_array(size_t count, size_t size);
void *grow_array(void *items, size_t count, size_t size);
PRINTF_LIKE(1, 2) char *new_text(const char *format, ...);

#endif
