#include "options.h"

#include "allocate.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 64, FIRST_LONG_CODE = 256, OPERAND_CODE = 1, MAX_WORD = 40 };

/* Insertions, deletions and substitutions, by Levenshtein's method. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t row[MAX_WORD + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            const size_t substituted = diagonal + (tolower((uint8_t)a[i - 1]) != b[j - 1]);
            const size_t gapped = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = substituted < gapped ? substituted : gapped;
        }
    }
    return row[b_length];
}

void suggest(suggestion *best, const char *typed, size_t typed_length, const char *word,
             size_t length) {
    if (length > MAX_WORD || typed_length == 0)
        return;
    const bool abbreviates = typed_length < length && strncmp(typed, word, typed_length) == 0;
    const size_t distance = abbreviates ? 0 : edit_distance(typed, typed_length, word, length);
    if (distance <= 1 + (length + 2) / 5 && (!best->word || distance < best->distance))
        *best = (suggestion){word, length, distance};
}

const char *scan_integer(const char *text, uint32_t least, uint32_t most, uint32_t *value) {
    char *end;
    const unsigned long long number = strtoull(text, &end, 10);
    *value = (uint32_t)number;
    return isdigit((uint8_t)*text) && number >= least && number <= most ? end : NULL;
}

static uint32_t find_choice(const char *dashes, const char *name, const char *choices,
                            const char *typed) {
    suggestion best = {0};
    uint32_t position = 0;
    for (const char *word = choices; *word; position++) {
        const size_t length = strcspn(word, "|");
        if (strlen(typed) == length && strncmp(typed, word, length) == 0)
            return position;
        suggest(&best, typed, strlen(typed), word, length);
        word += length + (word[length] == '|');
    }
    if (best.word)
        usage_error("%s%s takes %s, not '%s'; did you mean '%.*s'?", dashes, name, choices, typed,
                    (int)best.length, best.word);
    usage_error("%s%s takes %s, not '%s'", dashes, name, choices, typed);
}

static void check_value(const option_row *row, const char *value) {
    if (!*value)
        usage_error("--%s needs a value, and was given an empty one", row->name);
    if (row->kind == TAKES_CHOICE) {
        find_choice("--", row->name, row->value, value);
    } else if (row->kind == TAKES_INTEGER) {
        const char *rest = scan_integer(value, row->least, row->most, &(uint32_t){0});
        if (!rest || *rest)
            usage_error("--%s takes a whole number from %u to %u, not '%s'", row->name, row->least,
                        row->most, value);
    } else if (row->kind == TAKES_FRACTION) {
        char *rest;
        const double number = strtod(value, &rest);
        if (*rest || !(number >= 0 && number <= 1))
            usage_error("--%s takes a number from 0 to 1, not '%s'", row->name, value);
    } else if (row->kind == TAKES_NAMED_FILE) {
        const char *equals = strchr(value, '=');
        if (!equals || equals == value || !equals[1])
            usage_error("--%s takes %s, not '%s'", row->name, row->value, value);
    }
}

/* getopt_long would accept any unique prefix, which a later option could make ambiguous. */
static void check_long_name(const option_row *rows, const char *argument) {
    if (strncmp(argument, "--", 2) != 0 || !argument[2])
        return;
    const char *typed = argument + 2;
    const size_t length = strcspn(typed, "=");
    suggestion best = {0};
    for (const option_row *row = rows; row->name; row++) {
        if (strlen(row->name) == length && strncmp(row->name, typed, length) == 0) {
            if (row->kind == TAKES_NOTHING && typed[length])
                usage_error("--%s takes no value", row->name);
            return;
        }
        suggest(&best, typed, length, row->name, strlen(row->name));
    }
    if (best.word)
        usage_error("unknown option --%.*s; did you mean --%s?", (int)length, typed, best.word);
    usage_error("unknown option --%.*s", (int)length, typed);
}

static int code_of(const option_row *rows, const option_row *row) {
    return row->letter ? row->letter : FIRST_LONG_CODE + (int)(row - rows);
}

static const option_row *row_of(const option_row *rows, int code) {
    const option_row *row = rows;
    while (row->name && code_of(rows, row) != code)
        row++;
    if (!row->name)
        usage_error("unknown option -%c", optopt);
    return row;
}

static void add_option(invocation *call, const option_row *row, const char *value) {
    if (row->kind != TAKES_NOTHING)
        check_value(row, value);
    /* A later setting overrides an earlier one, but a file must not be silently passed over. */
    if (row->kind >= TAKES_SOURCE && !row->repeats && option_given(call, row->name))
        usage_error("--%s is given twice", row->name);
    call->options = grow_array(call->options, call->option_count, sizeof *call->options);
    call->options[call->option_count++] =
        (given_option){row, row->kind == TAKES_NOTHING ? "" : value};
}

static void check_completeness(const invocation *call) {
    const command *chosen = call->command;
    for (const option_row *row = chosen->options; row->name; row++)
        if (row->required && !option_given(call, row->name))
            usage_error("%s needs --%s %s", chosen->name, row->name, row->value);
    const size_t most = chosen->takes == NO_OPERANDS ? 0 : chosen->takes <= ONE_FILE ? 1 : SIZE_MAX;
    if (call->operand_count > most)
        usage_error("unexpected operand '%s'", call->operands[most]);
    if (most > 0 && call->operand_count == 0 && !option_given(call, "files-from"))
        usage_error("%s needs %s", chosen->name, chosen->operands);
}

invocation parse_arguments(const command *chosen, int argc, char **argv) {
    const option_row *rows = chosen->options;
    struct option longs[MAX_OPTIONS + 1] = {{0}};
    char letters[2 * MAX_OPTIONS + 3] = "-:"; /* operands in order, and our own messages */
    for (size_t i = 0, end = 2; rows[i].name; i++) {
        const bool takes_value = rows[i].kind != TAKES_NOTHING;
        longs[i] = (struct option){rows[i].name, takes_value ? required_argument : no_argument,
                                   NULL, code_of(rows, &rows[i])};
        if (rows[i].letter)
            letters[end++] = rows[i].letter;
        if (rows[i].letter && takes_value)
            letters[end++] = ':';
    }

    invocation call = {.command = chosen,
                       .operands = new_array((size_t)argc, sizeof *call.operands)};
    while (optind < argc) {
        check_long_name(rows, argv[optind]);
        const int code = getopt_long(argc, argv, letters, longs, NULL);
        if (code == -1)
            break;
        if (code == OPERAND_CODE)
            call.operands[call.operand_count++] = optarg;
        else if (code == ':')
            usage_error("--%s needs %s", row_of(rows, optopt)->name, row_of(rows, optopt)->value);
        else
            add_option(&call, row_of(rows, code), optarg);
    }
    while (optind < argc)
        call.operands[call.operand_count++] = argv[optind++];
    if (!option_given(&call, "help"))
        check_completeness(&call);
    return call;
}

void invocation_free(invocation *call) {
    free(call->options);
    free(call->operands);
}

static const given_option *last_given(const invocation *call, const char *name) {
    for (size_t i = call->option_count; i-- > 0;)
        if (strcmp(call->options[i].row->name, name) == 0)
            return &call->options[i];
    return NULL;
}

bool option_given(const invocation *call, const char *name) {
    return last_given(call, name) != NULL;
}

const char *option_text(const invocation *call, const char *name) {
    const given_option *given = last_given(call, name);
    return given ? given->value : NULL;
}

const char *option_text_at(const invocation *call, const char *name, size_t index) {
    for (size_t i = 0; i < call->option_count; i++)
        if (strcmp(call->options[i].row->name, name) == 0 && index-- == 0)
            return call->options[i].value;
    return NULL;
}

size_t option_count(const invocation *call, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < call->option_count; i++)
        count += strcmp(call->options[i].row->name, name) == 0;
    return count;
}

uint32_t option_integer(const invocation *call, const char *name, uint32_t absent) {
    const char *text = option_text(call, name);
    return text ? (uint32_t)strtoul(text, NULL, 10) : absent;
}

double option_fraction(const invocation *call, const char *name, double absent) {
    const char *text = option_text(call, name);
    return text ? strtod(text, NULL) : absent;
}

uint32_t option_choice(const invocation *call, const char *name, uint32_t absent) {
    const given_option *given = last_given(call, name);
    return given ? find_choice("--", name, given->row->value, given->value) : absent;
}

uint32_t operand_choice(const invocation *call) {
    return find_choice("", call->command->name, call->command->operands, call->operands[0]);
}

void refuse_together(const invocation *call, const char *name, const char *other) {
    if (option_given(call, name) && option_given(call, other))
        usage_error("--%s cannot go with --%s", name, other);
}

void require_with(const invocation *call, const char *name, const char *needed) {
    if (option_given(call, name) && !option_given(call, needed))
        usage_error("--%s needs --%s", name, needed);
}
