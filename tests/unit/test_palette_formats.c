#include "support.h"

#include "core/color.h"

enum { MOST_ENTRIES = 700 };

static void assert_reads_as(palut_context *context, palut_bytes bytes, const palut_color *colors,
                            size_t size) {
    palut_palette *palette;
    assert_ok(palut_palette_decode(context, bytes, &palette));
    assert_int_equal(palut_palette_size(palette), size);
    assert_memory_equal(palut_palette_colors(palette), colors, size * sizeof *colors);
    palut_palette_free(palette);
}

static palut_bytes encoded(palut_context *context, const palut_color *colors, size_t size,
                           const char *format) {
    palut_palette *palette;
    palut_bytes bytes;
    assert_ok(palut_palette_new(context, colors, size, &palette));
    assert_ok(palut_palette_encode(context, palette, format, &bytes));
    palut_palette_free(palette);
    return bytes;
}

static void every_format_round_trips(void **state) {
    const struct {
        const char *name;
        bool alpha;
        uint32_t least, most;
    } formats[] = {{"hex", true, 1, 700},   {"gpl", true, 1, 700},   {"paintnet", true, 1, 700},
                   {"png", true, 1, 700},   {"jasc", false, 1, 700}, {"riff", false, 1, 700},
                   {"ase", false, 1, 700},  {"aco", false, 1, 700},  {"act", false, 1, 256},
                   {"raw", false, 256, 256}};
    /* Palettes of full reds, and of few colours, are those that could pass for something else. */
    const uint32_t forced[] = {0, 0xff000000, 0x000000ff, 0xff7f7f7f, 0x00fcfcff};
    uint64_t seed = 1;
    for (size_t round = 0; round < 100 * COUNT_OF(formats); round++) {
        const size_t f = round % COUNT_OF(formats);
        const uint32_t spread = formats[f].most - formats[f].least + 1;
        const size_t size =
            formats[f].least + random_below(&seed, round % 3 ? spread : min_size(spread, 5));
        const uint32_t bits =
            formats[f].alpha ? forced[random_below(&seed, COUNT_OF(forced))] : 0xff000000;
        palut_color colors[MOST_ENTRIES];
        for (size_t i = 0; i < size; i++)
            colors[i] = color_unpack(random_bits(&seed) | bits);
        palut_bytes bytes = encoded(*state, colors, size, formats[f].name);
        assert_reads_as(*state, bytes, colors, size);
        palut_bytes_free(&bytes);
    }
}

static void text_is_read_as_people_save_it(void **state) {
    const palut_color colors[] = {{0xab, 0x01, 0x02, 255}, {0x0c, 0xde, 0x3f, 255}, {9, 8, 7, 255}};
    const char *const texts[] = {
        "ab0102\n0cde3f\n090807\n",
        "\xef\xbb\xbf#AB0102\r\n\r\n\t#0CDE3F \r\n090807",
        "ab0102\r0cde3f\r090807ff\r",
        "# 3 colours\n#sky\n#\n#----\n; more\n// more\nab0102\n0cde3f\n090807\n",
        "ab0102 ; red\n0cde3f\t# green\n090807 // dark\n",
        "#ab0102, #0cde3f,\n090807,\n",
        "ab0102 0cde3f 090807",
        "; alpha last\nab0102ff\n0cde3fff\n090807ff\n",
        ";paint.net Palette File\r\nFFAB0102\r\nff0cde3f ; green\r\n090807\r\n",
        "; mine\n\nffab0102\nff0cde3f\nff090807",
        "FFAB0102\nFF0CDE3F\nFF090807\n",
        "\xef\xbb\xbfgimp\tpalette \r\n171\t1\t2\t7 up\r\n\r\n 12 222 63\r\n9 8 7",
        "GIMP Palette\nNAME: x\ncolumns: 4\n#1\n171 1 2\n12 222 63\n9 8 7\n",
        "# saved by hand\nGIMP Palette\nChannels: RGBA\n171 1 2 255\n12 222 63 255 a\n9 8 7 255\n",
        "\xef\xbb\xbfjasc-pal\r\n0100\r\n3\r\n171 1 2 \r\n\r\n12\t222\t63\r\n; last\r\n9 8 7 255",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_reads_as(*state, bytes_of(texts[i]), colors, COUNT_OF(colors));
}

static void a_faulty_line_is_named_and_never_skipped(void **state) {
    const struct {
        const char *text;
        size_t line;
    } cases[] = {{"000000\n#ff00\n", 2},
                 {"000000\n\n#gg0000\n", 3},
                 {"000000\n#ffffgg\n", 2},
                 {"000000\nfff\n", 2},
                 {"000000 black\n", 1},
                 {"000000;ffffff\n", 1},
                 {";paint.net\nff0000001\n", 2},
                 {"GIMP Palette\n0 0 256\n", 2},
                 {"GIMP Palette\nChannels: RGBA\n0 0 0 black\n", 3},
                 {"JASC-PAL\n0100\n2\n0 0 0\n", 3},
                 {"JASC-PAL\n0100\n1\n0 0 0\n1 1 1\n", 3},
                 {"JASC-PAL\n0100\n1\n0 0 0 0 0\n", 4}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        palut_palette *palette;
        assert_int_equal(palut_palette_decode(*state, bytes_of(cases[i].text), &palette),
                         PALUT_ERROR_FORMAT);
        assert_int_equal(palut_context_line(*state), cases[i].line);
    }
}

static void a_file_cut_short_never_gives_other_colors(void **state) {
    const char *const formats[] = {"riff", "ase", "aco", "png"};
    palut_color colors[40];
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT_OF(colors); i++)
        colors[i] = color_opaque(color_unpack(random_bits(&seed)));
    for (size_t f = 0; f < COUNT_OF(formats); f++) {
        palut_bytes whole = encoded(*state, colors, COUNT_OF(colors), formats[f]);
        for (size_t size = 1; size < whole.size; size++) {
            palut_bytes part = {memcpy(malloc(size), whole.data, size), size};
            palut_palette *palette = NULL;
            if (palut_palette_decode(*state, part, &palette) == PALUT_OK)
                assert_reads_as(*state, part, colors, COUNT_OF(colors));
            palut_palette_free(palette);
            palut_bytes_free(&part);
        }
        palut_bytes_free(&whole);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        context_test(every_format_round_trips),
        context_test(text_is_read_as_people_save_it),
        context_test(a_faulty_line_is_named_and_never_skipped),
        context_test(a_file_cut_short_never_gives_other_colors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
