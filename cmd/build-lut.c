#include "support/commands.h"
#include "support/lut_output.h"

static const option_row options[] = {OPTIONS_SWAP, OPTIONS_LUT_OUTPUT, OPTIONS_END};

static bool run(const invocation *call, worker *self) {
    require_with(call, "from", "to");
    require_with(call, "mode", "to");
    check_swap_options(call);
    const palut_lut_encode_options choices = lut_output_options(call);
    const char *reference = option_text(call, "from");
    const char *edited = option_text(call, "to");
    if (!edited && !adjusts_colors(call)) {
        require_with(call, "only", "to");
        require_with(call, "strength", "to");
    }
    if (!edited && !option_given(call, "only") && choices.smallest)
        usage_error("--size auto needs colours to keep exact; give --from and --to, or --only");
    swap_side from = {0};
    palut_lut *lut = NULL;
    adjustment adjust;
    const bool ok = load_adjustment(call, self, option_fraction(call, "strength", 1), &adjust) &&
                    (!reference || load_side(self, reference, &from)) &&
                    (!edited || load_swap(call, self, &from, edited, &lut)) &&
                    adjust_lut(self, &adjust, &lut) &&
                    save_lut(call, self, (const palut_lut *[]){lut}, lut ? 1 : 0, &choices);
    palut_lut_free(lut);
    palut_palette_free(adjust.only);
    side_free(&from);
    return ok;
}

const command build_lut_command = {
    .name = "build-lut",
    .takes = NO_OPERANDS,
    .summary = "make a LUT from a swap or an adjustment, or a neutral one",
    .example = "--from base.png --to red.png -o red-lut.png",
    .options = options,
    .run = run,
};
