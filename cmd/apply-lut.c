#include "support/allocate.h"
#include "support/commands.h"
#include "support/lut_source.h"
#include "support/recolor.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const option_row options[] = {
    OPTIONS_SWAP,
    {"lut", 'l', TAKES_SOURCE, "FILE", "the LUT to apply", .group = "the LUT to read"},
    OPTIONS_LUT_INPUT,
    {"variant", 'v', TAKES_NAMED_FILE, "NAME=FILE",
     "write DIR/NAME/... from a LUT, or a palette with --from", .repeats = true, .group = "swap"},
    OPTIONS_IMAGE_BATCH,
    OPTIONS_END,
};

typedef struct variant {
    const char *source;
    palut_lut *lut;
    atomic_bool ran, changed;
} variant;

typedef struct variant_list {
    variant *items;
    char **names; /* NULL without --variant */
    size_t count;
    bool palettes; /* the sources are palettes, not LUT files */
    double strength;
} variant_list;

/* Whether the colours come from palettes. Options for the other kind of source are refused. */
static bool takes_palettes(const invocation *call) {
    static const char *const for_files[] = {"lut", "input-layout", "interp", "row"};
    static const char *const for_palettes[] = {"from", "to", "mode", "tolerance", "spread"};
    bool palettes = false;
    for (size_t i = 0; i < COUNT_OF(for_palettes); i++) {
        palettes |= option_given(call, for_palettes[i]);
        for (size_t j = 0; j < COUNT_OF(for_files); j++)
            refuse_together(call, for_files[j], for_palettes[i]);
    }
    return palettes;
}

static variant_list list_variants(const invocation *call) {
    const bool palettes = takes_palettes(call);
    refuse_together(call, "variant", "lut");
    refuse_together(call, "variant", "to");
    check_swap_options(call);
    require_with(call, "variant", "output-dir");
    const size_t named = option_count(call, "variant");
    variant_list list = {new_array(named, sizeof(variant)),
                         named ? new_array(named, sizeof(char *)) : NULL, named ? named : 1,
                         palettes, option_fraction(call, "strength", 1)};
    list.items[0].source = option_text(call, option_given(call, "lut") ? "lut" : "to");
    for (size_t i = 0; i < named; i++) {
        const char *argument = option_text_at(call, "variant", i);
        list.items[i].source = strchr(argument, '=') + 1;
        char *name = list.names[i] = new_text("%.*s", (int)strcspn(argument, "="), argument);
        if (strchr(name, '/') || has_reserved_character(name) || strcmp(name, ".") == 0 ||
            strcmp(name, "..") == 0)
            usage_error("a variant's name is one directory's name, not '%s'", name);
    }
    if (!list.items[0].source && (palettes || !adjusts_colors(call)))
        usage_error("apply-lut needs --lut, or --from with --to, or --variant, or an adjustment "
                    "such as --hue alone");
    return list;
}

static bool load_source(const invocation *call, worker *self, const variant_list *list,
                        const swap_side *from, variant *own) {
    if (!own->source)
        return true;
    return list->palettes ? load_swap(call, self, from, own->source, &own->lut)
                          : load_lut(self, own->source, lut_input_options(call), &own->lut);
}

static bool load_variants(const invocation *call, worker *self, variant_list *list) {
    const char *reference = option_text(call, "from");
    swap_side from = {0};
    adjustment adjust;
    bool ok = load_adjustment(call, self, 1, &adjust) &&
              (!reference || load_side(self, reference, &from));
    for (variant *each = list->items; ok && each < list->items + list->count; each++)
        ok = load_source(call, self, list, &from, each) && adjust_lut(self, &adjust, &each->lut);
    palut_palette_free(adjust.only);
    side_free(&from);
    return ok;
}

static bool write_variant(job *task, const variant_list *list, size_t index, palut_image *image) {
    variant *own = &list->items[index];
    recoloring work = {own->lut, list->strength, index};
    if (!recolor_input(task, image, index + 1 == list->count, &work))
        return false;
    own->ran = true;
    if (work.changed)
        own->changed = true;
    return true;
}

/* A variant that fails does not stop the others. */
static bool recolor_file(job *task, void *user) {
    const variant_list *list = user;
    palut_image *image;
    if (!decode_input(task, &image))
        return false;
    bool ok = true;
    for (size_t i = 0; i < list->count; i++)
        if (task->outputs[i] && !write_variant(task, list, i, image))
            ok = false;
    palut_image_free(image);
    return ok;
}

static bool recolor_all(batch *work, variant_list *list) {
    const bool ok = batch_run_and_report(work, recolor_file, list);
    /* A part of the files may well have none of the colours. */
    const bool whole = batch_is_whole(work);
    for (size_t i = 0; whole && i < list->count; i++)
        if (list->items[i].ran && !list->items[i].changed)
            report_warning(
                list->names ? list->names[i] : NULL,
                "no pixel changed; extract-palette lists the colours that the inputs have");
    return ok;
}

static bool run(const invocation *call, worker *self) {
    variant_list list = list_variants(call);
    batch work = batch_open(call, self, list.count, list.names);
    const bool ok =
        load_variants(call, self, &list) &&
        (option_given(call, "dry-run") ? batch_preview(&work) : recolor_all(&work, &list));
    batch_close(&work);
    for (size_t i = 0; i < list.count; i++) {
        palut_lut_free(list.items[i].lut);
        free(list.names ? list.names[i] : NULL);
    }
    free(list.items);
    free(list.names);
    return ok;
}

const command apply_lut_command = {
    .name = "apply-lut",
    .takes = BATCH,
    .operands = "INPUT...",
    .summary = "recolour images or palettes by a LUT, a swap or an adjustment",
    .examples =
        {{"Two teams, from one colour each",
          "--mode ramp --from '#3277d9' -v red='#db5454' -v gold='#e0b030' -d teams/ sprites/"},
         {"An exact swap, from a palette and its edited copy",
          "--from base.png --to red.png -d red/ sprites/"},
         {"Night", "--saturation 0.6 --lightness 0.7 --tint '#203080:0.2' -o night.png still.png"}},
    .options = options,
    .run = run,
};
