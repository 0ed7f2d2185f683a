/* Ranges found in the picture itself. */
#include "image/edit.h"
#include "image/ranges.h"
#include "order/mask.h"

static palut_status check_runs(palut_context *context, const palut_runs *runs,
                               const palut_range_search *search) {
    const char *where = search->mask ? " under the mask" : "";
    if (runs->count > 0 && runs->run[0].closed) /* loops are ranked first */
        return PALUT_OK;
    if (search->loops_only)
        return fail_for(context, "not-painted-to-cycle", PALUT_ERROR_MISMATCH,
                        "no run of colours closes into a loop%s", where);
    if (runs->count == 0)
        return fail_for(context, "no-run", PALUT_ERROR_MISMATCH,
                        "no run of colours was found%s that could cycle", where);
    warning_for(context, "no-loop", "no run of colours closes into a loop, so every ramp%s cycles",
                where);
    return PALUT_OK;
}

palut_status palut_image_find_ranges(palut_context *context, palut_image *image,
                                     const palut_range_search *search) {
    if (search->mask && mask_is_empty(search->mask))
        return fail(context, PALUT_ERROR_MISMATCH,
                    "the mask has no light, opaque pixel, so nothing may move");
    const palut_reorder_options options = {
        .by = PALUT_ORDER_PROXIMITY, .mask = search->mask, .find_runs = true};
    palut_reorder_report report;
    image_set_ranges(image, NULL, 0); /* stored ranges would hold their entries together */
    TRY(palut_image_reorder(context, image, &options, &report));
    const palut_runs *runs = &report.runs;
    TRY(check_runs(context, runs, search));

    /* Where an artist has painted loops, the ramps are the shading of things that stand. */
    palut_range_list list = {0};
    for (size_t i = 0; i < runs->count && runs->run[i].closed == runs->run[0].closed; i++)
        list.range[list.count++] = runs->run[i].range;
    return palut_image_set_ranges(context, image, &list);
}

palut_status palut_image_auto_ranges(palut_context *context, palut_image *image) {
    return palut_image_find_ranges(context, image, &(palut_range_search){0});
}
