/* A shader is a preamble, functions that are written once in GLSL, and a language's entry point. */
#include "gpu/ramp.h"
#include "gpu/template.h"
#include "image/image.h"
#include "lut/layout.h"

#include <stdio.h>

static const symbol hlsl_words[] = {
    {"vec2", "float2"},
    {"vec3", "float3"},
    {"vec4", "float4"},
    {"mix", "lerp"},
    {"texture", "tex2D"},
    {"const", "static const"},
    {NULL},
};
static const symbol love_words[] = {{"sampler2D", "Image"}, {"texture", "Texel"}, {NULL}};
static const symbol no_words[] = {{NULL}};

typedef struct language_row {
    const char *name, *preamble;
    const char *picture_entry, *mesh_entry;
    const symbol *words;
} language_row;

static const language_row languages[] = {
    [PALUT_LANGUAGE_GLSL] = {"glsl", "#version 330 core\n", "picture.glsl", "mesh.glsl", no_words},
    [PALUT_LANGUAGE_GLSL_ES] =
        {"glsl-es", "#version 300 es\nprecision highp float;\nprecision highp sampler2D;\n",
         "picture.glsl", "mesh.glsl", no_words},
    [PALUT_LANGUAGE_HLSL] = {"hlsl", "", "picture.hlsl", "mesh.hlsl", hlsl_words},
    [PALUT_LANGUAGE_LOVE] = {"love", "#ifdef GL_ES\nprecision highp float;\n#endif\n",
                             "picture.love", "mesh.love", love_words},
};

enum { MAX_SYMBOLS = 16 };

typedef struct shader {
    const char *functions, *entry;
    symbol symbols[MAX_SYMBOLS + 1];
    char digits[MAX_SYMBOLS][sizeof "4294967295"];
    size_t count;
} shader;

static void define(shader *self, const char *name, const char *value) {
    self->symbols[self->count++] = (symbol){name, value};
}

static void define_number(shader *self, const char *name, uint32_t value) {
    snprintf(self->digits[self->count], sizeof self->digits[0], "%u", value);
    define(self, name, self->digits[self->count]);
}

static palut_status plan_lut(palut_context *context, const palut_shader_options *options,
                             shader *self) {
    static const char *const interps[] = {[PALUT_INTERP_NEAREST] = "nearest",
                                          [PALUT_INTERP_TRILINEAR] = "trilinear",
                                          [PALUT_INTERP_TETRAHEDRAL] = "tetrahedral"};
    static const char *const slices[] = {
        [ONE_ACROSS] = "column", [ROOT_N_ACROSS] = "square", [N_ACROSS] = "row"};
    lut_grid grid;
    TRY(grid_choose(context, options->lut_layout, options->size, &grid));
    if (grid.layout->width == NOT_AN_IMAGE)
        return fail_for(context, "text-lut", PALUT_ERROR_ARGUMENT, "a %s file is no texture",
                        grid.layout->name);
    const palut_interp usual =
        grid.size == MAX_NODES ? PALUT_INTERP_NEAREST : PALUT_INTERP_TETRAHEDRAL;
    self->functions = "lut.glsl";
    define(self, "PALUT_FUNCTION", "recolor");
    define(self, "PALUT_PICTURE", "the image to recolour");
    define(self, "PALUT_LAYOUT", grid.layout->name);
    define(self, "PALUT_INTERP", interps[options->interp ? options->interp : usual]);
    define(self, "PALUT_SLICES", grid.layout->raster ? "raster" : slices[grid.layout->width]);
    define(self, "PALUT_GREEN", grid.layout->green_up ? "up" : "down");
    define_number(self, "PALUT_SIZE", grid.size);
    define_number(self, "PALUT_ACROSS", grid.across);
    define_number(self, "PALUT_WIDTH", grid.width);
    define_number(self, "PALUT_HEIGHT", grid.height);
    return PALUT_OK;
}

static palut_status plan_cycle(palut_context *context, const palut_shader_options *options,
                               shader *self) {
    static const char *const layouts[] = {
        [PALUT_PACK_PAIR] = "pair", [PALUT_PACK_SINGLE] = "single", [PALUT_PACK_BLEND] = "blend"};
    if (options->pack_layout == PALUT_PACK_BLEND && options->index_in_gray)
        return fail(context, PALUT_ERROR_ARGUMENT,
                    "%s cannot go with %s, whose RGB holds the picture",
                    term_for(context, "index-in-gray", "an index in grey"),
                    term_for(context, "layout-blend", "the blend layout"));
    self->functions = "cycle.glsl";
    define(self, "PALUT_FUNCTION", "cycle");
    define(self, "PALUT_PICTURE",
           term_for(context, "index-texture", "the texture that holds the indices"));
    define(self, "PALUT_LAYOUT", layouts[options->pack_layout]);
    define(self, "PALUT_INDEX_IN", options->index_in_gray ? "gray" : "alpha");
    if (options->pack_layout == PALUT_PACK_BLEND)
        define_number(self, "PALUT_SIZE", MAX_INDEXED);
    else if (options->size)
        define_number(self, "PALUT_SIZE", options->size);
    else
        define(self, "PALUT_SIZE", "texture width");
    return PALUT_OK;
}

static palut_status plan_ramp(palut_context *context, const palut_shader_options *options,
                              shader *self) {
    static const char *const channels[] = {"rgba", "rg", "ba", "r"};
    static const char *const stages[] = {"both", "vertex", "fragment"};
    uint32_t size = options->size;
    TRY(ramp_choose_size(context, &size));
    self->functions = "ramp.glsl";
    self->entry = languages[options->language].mesh_entry;
    define(self, "PALUT_CHANNELS", channels[options->channels]);
    define(self, "PALUT_RAMP", channels[options->channels ? options->channels : PALUT_CHANNELS_RG]);
    define(self, "PALUT_STAGE", stages[options->stage]);
    if (options->stage != PALUT_STAGE_BOTH)
        define(self, "VERTEX", options->stage == PALUT_STAGE_VERTEX ? "1" : "");
    define_number(self, "PALUT_SIZE", size);
    return PALUT_OK;
}

/* The values index tables, and a caller may have been built against a later header. */
static bool is_known(palut_shader_kind kind, const palut_shader_options *options) {
    return kind <= PALUT_SHADER_RAMP && options->language <= PALUT_LANGUAGE_LOVE &&
           options->interp <= PALUT_INTERP_TETRAHEDRAL &&
           options->pack_layout <= PALUT_PACK_BLEND && options->channels <= PALUT_CHANNELS_R &&
           options->stage <= PALUT_STAGE_FRAGMENT;
}

palut_status palut_shader_emit(palut_context *context, palut_shader_kind kind,
                               const palut_shader_options *options, palut_bytes *source) {
    if (!is_known(kind, options))
        return fail(context, PALUT_ERROR_ARGUMENT, "unknown kind of shader, or shader option");
    const language_row *language = &languages[options->language];
    shader made = {.entry = language->picture_entry};
    define(&made, "PALUT_LANGUAGE", language->name);
    define(&made, "PALUT_V_ORIGIN", options->flip_v ? "bottom" : "top");
    TRY(kind == PALUT_SHADER_LUT     ? plan_lut(context, options, &made)
        : kind == PALUT_SHADER_CYCLE ? plan_cycle(context, options, &made)
                                     : plan_ramp(context, options, &made));
    buffer out = {0};
    buffer_print(&out, "%s", language->preamble);
    template_expand(&out, made.functions, made.symbols, language->words);
    template_expand(&out, made.entry, made.symbols, no_words);
    return buffer_finish(context, &out, PALUT_OK, source);
}
