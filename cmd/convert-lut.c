#include "support/allocate.h"
#include "support/commands.h"
#include "support/lut_output.h"

#include <stdlib.h>

static const option_row options[] = {OPTIONS_LUT_INPUT, OPTIONS_LUT_OUTPUT, OPTIONS_END};

static bool run(const invocation *call, worker *self) {
    const palut_lut_encode_options choices = lut_output_options(call);
    const size_t count = call->operand_count;
    palut_lut **chain = new_array(count, sizeof(palut_lut *));
    bool ok = true;
    for (size_t i = 0; i < count; i++)
        ok &= load_lut(call, self, call->operands[i], &chain[i]);
    ok = ok && save_lut(call, self, (const palut_lut *const *)chain, count, &choices);
    for (size_t i = 0; i < count; i++)
        palut_lut_free(chain[i]);
    free(chain);
    return ok;
}

const command convert_lut_command = {
    .name = "convert-lut",
    .takes = SOME_FILES,
    .operands = "LUT...",
    .summary = "give a LUT another layout or size, or chain several into one",
    .example = "--layout unity --size 32 -o grade.png grade.cube",
    .options = options,
    .run = run,
};
