#include "support/allocate.h"
#include "support/batch.h"
#include "support/commands.h"
#include "support/lut_source.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const option_row options[] = {
    {"lut", 'l', TAKES_SOURCE, "FILE", "the LUT to apply"},
    OPTIONS_LUT_INPUT,
    OPTIONS_SWAP,
    {"strength", 0, TAKES_FRACTION, "0-1", "how far each colour moves (default 1)"},
    {"variant", 'v', TAKES_NAMED_FILE, "NAME=FILE",
     "write DIR/NAME/... from a LUT, or a palette with --from", .repeats = true},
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
    static const char *const for_files[] = {"lut", "input-layout", "interp"};
    static const char *const for_palettes[] = {"from", "to", "mode"};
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
        if (strchr(name, '/') || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
            usage_error("a variant's name is one directory's name, not '%s'", name);
    }
    if (!list.items[0].source)
        usage_error("apply-lut needs --lut, or --from with --to, or --variant");
    return list;
}

static bool load_variants(const invocation *call, worker *self, variant_list *list) {
    const char *reference = option_text(call, "from");
    swap_side from = {0};
    bool ok = !reference || load_side(self, reference, &from);
    for (variant *each = list->items; ok && each < list->items + list->count; each++)
        ok = list->palettes ? load_swap(call, self, &from, each->source, &each->lut)
                            : load_lut(call, self, each->source, &each->lut);
    side_free(&from);
    return ok;
}

static bool write_variant(job *task, const variant_list *list, size_t index, palut_image *image) {
    variant *own = &list->items[index];
    bool changed;
    if (!succeeded(task->worker, palut_lut_apply(task->worker->context, own->lut, list->strength,
                                                 image, &changed)) ||
        !job_save(task, index, image))
        return false;
    own->ran = true;
    if (changed)
        own->changed = true;
    job_record_change(task, index, changed);
    return true;
}

static bool write_variant_of_copy(job *task, const variant_list *list, size_t index,
                                  const palut_image *image) {
    palut_image *copy;
    if (!succeeded(task->worker, palut_image_copy(task->worker->context, image, &copy)))
        return false;
    const bool ok = write_variant(task, list, index, copy);
    palut_image_free(copy);
    return ok;
}

/* A variant that fails does not stop the others. Only the last may use up the decoded image. */
static bool recolor_file(job *task, void *user) {
    const variant_list *list = user;
    palut_image *image;
    if (!job_decode(task, &image))
        return false;
    const size_t last = list->count - 1;
    bool ok = true;
    for (size_t i = 0; i < last; i++)
        if (task->outputs[i] && !write_variant_of_copy(task, list, i, image))
            ok = false;
    if (task->outputs[last] && !write_variant(task, list, last, image))
        ok = false;
    palut_image_free(image);
    return ok;
}

static bool recolor_all(batch *work, variant_list *list) {
    const bool ok = batch_run_and_report(work, recolor_file, list);
    /* A part of the files may well have none of the colours. */
    const bool whole = work->plan.count == work->plan.inputs.count;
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
    .summary = "recolour images through a LUT or a palette swap",
    .example = "--lut red-lut.png -d out/ sprites/",
    .options = options,
    .run = run,
};
