/* The picture that algorithms work on. */
#ifndef PALUT_IMAGE_IMAGE_H
#define PALUT_IMAGE_IMAGE_H

#include "core/box.h"
#include "core/context.h"

enum { MAX_INDEXED = 256 };

typedef enum frame_disposal { DISPOSE_NONE, DISPOSE_CLEAR, DISPOSE_PREVIOUS } frame_disposal;

typedef struct image_frame {
    uint32_t x, y, width, height;
    size_t first_pixel;                          /* where the frame starts in the image's pixels */
    uint16_t delay_numerator, delay_denominator; /* seconds */
    frame_disposal disposal;
    bool blends; /* drawn over the canvas by its alpha, instead of replacing it */
} image_frame;

/* What has happened since decoding. The encoder goes by these to tell which parts of the old file
 * are still true, so an image that may have come from a file is changed only through edit.h. */
typedef enum image_change {
    CHANGED_SAMPLES = 1, /* the samples, type, depth or frames */
    CHANGED_PALETTE = 2,
    CHANGED_COLORS = 4, /* the picture looks different */
    CHANGED_RANGES = 8,
    STRIPPED = 16
} image_change;

struct palut_image {
    uint32_t width, height;
    palut_pixel_type type;
    uint8_t depth;
    bool interlaced;

    /* All frames one after another, without padding, so that work on single pixels need not know
     * of frames. A sample is two bytes, big-endian, at depth 16, and one byte otherwise. Grey of
     * fewer than 8 bits is scaled to 0-255; indices are not scaled, and are below palette_size. */
    uint8_t *samples;
    size_t pixel_count;

    image_frame *frames; /* at least one, and the first covers the whole canvas */
    size_t frame_count;
    bool animated;
    bool first_frame_hidden; /* shown only by viewers that cannot animate */
    uint32_t plays;          /* 0 for ever */

    palut_color palette[MAX_INDEXED]; /* a mere suggestion unless the type is indexed */
    size_t palette_size;

    /* These two hold one sample per colour channel, scaled like `samples`. */
    bool has_key, has_background;
    uint16_t key[3];        /* the one transparent colour of a grey or RGB image */
    uint16_t background[3]; /* an index in an indexed image */

    bool has_histogram;
    uint16_t histogram[MAX_INDEXED];

    palut_range ranges[PALUT_MAX_RANGES];
    size_t range_count;

    /* The file that it came from, or the sound parts of it. Only that format looks inside. */
    palut_image_format format;
    palut_bytes origin;
    uint32_t changes;     /* image_change flags */
    uint32_t enlargement; /* how many times as wide each pixel has become; 0 stands for 1 */
};

/* Puts frame `index` into the image's samples and frames. Called once a frame, in order. */
typedef void frame_filler(void *state, size_t index);

/* An image on its way to a file. With `fill`, its frames take turns in one array of samples, so
 * that a long animation never stands whole in memory. */
typedef struct frame_source {
    const palut_image *image;
    frame_filler *fill;
    void *state;
} frame_source;

static inline box frame_box(const image_frame *frame) {
    return (box){frame->x, frame->y, frame->x + frame->width, frame->y + frame->height};
}

static inline bool type_is_gray(palut_pixel_type type) {
    return type == PALUT_PIXEL_GRAY || type == PALUT_PIXEL_GRAY_ALPHA;
}

static inline bool type_has_alpha(palut_pixel_type type) {
    return type == PALUT_PIXEL_GRAY_ALPHA || type == PALUT_PIXEL_RGBA;
}

static inline size_t type_channels(palut_pixel_type type) {
    return (type == PALUT_PIXEL_RGB || type == PALUT_PIXEL_RGBA ? 3U : 1U) + type_has_alpha(type);
}

static inline size_t image_pixel_bytes(const palut_image *image) {
    return type_channels(image->type) * (image->depth == 16 ? 2 : 1);
}

/* The factor that takes the file's samples to those in memory. */
static inline uint8_t image_sample_scale(const palut_image *image) {
    return (uint8_t)(image->type == PALUT_PIXEL_GRAY && image->depth < 8
                         ? 255 / ((1 << image->depth) - 1)
                         : 1);
}

/* The fewest bits a pixel that reach every entry of a palette. */
static inline uint8_t index_depth(size_t palette_size) {
    uint8_t depth = 1;
    while (palette_size > (size_t)1 << depth)
        depth *= 2;
    return depth;
}

palut_status image_check_pixels(palut_context *context, uint64_t pixels);
palut_status image_check_size(palut_context *context, uint64_t width, uint64_t height);

/* A still image whose samples are all zero. Its size is checked against the limits. */
palut_status image_new(palut_context *context, uint64_t width, uint64_t height,
                       palut_pixel_type type, uint8_t depth, palut_image **image);

/* The background of an image that has one, as an opaque colour. */
palut_color image_background(const palut_image *image);

/* The same at 16 bits, whatever the image's type. */
void image_wide_background(const palut_image *image, uint16_t rgb[3]);

/* How many pixels of an indexed image use each entry. */
void image_count_indices(const palut_image *image, uint32_t counts[MAX_INDEXED]);

#endif
