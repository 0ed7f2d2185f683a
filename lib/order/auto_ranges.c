/* Ranges found in the picture itself. */
#include "image/edit.h"
#include "image/ranges.h"

palut_status palut_image_auto_ranges(palut_context *context, palut_image *image) {
    const palut_reorder_options options = {.by = PALUT_ORDER_PROXIMITY, .find_runs = true};
    palut_reorder_report report;
    image_set_ranges(image, NULL, 0); /* stored ranges would hold their entries together */
    TRY(palut_image_reorder(context, image, &options, &report));
    const palut_runs *runs = &report.runs;
    if (runs->count == 0)
        return fail_for(context, "no-run", PALUT_ERROR_MISMATCH,
                        "no run of colours was found that could cycle");

    /* Where an artist has painted loops, the ramps are the shading of things that stand. */
    const bool has_loop = runs->run[0].closed; /* loops are ranked first */
    if (!has_loop)
        warning_for(context, "no-loop",
                    "no run of colours closes into a loop, so every ramp cycles");
    palut_range_list list = {0};
    for (size_t i = 0; i < runs->count; i++)
        if (runs->run[i].closed || !has_loop)
            list.range[list.count++] = runs->run[i].range;
    return palut_image_set_ranges(context, image, &list);
}
