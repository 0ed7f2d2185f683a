#include "inspection.h"

#include "swatches.h"

#include <inttypes.h>
#include <string.h>

enum { SWATCHES_A_ROW = 16, MOST_SWATCHES = 1024, MOST_RUNS = 24 };

static const char *const type_names[] = {"gray", "gray-alpha", "rgb", "rgba", "indexed"};

static bool is_indexed(const inspection *found) {
    return found->image && found->info.type == PALUT_PIXEL_INDEXED;
}

/* ---- For people ---- */

static void print_runs(FILE *out, const char *label, const bool *flags, size_t count) {
    size_t runs = 0;
    size_t total = 0;
    for (size_t low = 0, end; low < count; low = end + 1) {
        for (end = low; end < count && flags[end];)
            end++;
        total += end - low;
        if (end == low || runs++ >= MOST_RUNS)
            continue;
        fprintf(out, "%s%zu", runs == 1 ? label : ",", low);
        if (end - low > 1)
            fprintf(out, "-%zu", end - 1);
    }
    if (total)
        fprintf(out, "%s (%zu)\n", runs > MOST_RUNS ? ",..." : "", total);
}

static void print_swatches(FILE *out, const palut_color *colors, size_t count) {
    for (size_t i = 0; i < count && i < MOST_SWATCHES; i++) {
        if (i % SWATCHES_A_ROW == 0)
            fprintf(out, "  %8zu  ", i);
        print_swatch(out, colors[i]);
        if ((i + 1) % SWATCHES_A_ROW == 0 || i + 1 == count)
            fputc('\n', out);
    }
    if (count > MOST_SWATCHES)
        fprintf(out, "            and %zu more\n", count - MOST_SWATCHES);
}

static void print_image(FILE *out, const inspection *found) {
    const palut_image_info *info = &found->info;
    fprintf(out, "  image     %ux%u, %d-bit %s%s", info->width, info->height, info->depth,
            type_names[info->type], info->interlaced ? ", interlaced" : "");
    if (info->frames > 1)
        fprintf(out, ", %zu frames", info->frames);
    fprintf(out, "\n  colours   %zu\n", found->usage.colors);
    if (found->usage.transparent || found->usage.translucent)
        fprintf(out, "  alpha     pixels fully transparent %" PRIu64 ", partly %" PRIu64 "\n",
                found->usage.transparent, found->usage.translucent);
}

/* A chunk that comes several times in a row is named once, with the count. */
static void print_chunks(FILE *out, palut_bytes png) {
    fputs("  chunks   ", out);
    size_t offset = 0;
    palut_chunk next;
    for (bool more = palut_png_next_chunk(png, &offset, &next); more;) {
        const palut_chunk first = next;
        size_t count = 1;
        while ((more = palut_png_next_chunk(png, &offset, &next)) &&
               strcmp(next.name, first.name) == 0)
            count++;
        fputc(' ', out);
        print_safely(out, first.name);
        if (count > 1)
            fprintf(out, "*%zu", count);
    }
    fputc('\n', out);
}

static void print_lut(FILE *out, const palut_lut_info *lut) {
    fprintf(out, "  LUT       %s", palut_lut_layout_name(lut->layout));
    if (lut->size)
        fprintf(out, ", %u nodes an axis", lut->size);
    if (lut->curve_size)
        fprintf(out, ", a 1D table of %u", lut->curve_size);
    fputs(lut->nearest ? ", for nearest sampling\n" : "\n", out);
}

static void print_entries(FILE *out, const inspection *found) {
    const palut_palette_info about =
        found->palette ? palut_palette_describe(found->palette) : (palut_palette_info){0};
    if (about.name) {
        fputs("  name      ", out);
        print_safely(out, about.name);
        fputc('\n', out);
    }
    if (about.swatch)
        fprintf(out, "  swatches  %zu, each %ux%u\n", palut_palette_size(found->palette),
                about.swatch, about.swatch);
    else if (about.format && !found->image)
        fprintf(out, "  format    %s\n", about.format);
    if (found->entry_count)
        fprintf(out, "  entries   %zu\n", found->entry_count);
    print_runs(out, "  unused    ", found->unused, found->entry_count);
    print_runs(out, "  repeated  ", found->repeated, found->entry_count);
    for (size_t i = 0; i < found->info.range_count; i++)
        fprintf(out, "  range     %s\n", palut_range_format(found->info.ranges[i]).text);
}

void print_inspection(FILE *out, const char *name, const inspection *found) {
    print_safely(out, name);
    fputc('\n', out);
    if (found->image)
        print_image(out, found);
    if (found->lut.layout != PALUT_LUT_UNSTATED)
        print_lut(out, &found->lut);
    print_entries(out, found);
    if (found->image)
        print_chunks(out, found->bytes);
    if (shows_swatches() && found->entry_count)
        print_swatches(out, found->entries, found->entry_count);
    else if (shows_swatches() && found->palette)
        print_swatches(out, palut_palette_colors(found->palette),
                       palut_palette_size(found->palette));
}

/* ---- For scripts ---- */

static void print_indices(FILE *out, const char *key, const bool *flags, size_t count) {
    fprintf(out, ", \"%s\": [", key);
    for (size_t i = 0, printed = 0; i < count; i++)
        if (flags[i])
            fprintf(out, "%s%zu", printed++ ? ", " : "", i);
    fputc(']', out);
}

static void print_image_json(FILE *out, const inspection *found) {
    const palut_image_info *info = &found->info;
    fprintf(out,
            ", \"width\": %u, \"height\": %u, \"type\": \"%s\", \"depth\": %d, \"interlaced\": %s"
            ", \"frames\": %zu, \"colors_used\": %zu, \"transparent_pixels\": %" PRIu64
            ", \"translucent_pixels\": %" PRIu64 ", ",
            info->width, info->height, type_names[info->type], info->depth,
            json_bool(info->interlaced), info->frames, found->usage.colors,
            found->usage.transparent, found->usage.translucent);
    print_json_ranges(out, info->ranges, info->range_count);
    fputs(", \"chunks\": [", out);
    palut_chunk chunk;
    for (size_t offset = 0, i = 0; palut_png_next_chunk(found->bytes, &offset, &chunk); i++) {
        fputs(i ? ", {\"name\": " : "{\"name\": ", out);
        print_json_string(out, chunk.name);
        fprintf(out, ", \"size\": %zu}", chunk.size);
    }
    fputc(']', out);
}

static void print_entries_json(FILE *out, const inspection *found) {
    fputs(", \"entries\": [", out);
    for (size_t i = 0; i < found->entry_count; i++) {
        fputs(i ? ", \"" : "\"", out);
        print_color(out, found->entries[i], false);
        fputc('"', out);
    }
    fputc(']', out);
    if (is_indexed(found))
        print_indices(out, "unused", found->unused, found->entry_count);
    print_indices(out, "repeated", found->repeated, found->entry_count);
}

void print_inspection_json(FILE *out, const inspection *found) {
    const palut_lut_info *lut = &found->lut;
    const bool is_lut = lut->layout != PALUT_LUT_UNSTATED;
    const palut_palette_info about =
        found->palette ? palut_palette_describe(found->palette) : (palut_palette_info){0};
    fprintf(out, ", \"kind\": \"%s\"", is_lut ? "lut" : found->image ? "image" : "palette");
    const char *format = found->image ? "png"
                         : is_lut     ? palut_lut_layout_name(lut->layout)
                                      : about.format;
    if (format)
        fprintf(out, ", \"format\": \"%s\"", format);
    if (about.name) {
        fputs(", \"name\": ", out);
        print_json_string(out, about.name);
    }
    if (found->image)
        print_image_json(out, found);
    if (about.swatch)
        fprintf(out, ", \"swatch\": %u", about.swatch);
    if (found->entry_count)
        print_entries_json(out, found);
    if (is_lut)
        fprintf(out, ", \"layout\": \"%s\", \"size\": %u, \"curve_size\": %u, \"sampling\": \"%s\"",
                palut_lut_layout_name(lut->layout), lut->size, lut->curve_size,
                lut->nearest ? "nearest" : "linear");
}
