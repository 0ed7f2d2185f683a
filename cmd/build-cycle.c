#include "support/allocate.h"
#include "support/commands.h"
#include "support/cycle_source.h"
#include "support/json.h"
#include "support/overlap.h"
#include "support/paths.h"
#include "support/plan.h"

#include <stdlib.h>
#include <string.h>

static const option_row options[] = {
    OPTIONS_RANGES,
    {"loops", 0, TAKES_NOTHING, NULL, "find the loops that were painted to cycle, or fail"},
    {"auto", 'A', TAKES_NOTHING, NULL, "as --loops, but take every ramp if there is no loop"},
    {"mask", 0, TAKES_SOURCE, "FILE", "with --loops or --auto, move only its light part"},
    {"ranges-out", 0, TAKES_TARGET, "FILE", "also write the ranges as text"},
    OPTION_OUTPUT,
    OPTION_OUTPUT_DIR,
    OPTION_IN_PLACE,
    OPTION_IMAGE_FORMAT,
    OPTION_STRIP,
    OPTION_JSON,
    OPTIONS_END,
};

static char *choose_output(const invocation *call, worker *self) {
    const char *input = call->operands[0];
    check_destination(call, 1, is_standard_stream(input));
    if (option_given(call, "in-place"))
        return new_text("%s", input);
    if (option_given(call, "output"))
        return new_text("%s", option_text(call, "output"));
    char *path = option_given(call, "output-dir")
                     ? path_in_output_dir(call, "", peek_image_format(self, input))
                     : new_text("-");
    refuse_overlaps_with(call, (const char *[]){path}, 1);
    return path;
}

static bool save_ranges(worker *self, const char *path, palut_image_info info) {
    char text[PALUT_MAX_RANGES * sizeof(palut_range_text) + 1];
    char *end = text;
    for (size_t i = 0; i < info.range_count; i++)
        end += snprintf(end, sizeof(palut_range_text) + 1, "%s\n",
                        palut_range_format(info.ranges[i]).text);
    return save_bytes(self, path, (palut_bytes){(uint8_t *)text, (size_t)(end - text)},
                      TEXT_CONTENT);
}

static bool strip_all_but_ranges(worker *self, palut_image *image) {
    const palut_image_info info = palut_image_describe(image);
    palut_range_list list = {.count = info.range_count};
    memcpy(list.range, info.ranges, list.count * sizeof *list.range);
    palut_image_strip(image);
    return !list.count || succeeded(self, palut_image_set_ranges(self->context, image, &list));
}

static bool save(const invocation *call, worker *self, const char *output,
                 const palut_image *image) {
    const palut_image_info info = palut_image_describe(image);
    const char *ranges = option_text(call, "ranges-out");
    if (info.range_count == 0)
        return report_error(self->subject,
                            "no range to cycle; give --range LO-HI, --ranges FILE or --loops");
    if (option_given(call, "output-dir") && !make_parents(output))
        return false;
    if (!save_image(self, output, image) || (ranges && !save_ranges(self, ranges, info)))
        return false;
    if (option_given(call, "json")) {
        json_writer json = json_start(report_stream());
        json_ranges(&json, "ranges", info.ranges, info.range_count);
        json_close(&json);
    }
    return true;
}

static bool find_ranges(const invocation *call, worker *self, palut_image *image) {
    palut_image *mask = NULL;
    if (option_given(call, "mask") && !load_image(self, option_text(call, "mask"), &mask))
        return false;
    self->subject = call->operands[0];
    const palut_range_search search = {.loops_only = option_given(call, "loops"), .mask = mask};
    const bool ok = succeeded(self, palut_image_find_ranges(self->context, image, &search));
    palut_image_free(mask);
    return ok;
}

static bool wants_search(const invocation *call) {
    refuse_together(call, "auto", "loops");
    const char *search = option_given(call, "auto") ? "auto" : "loops";
    refuse_together(call, search, "range");
    refuse_together(call, search, "ranges");
    require_with(call, "mask", search);
    return option_given(call, search);
}

static bool run(const invocation *call, worker *self) {
    const bool searches = wants_search(call);
    char *output = choose_output(call, self);
    palut_image *image = NULL;
    const bool ok = load_cycling_art(call, self, &image) &&
                    (!searches || find_ranges(call, self, image)) &&
                    (!option_given(call, "strip") || strip_all_but_ranges(self, image)) &&
                    save(call, self, output, image);
    palut_image_free(image);
    free(output);
    return ok;
}

const command build_cycle_command = {
    .name = "build-cycle",
    .takes = ONE_FILE,
    .operands = "INPUT",
    .summary = "make an indexed PNG that carries its cycling ranges",
    .example = "--range 16-31:12 --range 32-39:4:pingpong -o falls-cycle.png falls.png",
    .options = options,
    .run = run,
};
