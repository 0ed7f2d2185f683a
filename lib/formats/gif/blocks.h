/* A GIF file as a run of blocks. giflib does not give a file back as it was, so palut reads and
 * writes this layer itself, and leaves the compressed pixels to giflib. */
#ifndef PALUT_FORMATS_GIF_BLOCKS_H
#define PALUT_FORMATS_GIF_BLOCKS_H

#include "core/box.h"
#include "core/buffer.h"
#include "core/color_set.h"
#include "image/image.h"

enum { SCREEN_BYTES = 13, SCREEN_FLAGS = 10, SCREEN_BACKGROUND = 11, SCREEN_ASPECT = 12 };
enum { TEXT_LABEL = 0x01, CONTROL_LABEL = 0xf9, APPLICATION_LABEL = 0xff };
enum { DESCRIPTOR_BYTES = 10, HAS_TABLE = 0x80, IS_INTERLACED = 0x40 };
enum { IMAGE_MARK = 0x2c, EXTENSION_MARK = 0x21, TRAILER_MARK = 0x3b };

typedef enum block_kind {
    IMAGE_BLOCK,
    CONTROL_BLOCK, /* the next image's delay, disposal and transparent index */
    LOOP_BLOCK,
    OWN_RANGES_BLOCK,
    GRAFX2_RANGES_BLOCK,
    TEXT_BLOCK, /* text to be drawn, which browsers pass over */
    OTHER_BLOCK
} block_kind;

/* Within the file: `size` triples of R, G and B. */
typedef struct gif_table {
    const uint8_t *rgb;
    size_t size;
} gif_table;

typedef struct gif_block {
    block_kind kind;
    const uint8_t *start, *end;
    const uint8_t *data; /* the sub-blocks, after an application's name or an image's code size */
} gif_block;

typedef struct gif_frame {
    gif_block block;
    box area; /* it may be empty, or reach past the screen */
    bool interlaced, has_own_table;
    gif_table table;      /* its own, or else the global one */
    uint32_t transparent; /* or NO_INDEX */
    uint16_t delay;       /* hundredths of a second */
    frame_disposal disposal;
} gif_frame;

typedef struct gif_file {
    palut_bytes bytes; /* up to the trailer, without it */
    uint32_t width, height;
    gif_table table;
    gif_frame *frames;
    size_t frame_count;
    uint64_t pixels; /* the screen's, and those of every frame after the first */
    uint32_t plays;
} gif_file;

/* Checks the blocks and the limits, and decompresses nothing. `bytes` must outlast the file, which
 * is to be closed even after a failure. */
palut_status gif_open(palut_context *context, palut_bytes bytes, gif_file *file);
void gif_close(gif_file *file);

/* Steps through the blocks of an open file, from a block that is {0}; false after the last. */
bool gif_next_block(const gif_file *file, gif_block *block);
/* Appends what the block's sub-blocks hold. */
void gif_gather(const gif_block *block, buffer *out);

/* The file with its trailer, and without what followed that. */
void gif_put_copy(buffer *out, const gif_file *file);
/* An application's extension, of a kind that has a name. */
void gif_put_application(buffer *out, block_kind kind, const uint8_t *data, size_t size);

palut_status fail_damaged_gif(palut_context *context, const char *cause);

#endif
