/* Flows and the frames of a fit, as the command line gives them. */
#ifndef PALUT_CMD_MOTION_SOURCE_H
#define PALUT_CMD_MOTION_SOURCE_H

#include "files.h"
#include "json.h"

/* clang-format off */
#define OPTIONS_FLOW \
    {"flow", 0, TAKES_REGION, "MOTION[:RATE][=REGION]", \
     "make a region flow: down, up, left, right, degrees, out, in or shimmer", .repeats = true, \
     .group = "flow"}, \
    {"bend", 0, TAKES_NOTHING, NULL, "steer flows along their regions' banks"}, \
    {"ripples", 0, TAKES_NOTHING, NULL, "paint ripples where the water is one flat colour"}, \
    {"flow-map", 0, TAKES_SOURCE, "FILE", "a direction and speed for each pixel, in red and green"}, \
    {"steps", 0, TAKES_INTEGER, "N", "the length of the loop (default 8)", 2, 128}
#define OPTIONS_FIT \
    {"fit", 0, TAKES_NOTHING, NULL, "play an animation, or the inputs as its frames", \
     .group = "fit"}, \
    OPTION_SHEET, \
    {"colors", 'c', TAKES_INTEGER, "N", "the palette's size at most (default 256)", 2, 256}
/* clang-format on */

/* Makes the image flow as OPTIONS_FLOW and --colors say. */
bool apply_flows(const invocation *call, worker *self, palut_image *image);

typedef struct fit_inputs {
    const palut_image **images;
    size_t count;
    palut_motion_options options; /* from --colors and --fps */
} fit_inputs;

/* Exits with status 2 if there is a --sheet, or a second operand, but no --fit. */
void check_fit_usage(const invocation *call);
/* Reads the operands. Free the inputs even after a failure. */
bool load_fit_inputs(const invocation *call, worker *self, fit_inputs *inputs);
void free_fit_inputs(fit_inputs *inputs);

/* Says how far a fit is from exact, unless --json will. */
void note_fit(const invocation *call, const palut_fit_report *report);
/* Members of a JSON object: "frames", "fps", "exact", "error" and "psnr". */
void json_fit(json_writer *json, const palut_fit_report *report);

#endif
