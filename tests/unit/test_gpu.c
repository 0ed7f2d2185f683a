#include "support.h"

#include "image/image.h"
#include "palette/palette.h"

static void every_size_of_ramp_holds_the_nearest_levels(void **state) {
    for (uint32_t size = 2; size <= 256; size++) {
        palut_image *ramp;
        assert_ok(palut_ramp_identity(*state, PALUT_CHANNELS_RG, size, &ramp));
        assert_int_equal(ramp->pixel_count, size * size);
        for (uint32_t i = 0; i < size; i++) {
            const uint8_t *diagonal = ramp->samples + 3 * (i * size + i);
            const double error = diagonal[0] - 255.0 * i / (size - 1);
            assert_true(error > -0.5 && error <= 0.5);
            assert_int_equal(diagonal[1], diagonal[0]);
        }
        palut_image_free(ramp);
    }
}

static void a_gradient_passes_through_every_colour_in_order(void **state) {
    enum { SIZE = 100 };
    palut_color colors[SIZE];
    for (size_t i = 0; i < SIZE; i++)
        colors[i] = (palut_color){i * 73, i * i, i % 2 * 255, 255};
    for (size_t count = 1; count <= SIZE; count++) {
        palut_image *ramp;
        assert_ok(palut_ramp_gradient(*state, &(palut_palette){colors, count}, SIZE, &ramp));
        size_t found = 0;
        for (size_t x = 0; x < SIZE && found < count; x++)
            found += memcmp(ramp->samples + 3 * x, &colors[found], 3) == 0;
        assert_int_equal(found, count);
        assert_memory_equal(ramp->samples + 3 * (SIZE - 1), &colors[count - 1], 3);
        palut_image_free(ramp);
    }
}

static void what_the_command_line_cannot_ask_for_is_refused(void **state) {
    palut_image *ramp;
    assert_int_equal(palut_ramp_identity(*state, PALUT_CHANNELS_RGBA, 2, &ramp),
                     PALUT_ERROR_ARGUMENT);
    assert_int_equal(palut_ramp_gradient(*state, &(palut_palette){0}, 2, &ramp),
                     PALUT_ERROR_MISMATCH);
    const palut_shader_options wrong[] = {{.lut_layout = PALUT_LUT_CUBE},
                                          {.language = PALUT_LANGUAGE_WGSL + 1}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        palut_bytes source;
        assert_int_equal(palut_shader_emit(*state, PALUT_SHADER_LUT, &wrong[i], &source),
                         PALUT_ERROR_ARGUMENT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        context_test(every_size_of_ramp_holds_the_nearest_levels),
        context_test(a_gradient_passes_through_every_colour_in_order),
        context_test(what_the_command_line_cannot_ask_for_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
