/* lib/order gives an image's entries new indices and leaves its picture as it is. Palette cycling
 * looks like motion only if entries that touch in the picture are neighbours in the palette, and
 * editors and optimisers scramble that order. This folder recovers it from the pixels.
 *
 * Words
 *   entry   a slot of the palette. Two entries of one colour are twins, and are kept apart.
 *   ramp    entries in a line, each leading to the next, with two ends: the shades of a rock.
 *   ring    entries in a circle, each most like its two neighbours. Noise makes rings too.
 *   loop    a ring that the picture really steps round, again and again: falling water.
 *   run     a ramp or a loop at consecutive indices, as it is reported. A loop's run is `closed`.
 *   range   indices with a rate and a mode, stored in an image to be played.
 *   block   entries that must stay consecutive: ranges that overlap, or all those under the mask.
 *
 * The data, in the order that it passes (reorder.c drives it for one image)
 *   1. entries.c makes the image indexed, and draws up a table of its entries: colour, pixels, and
 *      the pins and blocks that bind each. mask.c splits the entries that a mask's edge divides.
 *   2. adjacency.c counts how often each pair of entries touches, in four directions, and
 *      sparse.c how near the rare ones lie. No later step reads a pixel until the plan is applied,
 *      so their time does not grow with the picture.
 *   3. affinity.c turns the counts into shares. They are balanced, so that an outline or a backdrop
 *      that touches everything is close to nothing, and discounted where contacts are few.
 *   4. rings.c finds the rings that one direction shows plainly, and cuts their other affinities.
 *      loops.c decides which rings are loops, and sets these aside so that no likeness of colour
 *      can break them. winding.c tells whether the picture goes round one, and which way.
 *   5. palette/ramps/ lays the other entries out as ramps, by affinity and, where that is weak, by
 *      colour. loops.c then looks for fainter loops among entries that have come together.
 *   6. plan.c runs steps 3 to 5, or a plainer order in their place (by colour, luma or count, or
 *      smooth.c's, which suits compression). layout.c fits the sequence around the pinned indices.
 *   7. runs.c lists the loops and ramps of the new order, best first. repetition.c weeds out the
 *      loops that ordinary shading makes by chance.
 *   8. apply.c moves the pixels, palette, histogram and ranges, and fills in the report.
 *
 * Three other drivers use the same steps. shared.c sums steps 1 and 2 over many images and makes
 * one plan for all. smallest.c makes several plans and keeps the one that costs least to
 * store. auto_ranges.c stores the runs as ranges.
 *
 * Every step starts from the entries in order of luma, so the outcome does not depend on the order
 * that they came in, except between twins that the picture cannot tell apart.
 *
 * The constants
 * A constant that is "found by trial" has no derivation. It was merely tried on the real art and
 * the generated scenes of tests/bench/job_reorder.py and tests/unit/test_order_scenes.c: run both
 * after changing one. Real cycling art is scarce, 84 pairs of entries there, so other art may do
 * worse. */
#ifndef PALUT_ORDER_PLAN_H
#define PALUT_ORDER_PLAN_H

#include "image/cost.h"
#include "order/adjacency.h"
#include "order/entries.h"

/* The public orders, then those that only the search for a small file tries. */
typedef enum method {
    METHOD_PROXIMITY = PALUT_ORDER_PROXIMITY,
    METHOD_COLOR = PALUT_ORDER_COLOR,
    METHOD_LUMA = PALUT_ORDER_LUMA,
    METHOD_COUNT = PALUT_ORDER_COUNT,
    METHOD_AS_GIVEN,
    METHOD_CLEAR_FIRST, /* by luma, but with the entries that are not opaque in front */
    METHOD_SMOOTH       /* small differences between the indices of neighbouring pixels */
} method;

typedef struct plan_request {
    const entry_table *table;
    const adjacency *adjacent; /* may be NULL unless plan_needs_adjacency */
    method by;
    bool compact, find_runs;
} plan_request;

typedef struct plan {
    size_t size;
    palut_color palette[MAX_INDEXED];
    int16_t index_of[MAX_INDEXED]; /* by entry of the entry table; NO_ENTRY if it is dropped */
    palut_runs runs;               /* not yet measured */
} plan;

static inline bool plan_needs_adjacency(method by, bool find_runs) {
    return find_runs || by == METHOD_PROXIMITY || by == METHOD_SMOOTH;
}

palut_status plan_make(palut_context *context, const plan_request *request, plan *made);

/* Moves the image's entries, with all that follows them, and carries the report on to the new
 * indices. The plan's index_of must be by the image's own indices. */
void plan_apply(const plan *made, palut_image *image, palut_reorder_report *report);

/* Plans and applies whichever order costs least. `input` is the image as it was before its entries
 * were prepared, or NULL if that would not do as an outcome; if it costs less, the two trade
 * places. */
palut_status plan_smallest(palut_context *context, image_cost *cost, plan_request request,
                           palut_image *input, palut_image *image, palut_reorder_report *report);

#endif
