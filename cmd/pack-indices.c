#include "support/allocate.h"
#include "support/commands.h"
#include "support/cycle_source.h"
#include "support/json.h"
#include "support/motion_source.h"

#include <stdlib.h>

static const choice layouts[] = {
    {"pair", PALUT_PACK_PAIR},
    {"single", PALUT_PACK_SINGLE},
    {"blend", PALUT_PACK_BLEND},
    {NULL},
};

static const option_row options[] = {
    {"layout", 'L', TAKES_CHOICE, NULL, "how textures are laid out (default pair)",
     .choices = layouts},
    {"output", 'o', TAKES_TARGET, "FILE", "write the index texture to FILE; - is standard output"},
    {"palette-out", 'P', TAKES_TARGET, "FILE", "write the palette texture to FILE"},
    {"palette", 'p', TAKES_PALETTE, "PALETTE", "a row of colours, in place of frames; repeats",
     .repeats = true},
    {"over", 'O', TAKES_SOURCE, "FILE", "the true-colour picture for the blend layout"},
    {"index-in", 0, TAKES_CHOICE, NULL, "the channel that holds the index (default alpha)",
     .choices = index_channels},
    OPTIONS_TIMING,
    OPTIONS_FIT,
    OPTION_JSON,
    OPTIONS_END,
};

static void check_usage(const invocation *call, palut_pack_layout layout) {
    static const char *const timing[] = {"range", "ranges", "fps", "frames", "blend"};
    for (size_t i = 0; i < COUNT_OF(timing); i++)
        refuse_together(call, "palette", timing[i]);
    static const char *const not_for_fit[] = {"palette", "range", "ranges", "frames", "blend"};
    for (size_t i = 0; i < COUNT_OF(not_for_fit); i++)
        refuse_together(call, "fit", not_for_fit[i]);
    require_with(call, "colors", "fit");
    check_fit_usage(call);
    check_output(call, "-o FILE");
    check_png_target(option_text(call, "output"));
    const char *palettes = option_text(call, "palette-out");
    if (layout == PALUT_PACK_SINGLE && palettes)
        usage_error("--layout single makes one image, so it has no use for --palette-out");
    if (layout != PALUT_PACK_SINGLE && !palettes)
        usage_error("say where the palette texture goes: --palette-out FILE");
    if (layout == PALUT_PACK_BLEND && option_choice(call, "index-in", false))
        usage_error("--index-in gray cannot go with --layout blend, whose RGB holds the picture");
    if (layout != PALUT_PACK_BLEND && option_given(call, "over"))
        usage_error("--over needs --layout blend");
    if (palettes)
        check_png_target(palettes);
}

static bool pack_teams(const invocation *call, worker *self, const palut_pack_options *settings,
                       palut_textures *textures) {
    const size_t count = option_count(call, "palette");
    palut_palette **teams = new_array(count, sizeof(palut_palette *));
    palut_image *image = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = load_palette(self, option_text_at(call, "palette", i), &teams[i]);
    ok = ok && load_cycling_art(call, self, &image) &&
         succeeded(self,
                   palut_pack_palettes(self->context, image, (const palut_palette *const *)teams,
                                       count, settings, textures));
    palut_image_free(image);
    for (size_t i = 0; i < count; i++)
        palut_palette_free(teams[i]);
    free(teams);
    return ok;
}

static bool pack_fit(const invocation *call, worker *self, const palut_pack_options *settings,
                     palut_textures *textures, palut_fit_report *report) {
    fit_inputs inputs;
    const bool ok =
        load_fit_inputs(call, self, &inputs) &&
        succeeded(self, palut_fit_textures(self->context, inputs.images, inputs.count,
                                           &inputs.options, settings, textures, report));
    if (ok)
        note_fit(call, report);
    free_fit_inputs(&inputs);
    return ok;
}

static void print_constants(const palut_textures *textures, const palut_cycle *cycle,
                            const palut_fit_report *fit) {
    json_writer json = json_start(report_stream());
    json_real(&json, "xdim", textures->xdim, 17);
    json_real(&json, "xoff", textures->xoff, 17);
    json_open_array(&json, "frame_v", JSON_INLINE);
    for (uint32_t row = 0; row < textures->rows; row++)
        json_real(&json, NULL, palut_textures_row_v(textures, row), 17);
    json_close(&json);
    json_box(&json, "picture", 0, textures->picture_top, textures->picture_width,
             textures->picture_height);
    if (cycle)
        json_timing(&json, cycle);
    if (fit->frames)
        json_fit(&json, fit);
    json_real(&json, "ydim", 2 * palut_textures_row_v(textures, 0), 17);
    json_close(&json);
}

static bool run(const invocation *call, worker *self) {
    palut_pack_options settings = {.layout = option_choice(call, "layout", PALUT_PACK_PAIR),
                                   .index_in_gray = option_choice(call, "index-in", false)};
    check_usage(call, settings.layout);
    palut_image *over = NULL;
    palut_cycle *cycle = NULL;
    palut_textures textures = {0};
    palut_fit_report fit = {0};
    bool ok = !option_given(call, "over") || load_image(self, option_text(call, "over"), &over);
    settings.over = over;
    if (option_given(call, "fit"))
        ok = ok && pack_fit(call, self, &settings, &textures, &fit);
    else if (option_given(call, "palette"))
        ok = ok && pack_teams(call, self, &settings, &textures);
    else
        ok = ok && load_cycle(call, self, &cycle) &&
             succeeded(self, palut_pack_cycle(self->context, cycle, &settings, &textures));
    ok = ok && save_image(self, option_text(call, "output"), textures.indices) &&
         (!textures.palettes ||
          save_image(self, option_text(call, "palette-out"), textures.palettes));
    if (ok && option_given(call, "json"))
        print_constants(&textures, cycle, &fit);
    palut_image_free(textures.indices);
    palut_image_free(textures.palettes);
    palut_cycle_free(cycle);
    palut_image_free(over);
    return ok;
}

const command pack_indices_command = {
    .name = "pack-indices",
    .takes = SOME_FILES,
    .operands = "INPUT...",
    .summary = "make index and palette textures for a cycling shader",
    .example = "--json -o falls-index.png --palette-out falls-palette.png falls-cycle.png",
    .options = options,
    .run = run,
};
