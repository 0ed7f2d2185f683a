#include "support/commands.h"
#include "support/lut_source.h"

#include <string.h>

static const option_row options[] = {
    {"language", 'g', TAKES_CHOICE, "glsl|glsl-es|hlsl|love", "what to write (default glsl)"},
    {"layout", 'L', TAKES_CHOICE, "atlas|tiles|strip|unity|column|hald|pair|single|blend",
     "the texture's layout (default: atlas for lut, pair for cycle)"},
    {"size", 'S', TAKES_INTEGER, "N", "a LUT's nodes an axis, or a ramp's or palette's width", 1,
     65536},
    {"lut", 'l', TAKES_SOURCE, "FILE", "lut: take the layout, size and sampling from this image"},
    {"interp", 'I', TAKES_CHOICE, "nearest|trilinear|tetrahedral",
     "lut: how to sample (default: tetrahedral below 256 nodes)"},
    {"index-in", 0, TAKES_CHOICE, "alpha|gray", "cycle: where the index is (default alpha)"},
    {"channels", 'C', TAKES_CHOICE, "rgba|rg|ba|r", "ramp: what to interpolate (default rgba)"},
    {"stage", 0, TAKES_CHOICE, "both|vertex|fragment", "ramp: what to write (default both)"},
    {"flip-v", 0, TAKES_NOTHING, NULL, "for engines in which v = 0 is an image's bottom row"},
    OPTION_OUTPUT,
    OPTIONS_END,
};

/* The choices of --layout are those of LUTs, then those of cycling. */
enum { IMAGE_LAYOUTS = PALUT_LUT_CUBE - PALUT_LUT_ATLAS };

static void refuse_foreign_options(const invocation *call) {
    static const struct {
        const char *option, *shader;
    } owners[] = {{"lut", "lut"},
                  {"interp", "lut"},
                  {"index-in", "cycle"},
                  {"channels", "ramp"},
                  {"stage", "ramp"}};
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        if (option_given(call, owners[i].option) &&
            strcmp(call->operands[0], owners[i].shader) != 0)
            usage_error("--%s is for emit-shader %s", owners[i].option, owners[i].shader);
}

static void choose_layout(const invocation *call, palut_shader_options *shader) {
    if (!option_given(call, "layout"))
        return;
    const uint32_t choice = option_choice(call, "layout", 0);
    const char *owner = choice < IMAGE_LAYOUTS ? "lut" : "cycle";
    if (strcmp(call->operands[0], owner) != 0)
        usage_error("--layout %s is for emit-shader %s", option_text(call, "layout"), owner);
    if (choice < IMAGE_LAYOUTS)
        shader->lut_layout = PALUT_LUT_ATLAS + choice;
    else
        shader->pack_layout = choice - IMAGE_LAYOUTS;
}

static bool fit_to_lut(worker *self, const char *path, palut_shader_options *shader) {
    palut_bytes bytes = {0};
    palut_lut_info info;
    const bool ok = load_bytes(self, path, &bytes) &&
                    succeeded(self, palut_lut_identify(self->context, bytes, &info));
    palut_bytes_free(&bytes);
    if (!ok)
        return false;
    if (info.layout == PALUT_LUT_UNSTATED)
        return report_error(self->subject, "not plainly a LUT; give --layout and --size instead");
    if (info.width == 0)
        return report_error(self->subject, "a shader needs an image; convert-lut makes one of it");
    shader->lut_layout = info.layout;
    shader->size = info.size;
    if (info.nearest && shader->interp == PALUT_INTERP_UNSTATED)
        shader->interp = PALUT_INTERP_NEAREST;
    return true;
}

static bool run(const invocation *call, worker *self) {
    const palut_shader_kind kind = operand_choice(call);
    refuse_foreign_options(call);
    refuse_together(call, "lut", "layout");
    refuse_together(call, "lut", "size");
    palut_shader_options shader = {
        .language = option_choice(call, "language", PALUT_LANGUAGE_GLSL),
        .size = option_integer(call, "size", 0),
        .flip_v = option_given(call, "flip-v"),
        .interp = optional_choice(call, "interp"),
        .index_in_gray = option_choice(call, "index-in", 0),
        .channels = option_choice(call, "channels", PALUT_CHANNELS_RGBA),
        .stage = option_choice(call, "stage", PALUT_STAGE_BOTH),
    };
    choose_layout(call, &shader);
    const char *lut = option_text(call, "lut");
    palut_bytes source = {0};
    const bool ok = (!lut || fit_to_lut(self, lut, &shader)) &&
                    succeeded(self, palut_shader_emit(self->context, kind, &shader, &source)) &&
                    save_bytes(self, option_text(call, "output"), source, TEXT_CONTENT);
    palut_bytes_free(&source);
    return ok;
}

const command emit_shader_command = {
    .name = "emit-shader",
    .takes = ONE_WORD,
    .operands = "lut|cycle|ramp",
    .summary = "print a shader that reads palut's textures",
    .example = "lut --lut grade.png --language hlsl",
    .options = options,
    .run = run,
};
