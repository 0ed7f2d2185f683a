#include "support/batch.h"
#include "support/commands.h"

#include <string.h>

static const choice matches[] = {
    {"nearest", PALUT_MATCH_NEAREST},
    {"exact", PALUT_MATCH_EXACT},
    {"index", PALUT_MATCH_INDEX},
    {NULL},
};

static const choice dithers[] = {
    {"none", PALUT_DITHER_NONE},
    {"floyd", PALUT_DITHER_FLOYD},
    {"atkinson", PALUT_DITHER_ATKINSON},
    {"bayer2", PALUT_DITHER_BAYER2},
    {"bayer4", PALUT_DITHER_BAYER4},
    {"bayer8", PALUT_DITHER_BAYER8},
    {NULL},
};

static const option_row options[] = {
    {"palette", 'p', TAKES_PALETTE, "PALETTE", "the palette that every output gets",
     .required = true},
    {"by", 'b', TAKES_CHOICE, NULL, "how pixels find an entry (default nearest)",
     .choices = matches},
    {"dither", 'D', TAKES_CHOICE, NULL, "how to mix entries (default none)", .choices = dithers},
    {"strength", 0, TAKES_FRACTION, "0-1", "how much to dither (default 1)"},
    {"transparent", 'X', TAKES_TEXT, "INDEX|append", "the entry for transparent pixels"},
    OPTIONS_IMAGE_BATCH,
    OPTIONS_END,
};

static palut_match_options read_choices(const invocation *call) {
    require_with(call, "strength", "dither");
    palut_match_options choices = {.by = option_choice(call, "by", PALUT_MATCH_NEAREST),
                                   .dither = option_choice(call, "dither", PALUT_DITHER_NONE),
                                   .damping = 1 - option_fraction(call, "strength", 1)};
    const char *transparent = option_text(call, "transparent");
    if (transparent && strcmp(transparent, "append") == 0) {
        choices.transparent = PALUT_TRANSPARENT_APPEND;
    } else if (transparent) {
        uint32_t index;
        const char *rest = scan_integer(transparent, 0, UINT32_MAX, &index);
        if (!rest || *rest)
            usage_error("--transparent takes an index or 'append', not '%s'", transparent);
        choices.transparent = PALUT_TRANSPARENT_INDEX;
        choices.transparent_index = index;
    }
    return choices;
}

static bool match_file(job *task, void *matcher) {
    palut_image *image = NULL;
    bool changed;
    const bool ok = job_decode(task, &image) &&
                    succeeded(task->worker, palut_matcher_apply(task->worker->context, matcher,
                                                                image, &changed)) &&
                    job_save(task, 0, image);
    if (ok)
        job_record_change(task, 0, changed);
    palut_image_free(image);
    return ok;
}

static bool run(const invocation *call, worker *self) {
    const palut_match_options choices = read_choices(call);
    batch work = batch_open(call, self, 1, NULL);
    palut_palette *palette = NULL;
    palut_matcher *matcher = NULL;
    const bool ok =
        load_palette(self, option_text(call, "palette"), &palette) &&
        succeeded(self, palut_matcher_new(self->context, palette, &choices, &matcher)) &&
        (option_given(call, "dry-run") ? batch_preview(&work)
                                       : batch_run_and_report(&work, match_file, matcher));
    palut_matcher_free(matcher);
    palut_palette_free(palette);
    batch_close(&work);
    return ok;
}

const command apply_palette_command = {
    .name = "apply-palette",
    .takes = BATCH,
    .operands = "INPUT...",
    .summary = "make images indexed, with exactly the palette given",
    .example = "--palette game.gpl --transparent 0 -d out/ sprites/",
    .options = options,
    .run = run,
};
