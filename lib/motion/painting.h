/* An indexed picture in the making: first the pixels that stand still, then each codebook's. */
#ifndef PALUT_MOTION_PAINTING_H
#define PALUT_MOTION_PAINTING_H

#include "motion/codebook.h"
#include "palette/census.h"

typedef struct painting {
    size_t area;
    uint8_t *indices;
    palut_color palette[MAX_INDEXED];
    size_t size;
    palut_range_list ranges;
} painting;

/* Checks the options, and fills in the default of `colors`. */
palut_status motion_options_settle(palut_context *context, palut_motion_options *options);

/* Close it even after a failure. */
palut_status painting_open(palut_context *context, size_t area, painting *work);
void painting_close(painting *work);

/* The colours of the pixels that do not move. All that are fully transparent count as one. */
palut_status count_stills(palut_context *context, const palut_color *colors, const bool *moves,
                          size_t area, census *stills);
/* The fewest entries that they can be quantised to. */
size_t fewest_stills(const census *stills);
/* Gives those pixels the first entries, and quantises them if they have more than `most` colours.
 */
palut_status paint_stills(palut_context *context, painting *work, const palut_color *colors,
                          const bool *moves, const census *stills, size_t most);

/* Adds a ring's colours, and a range that turns them unless they are all alike. Returns the index
 * of the first. The range's ends are not read. */
size_t paint_ring(painting *work, const palut_color *colors, size_t count, palut_range motion);

/* Adds the entries of a codebook of rings that are `used` and not fixed, and gives their indices.
 */
void paint_codebook(painting *work, const codebook *book, const palut_color *colors,
                    const bool *used, palut_ratio rate, uint8_t *index_of);

/* Makes a still image of the same size into the painting, whose indices it takes over. */
void painting_deliver(painting *work, palut_image *image);

#endif
