/* Which order compresses best cannot be told without trying. Each is encoded at a moderate effort,
 * and only the winner at the highest, which also tries every filter. */
#include "image/edit.h"
#include "order/plan.h"
#include "order/runs.h"

enum { TRIAL_EFFORT = 6 };

static const method methods[] = {METHOD_AS_GIVEN, METHOD_CLEAR_FIRST, METHOD_COUNT, METHOD_SMOOTH,
                                 METHOD_PROXIMITY};

typedef struct recipe {
    plan made;
    bool packs; /* uses as few bits a pixel as the palette allows, not 8 */
} recipe;

/* Leaves `image` as it is. */
static palut_status encode_by(palut_context *context, const recipe *how, uint8_t effort,
                              const palut_image *image, palut_reorder_report *report,
                              palut_bytes *png) {
    palut_image *trial;
    TRY(palut_image_copy(context, image, &trial));
    plan_apply(&how->made, trial, report);
    image_set_storage(trial, how->packs ? index_depth(trial->palette_size) : 8, false);
    const uint8_t own_effort = context->effort;
    context->effort = effort;
    const palut_status status = palut_image_encode(context, trial, png);
    context->effort = own_effort;
    palut_image_free(trial);
    return status;
}

static palut_status choose_recipe(palut_context *context, plan_request request,
                                  const palut_image *image, recipe *best) {
    size_t smallest = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        recipe how;
        request.by = methods[i];
        TRY(plan_make(context, &request, &how.made));
        const size_t depths = index_depth(how.made.size) < 8 ? 2 : 1;
        for (size_t depth = 0; depth < depths; depth++) {
            how.packs = depth == 0;
            palut_bytes png;
            TRY(encode_by(context, &how, TRIAL_EFFORT, image, &(palut_reorder_report){0}, &png));
            if (png.size < smallest) {
                smallest = png.size;
                *best = how;
            }
            palut_bytes_free(&png);
        }
    }
    return PALUT_OK;
}

/* An image fresh from decoding encodes to the very bytes that it came from, whatever the effort. */
static palut_status become(palut_context *context, palut_bytes png, palut_image *image) {
    palut_image *decoded;
    TRY(palut_image_decode(context, png, &decoded));
    image_exchange(image, decoded);
    palut_image_free(decoded);
    return PALUT_OK;
}

static palut_status keep_input(palut_context *context, const plan_request *request, palut_bytes png,
                               palut_image *image, palut_reorder_report *report) {
    TRY(become(context, png, image));
    for (size_t old = 0; old < report->old_size; old++)
        report->new_index[old] = (int16_t)old;
    report->runs = (palut_runs){.image_pixels = image->pixel_count};
    if (request->find_runs && image->type == PALUT_PIXEL_INDEXED)
        return runs_of_image(context, image, &report->runs);
    return PALUT_OK;
}

palut_status plan_smallest(palut_context *context, plan_request request, const palut_image *input,
                           palut_image *image, palut_reorder_report *report) {
    recipe best = {0};
    TRY(choose_recipe(context, request, image, &best));
    palut_bytes reordered = {0};
    palut_bytes as_it_was = {0};
    palut_status status = encode_by(context, &best, MAX_EFFORT, image, report, &reordered);
    if (status == PALUT_OK && input)
        status = palut_image_encode(context, input, &as_it_was);
    if (status == PALUT_OK && input && as_it_was.size < reordered.size) {
        if (input->type != PALUT_PIXEL_INDEXED || best.made.size < input->palette_size)
            warning(context, "left as it was, since it is smaller so than %s",
                    input->type == PALUT_PIXEL_INDEXED ? "compacted" : "indexed");
        status = keep_input(context, &request, as_it_was, image, report);
    } else if (status == PALUT_OK) {
        status = become(context, reordered, image);
    }
    palut_bytes_free(&reordered);
    palut_bytes_free(&as_it_was);
    return status;
}
