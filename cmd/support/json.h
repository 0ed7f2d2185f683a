/* The JSON of --json. A writer keeps track of nesting and commas.
 *
 * Every value takes a `key`, which is its name in an object and NULL anywhere else. */
#ifndef PALUT_CMD_JSON_H
#define PALUT_CMD_JSON_H

#include "palut.h"

#include <stdio.h>

typedef enum json_layout {
    JSON_INLINE,
    JSON_LINES,   /* each item has a line, and so has the closing bracket */
    JSON_INDENTED /* each item has an indented line */
} json_layout;

typedef struct json_level {
    char closer;
    json_layout layout;
    bool has_items;
} json_level;

typedef struct json_writer {
    FILE *out;
    size_t depth;
    json_level levels[8];
} json_writer;

/* Opens the outermost object. Closing it ends the line. */
json_writer json_start(FILE *out);

void json_open_object(json_writer *json, const char *key);
void json_open_array(json_writer *json, const char *key, json_layout layout);
/* Closes what was opened last. */
void json_close(json_writer *json);

/* Bytes that are not UTF-8 become U+FFFD. */
void json_string(json_writer *json, const char *key, const char *text);
void json_integer(json_writer *json, const char *key, uint64_t value);
/* To so many significant digits, of which 17 lose nothing; or to so many decimal places. */
void json_real(json_writer *json, const char *key, double value, int digits);
void json_fixed(json_writer *json, const char *key, double value, int places);
void json_bool(json_writer *json, const char *key, bool value);
void json_null(json_writer *json, const char *key);

/* As an array of the four. */
void json_box(json_writer *json, const char *key, uint32_t x, uint32_t y, uint32_t width,
              uint32_t height);
/* As strings, spelt as the command line takes them. */
void json_color(json_writer *json, const char *key, palut_color color);
void json_ranges(json_writer *json, const char *key, const palut_range *ranges, size_t count);

/* Items of an array can be written apart, on another thread, and put in their place later. */
json_writer json_start_items(FILE *out, json_layout layout);
void json_add_items(json_writer *json, const char *items);

#endif
