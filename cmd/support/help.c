#include "commands.h"

#include <string.h>

enum { HELP_COLUMN = 28 };

static const option_row common[] = {OPTIONS_END};

void print_overview(FILE *out) {
    fputs("usage: palut COMMAND [OPTION]... [OPERAND]...\n"
          "       palut --help | --version\n\n"
          "Exact palette swaps, LUTs and palette cycling for PNG files.\n\ncommands:\n",
          out);
    for (const command *const *each = commands; *each; each++)
        fprintf(out, "  %-18s%s\n", (*each)->name, (*each)->summary);
    fputs("\nSee 'palut COMMAND --help', 'man palut' and 'man palut-recipes'.\n", out);
}

static void print_option(FILE *out, const option_row *row) {
    int width = row->letter ? fprintf(out, "  -%c, ", row->letter) : fprintf(out, "      ");
    width += fprintf(out, "--%s", row->name);
    if (row->kind != TAKES_NOTHING)
        width += fprintf(out, " %s", value_label(row).text);
    if (width + 2 > HELP_COLUMN) {
        fputc('\n', out);
        width = 0;
    }
    fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", row->help);
}

void print_help(FILE *out, const command *chosen) {
    fprintf(out, "usage: palut %s", chosen->name);
    for (const option_row *row = chosen->options; row->name; row++)
        if (row->required)
            fprintf(out, " --%s %s", row->name, value_label(row).text);
    const option_row operand = operand_row(chosen);
    fprintf(out, " [OPTION]...%s%s\n", chosen->takes == NO_OPERANDS ? "" : " ",
            value_label(&operand).text);
    fprintf(out, "%s\n\noptions:\n", chosen->summary);
    for (const option_row *row = chosen->options; row->name; row++) {
        if (strcmp(row->name, common[0].name) == 0)
            fputs(row == chosen->options ? "" : "\nfor every command:\n", out);
        print_option(out, row);
    }
    fprintf(out, "\nexample:\n  palut %s %s\n\nSee 'man palut-%s'.\n", chosen->name,
            chosen->example, chosen->name);
}
