/* Images: their pixels, their files and what they hold. Include palut.h, not this file. */

/* ---- Images ---- */

typedef struct palut_color {
    uint8_t r, g, b, a;
} palut_color;

typedef enum palut_pixel_type {
    PALUT_PIXEL_GRAY,
    PALUT_PIXEL_GRAY_ALPHA,
    PALUT_PIXEL_RGB,
    PALUT_PIXEL_RGBA,
    PALUT_PIXEL_INDEXED
} palut_pixel_type;

typedef struct palut_ratio {
    uint32_t numerator, denominator;
} palut_ratio;

typedef enum palut_cycle_mode {
    PALUT_CYCLE_FORWARD,
    PALUT_CYCLE_REVERSE,
    PALUT_CYCLE_PINGPONG,
    PALUT_CYCLE_SINE,
    PALUT_CYCLE_HALF_SINE
} palut_cycle_mode;

/* Palette entries `low` to `high`, inclusive, that cycle at `rate` steps a second. */
typedef struct palut_range {
    uint8_t low, high;
    palut_ratio rate;
    palut_cycle_mode mode;
} palut_range;

#define PALUT_MAX_RANGES 256

typedef enum palut_image_format {
    PALUT_IMAGE_NONE, /* no format that palut knows */
    PALUT_IMAGE_PNG,
    PALUT_IMAGE_ILBM,
    PALUT_IMAGE_CANVAS_CYCLE,
    PALUT_IMAGE_ASEPRITE,
    PALUT_IMAGE_GIF
} palut_image_format;

/* A still or animated picture, with all that its file held. */
typedef struct palut_image palut_image;

typedef struct palut_image_info {
    uint32_t width, height;
    palut_pixel_type type;
    uint8_t depth; /* bits per sample in the file */
    bool interlaced;
    size_t frames; /* 1 for a still image */
    const palut_color *palette;
    size_t palette_size;
    const palut_range *ranges;
    size_t range_count;
    palut_image_format format; /* of the file that it came from */
    palut_room room;
} palut_image_info;

palut_status palut_image_copy(palut_context *context, const palut_image *image, palut_image **copy);
void palut_image_free(palut_image *image);
palut_image_info palut_image_describe(const palut_image *image);
/* Drops all that is not needed to show the picture, stored ranges included. */
void palut_image_strip(palut_image *image);

/* ---- Pixels ---- */

/* A pixel is four bytes, R G B A, not premultiplied; rows start `stride` bytes apart. */
palut_status palut_image_from_rgba(palut_context *context, const uint8_t *rgba, uint32_t width,
                                   uint32_t height, size_t stride, palut_image **image);
/* The whole canvas as it is shown at that frame, counted from 0. 16-bit samples are rounded. */
palut_status palut_image_to_rgba(palut_context *context, const palut_image *image, size_t frame,
                                 uint8_t *rgba, size_t stride);
/* A byte for each pixel, row after row; NULL unless the image is indexed and still. */
const uint8_t *palut_image_indices(const palut_image *image);

/* ---- Frames and sheets ---- */

/* Each changes the image. An indexed one keeps its palette and indices, with a transparent entry
 * added if bare canvas needs one; where that cannot be, it becomes RGBA, with a warning. */

/* Leaves a still of the whole canvas as it is shown at that frame, counted from 0. */
palut_status palut_image_take_frame(palut_context *context, palut_image *image, size_t frame);
/* Lays the frames out row after row, or with 0 `columns` in one row. Spare cells are transparent.
 */
palut_status palut_image_to_sheet(palut_context *context, palut_image *image, uint32_t columns);
/* The way back, for frames of this size; transparent cells that end the last row are dropped, with
 * a warning. An `fps` of {0} is 10. */
palut_status palut_image_from_sheet(palut_context *context, palut_image *image, uint32_t width,
                                    uint32_t height, palut_ratio fps);

/* ---- Image files ---- */

typedef struct palut_image_format_info {
    const char *name;       /* such as "png"; NULL for PALUT_IMAGE_NONE and past the last format */
    const char *extensions; /* without dots, between spaces, the usual one first */
    bool writable;
    palut_room room;
} palut_image_format_info;

palut_image_format_info palut_image_format_describe(palut_image_format format);
/* The format that the bytes are meant as, sound or not. */
palut_image_format palut_image_format_of(palut_bytes bytes);
/* The format that a file name's extension stands for, in either case. */
palut_image_format palut_image_format_for_name(const char *path);
bool palut_is_png(palut_bytes bytes);

/* Fails if the headers of a large PNG file show it to be past a limit, and reads only those. Other
 * faults are left for whoever reads the file. */
palut_status palut_image_screen(palut_context *context, const char *path);
/* About how many bytes the decoded image will take, for callers that ration memory. */
uint64_t palut_image_footprint(palut_bytes bytes);
/* Reads any format, which it tells by the content. */
palut_status palut_image_decode(palut_context *context, palut_bytes bytes, palut_image **image);
/* In the format that the image came from, this keeps all of the old file that is still true, and
 * the compressed pixels if none has changed. */
palut_status palut_image_encode_as(palut_context *context, const palut_image *image,
                                   palut_image_format format, palut_bytes *bytes);
/* The same, as PNG. */
palut_status palut_image_encode(palut_context *context, const palut_image *image, palut_bytes *png);

/* ---- What an image holds ---- */

/* Counts are over all frames. */
typedef struct palut_image_usage {
    size_t colors;                     /* distinct RGB values of visible pixels */
    uint64_t transparent, translucent; /* pixels that are so fully, and partly */
    uint32_t entry_pixels[256];        /* of an indexed image, by index */
    palut_room room;
} palut_image_usage;

palut_status palut_image_measure(palut_context *context, const palut_image *image,
                                 palut_image_usage *usage);

typedef struct palut_chunk {
    char name[5];
    size_t size;
} palut_chunk;

/* Steps through a PNG file's chunks from an `offset` of 0; false after the last. */
bool palut_png_next_chunk(palut_bytes png, size_t *offset, palut_chunk *found);
