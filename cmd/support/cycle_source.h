/* A picture with its ranges and timing, as the command line gives them. */
#ifndef PALUT_CMD_CYCLE_SOURCE_H
#define PALUT_CMD_CYCLE_SOURCE_H

#include "files.h"
#include "json.h"

/* The value says whether the index is in grey. */
extern const choice index_channels[];

/* clang-format off */
#define OPTIONS_RANGES \
    {"range", 'r', TAKES_TEXT, "LO-HI[:RATE[:MODE]]", \
     "entries to cycle; MODE is forward, reverse, pingpong, sine or half-sine", .repeats = true, \
     .group = "ranges"}, \
    {"ranges", 'R', TAKES_SOURCE, "FILE", "take ranges from FILE, one a line", .repeats = true}
#define OPTIONS_TIMING \
    OPTIONS_RANGES, \
    {"fps", 'z', TAKES_TEXT, "N", "frames a second (default: to suit the rates)", \
     .group = "timing"}, \
    {"frames", 'N', TAKES_INTEGER, "N", "how many frames (default: one exact loop)", 1, 65536}, \
    {"blend", 0, TAKES_NOTHING, NULL, "fade from each step to the next"}
/* clang-format on */

/* The ranges, and the timing, that the options give. */
bool load_ranges(const invocation *call, worker *self, palut_range_list *list);
bool start_cycle(const invocation *call, worker *self, const palut_image *image,
                 palut_cycle **cycle);

/* Both read the operand. Ranges given as options take the place of those that it holds. */
bool load_cycling_art(const invocation *call, worker *self, palut_image **image);
bool load_cycle(const invocation *call, worker *self, palut_cycle **cycle);
/* Warns of each range that changes no pixel. */
bool check_motion(worker *self, const palut_image *image);

/* Exits with status 2 unless the image has somewhere to go: -o or, in a pipe, standard output.
 * `ways` names the command's options for that. */
void check_output(const invocation *call, const char *ways);
/* DIR/NAME, the suffix and the extension that -d gives to an image from `source`. NAME is the input
 * without its own. */
char *path_in_output_dir(const invocation *call, const char *suffix, palut_image_format source);

/* Members of a JSON object: "frames", "fps", "loops", "nudged" and "ranges". */
void json_timing(json_writer *json, const palut_cycle *cycle);

#endif
