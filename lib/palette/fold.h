/* Colours that are to count as one, because they are close or because hardware cannot tell them
 * apart. */
#ifndef PALUT_PALETTE_FOLD_H
#define PALUT_PALETTE_FOLD_H

#include "palette/palette.h"
#include "palette/sort.h"

/* Sets into[i] to what uses[i] becomes under `options`: itself, another of `uses`, or an entry of
 * the base. Without `alpha`, the base counts as opaque. Sorts `uses` commonest first. */
palut_status find_merges(palut_context *context, const palut_extract_options *options, bool alpha,
                         color_use *uses, size_t count, palut_color *into);

/* Adds up the uses that have one colour, each in the place of the first of them. */
palut_status join_repeats(palut_context *context, color_use *uses, size_t *count);

#endif
