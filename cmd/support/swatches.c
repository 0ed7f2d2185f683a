#include "swatches.h"

#include "system.h"

bool shows_swatches(void) {
    return wants_color(stdout);
}

void print_swatch(FILE *out, palut_color color) {
    if (color.a == 0)
        fputs("::", out);
    else
        fprintf(out, "\033[48;2;%d;%d;%dm  \033[0m", color.r, color.g, color.b);
}

void print_color(FILE *out, palut_color color, bool with_swatch) {
    if (with_swatch) {
        print_swatch(out, color);
        fputc(' ', out);
    }
    fprintf(out, "#%02x%02x%02x", color.r, color.g, color.b);
    if (color.a != 255)
        fprintf(out, "%02x", color.a);
}
