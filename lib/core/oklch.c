#include "core/oklch.h"

#include <math.h>

#define DEGREE (3.14159265358979323846 / 180)
/* Less than a 16-bit step of light. Without it, a colour on the edge of sRGB could seem outside. */
#define GAMUT_MARGIN 1e-6

enum { SERIES_TERMS = 8, GAMUT_STEPS = 9 };

double oklab_chroma(oklab color) {
    return sqrt((double)color.a * color.a + (double)color.b * color.b);
}

/* In degrees, for a tangent from -1 to 1. The series is that of half the angle. */
static double arc_tangent(double tangent) {
    static const double factors[SERIES_TERMS] = {1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9,
                                                 1.0 / 7,  1.0 / 5,  1.0 / 3,  1};
    const double x = tangent / (1 + sqrt(1 + tangent * tangent));
    double sum = 0;
    for (size_t i = 0; i < SERIES_TERMS; i++)
        sum = factors[i] - x * x * sum;
    return x * sum * (2 / DEGREE);
}

oklch oklch_from_oklab(oklab color) {
    const double chroma = oklab_chroma(color);
    if (chroma == 0)
        return (oklch){color.l, 0, 0};
    const double half = arc_tangent(color.b / (chroma + fabsf(color.a)));
    const double hue = color.a < 0 ? 180 - 2 * half : 2 * half;
    return (oklch){color.l, chroma, hue < 0 ? hue + 360 : hue};
}

/* Taylor's series for a quarter of the angle, which is then doubled twice. */
oklab oklch_to_oklab(oklch color) {
    static const double factors[] = {1.0 / 110, 1.0 / 72, 1.0 / 42, 1.0 / 20, 1.0 / 6};
    const double x = hue_turn(0, color.h) * (DEGREE / 4);
    double sine = 1;
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++)
        sine = 1 - x * x * factors[i] * sine;
    sine *= x;
    const double half_sine = 2 * sine * sqrt(1 - sine * sine);
    const double half_cosine = 1 - 2 * sine * sine;
    return (oklab){(float)color.l, (float)(color.c * (1 - 2 * half_sine * half_sine)),
                   (float)(color.c * 2 * half_sine * half_cosine)};
}

double hue_turn(double from, double to) {
    double turn = to - from;
    while (turn > 180)
        turn -= 360;
    while (turn < -180)
        turn += 360;
    return turn;
}

oklab oklab_mix(oklab from, oklab to, double share) {
    return (oklab){(float)mix(from.l, to.l, share), (float)mix(from.a, to.a, share),
                   (float)mix(from.b, to.b, share)};
}

static bool is_in_gamut(oklab color, double share, double light[3]) {
    oklab_to_linear((oklab){color.l, (float)(color.a * share), (float)(color.b * share)}, light);
    return lesser(light[0], lesser(light[1], light[2])) >= -GAMUT_MARGIN &&
           greater(light[0], greater(light[1], light[2])) <= 1 + GAMUT_MARGIN;
}

void oklab_fit_rgb(oklab color, double rgb[3]) {
    color.l = (float)rise(color.l, 0, 1);
    if (!is_in_gamut(color, 1, rgb)) {
        double share = 0;
        for (size_t step = 1; step <= GAMUT_STEPS; step++)
            if (is_in_gamut(color, share + 1.0 / (1 << step), rgb))
                share += 1.0 / (1 << step);
        is_in_gamut(color, share, rgb);
    }
    for (size_t c = 0; c < 3; c++)
        rgb[c] = channel_from_linear(rgb[c]);
}
