#include "palette/remap.h"

#include "core/parallel.h"
#include "image/pixels.h"

#include <stdlib.h>
#include <string.h>

enum { BAND_PIXELS = 1 << 16 };

typedef struct frame_job {
    const remapping *plan;
    const image_frame *frame;
    size_t band_rows;
    uint8_t *samples;
} frame_job;

typedef struct row_room {
    palut_color *pixels;
    choice *choices;
    uint32_t *entries;
    diffuser *errors;
} row_room;

static inline const choice *choice_at(const remapping *plan, size_t pixel, palut_color color) {
    return plan->image->type == PALUT_PIXEL_INDEXED
               ? &plan->by_index[plan->image->samples[pixel]]
               : &plan->choices[color_set_slot(&plan->colors.set, color_pack(color))->number - 1];
}

static void choose_row(const frame_job *job, size_t y, size_t first, const row_room *room) {
    const remapping *plan = job->plan;
    const size_t width = job->frame->width;
    const palut_dither dither = plan->matcher->options.dither;
    if (room->errors) {
        for (size_t x = 0; x < width; x++)
            room->choices[x] = *choice_at(plan, first + x, room->pixels[x]);
        diffuse_row(room->errors, room->pixels, room->choices, room->entries);
    } else if (dither_is_ordered(dither)) {
        uint8_t thresholds[BAYER_SIDE]; /* fixed to the canvas, so that frames agree */
        bayer_row(dither, job->frame->y + (uint32_t)y, thresholds);
        for (size_t x = 0; x < width; x++) {
            const choice *mix = choice_at(plan, first + x, room->pixels[x]);
            room->entries[x] = mix->share > thresholds[(job->frame->x + x) % BAYER_SIDE]
                                   ? mix->partner
                                   : mix->entry;
        }
    } else {
        for (size_t x = 0; x < width; x++)
            room->entries[x] = choice_at(plan, first + x, room->pixels[x])->entry;
    }
}

static void store_row(const frame_job *job, size_t first, const row_room *room) {
    const remapping *plan = job->plan;
    const size_t width = job->frame->width;
    const size_t channels = type_channels(plan->type);
    const uint32_t *entries = room->entries;
    uint8_t *out = job->samples + first * channels;
    if (plan->type == PALUT_PIXEL_INDEXED) {
        for (size_t x = 0; x < width; x++)
            out[x] = (uint8_t)entries[x];
        return;
    }
    for (size_t x = 0; x < width; x++, out += channels) {
        palut_color color =
            entries[x] == NO_INDEX ? room->pixels[x] : plan->matcher->palette->colors[entries[x]];
        if (plan->keeps_alpha)
            color.a = room->pixels[x].a;
        memcpy(out, &color, 3);
        if (channels == 4)
            out[3] = color.a;
    }
}

static bool remap_band(void *user, size_t band) {
    const frame_job *job = user;
    const size_t width = job->frame->width;
    const bool diffuses = dither_diffuses(job->plan->matcher->options.dither);
    const row_room room = {allocate(width, sizeof *room.pixels),
                           diffuses ? allocate(width, sizeof *room.choices) : NULL,
                           allocate(width, sizeof *room.entries),
                           diffuses ? diffuser_new(job->plan->matcher, width) : NULL};
    const bool ready = room.pixels && room.entries && (!diffuses || (room.choices && room.errors));
    const size_t end = min_size(job->frame->height, (band + 1) * job->band_rows);
    for (size_t y = band * job->band_rows; ready && y < end; y++) {
        const size_t first = job->frame->first_pixel + y * width;
        image_read_pixels(job->plan->image, first, width, room.pixels);
        choose_row(job, y, first, &room);
        store_row(job, first, &room);
    }
    free(room.pixels);
    free(room.choices);
    free(room.entries);
    free(room.errors);
    return ready;
}

palut_status remap_pixels(palut_context *context, const remapping *plan, uint8_t **samples) {
    const palut_image *image = plan->image;
    frame_job job = {plan, .samples = allocate(image->pixel_count, type_channels(plan->type))};
    palut_status status = job.samples ? PALUT_OK : fail_memory(context);
    for (size_t i = 0; status == PALUT_OK && i < image->frame_count; i++) {
        job.frame = &image->frames[i];
        job.band_rows = dither_diffuses(plan->matcher->options.dither)
                            ? job.frame->height
                            : task_count(BAND_PIXELS, job.frame->width);
        status =
            parallel_for(context, task_count(job.frame->height, job.band_rows), remap_band, &job);
    }
    if (status == PALUT_OK)
        *samples = job.samples;
    else
        free(job.samples);
    return status;
}
