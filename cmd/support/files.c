#include "files.h"

#include "advice.h"
#include "interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static void on_warning(void *user, const char *message) {
    report_warning(((const worker *)user)->subject, "%s", message);
}

uint32_t thread_count(const invocation *call) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    const long available =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
#else
    const long available = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return option_integer(call, "jobs", available > 0 ? (uint32_t)available : 1);
}

void worker_open(worker *self, const invocation *call) {
    static const struct {
        const char *option;
        palut_setting setting;
    } numbers[] = {{"effort", PALUT_SET_EFFORT},
                   {"max-pixels", PALUT_SET_MAX_PIXELS},
                   {"swatch", PALUT_SET_SWATCH}};
    *self = (worker){.context = or_exit(palut_context_new())};
    palut_context_on_warning(self->context, on_warning, self);
    palut_context_on_advice(self->context, advise, NULL);
    palut_context_set(self->context, PALUT_SET_THREADS, thread_count(call));
    palut_context_set(self->context, PALUT_SET_METRIC,
                      option_choice(call, "metric", PALUT_METRIC_OKLAB));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (option_given(call, numbers[i].option))
            palut_context_set(self->context, numbers[i].setting,
                              option_integer(call, numbers[i].option, 0));
}

void worker_close(worker *self) {
    palut_context_free(self->context);
}

bool is_standard_stream(const char *path) {
    return !path || strcmp(path, "-") == 0;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *slash_after(const char *directory) {
    return directory[strlen(directory) - 1] == '/' ? "" : "/";
}

bool is_inline_palette(const char *argument) {
    return !strpbrk(argument, "./") && !is_standard_stream(argument) && access(argument, F_OK) != 0;
}

bool load_bytes(worker *self, const char *path, palut_bytes *bytes) {
    self->subject = is_standard_stream(path) ? "standard input" : path;
    return succeeded(self, palut_file_read(self->context, path, bytes));
}

bool load_image(worker *self, const char *path, palut_image **image) {
    palut_bytes bytes = {0};
    const bool ok = load_bytes(self, path, &bytes) &&
                    succeeded(self, palut_image_decode(self->context, bytes, image));
    palut_bytes_free(&bytes);
    return ok;
}

bool load_palette(worker *self, const char *argument, palut_palette **palette) {
    if (is_inline_palette(argument)) {
        self->subject = NULL;
        const palut_status status = palut_palette_parse(self->context, argument, palette);
        /* A lone word that is no colour was more likely meant as a file. */
        if (status != PALUT_ERROR_ARGUMENT || strpbrk(argument, "#,"))
            return succeeded(self, status);
        return report_error(argument, "cannot read: No such file or directory, nor a built-in "
                                      "palette (db16, db32, pico8, gameboy, cga, ega)");
    }
    palut_bytes bytes = {0};
    const bool ok = load_bytes(self, argument, &bytes) &&
                    succeeded(self, palut_palette_decode(self->context, bytes, palette));
    palut_bytes_free(&bytes);
    return ok;
}

static bool is_terminal(const char *path) {
    if (is_standard_stream(path))
        return isatty(STDOUT_FILENO);
    struct stat info;
    const bool device =
        strncmp(path, "/dev/", 5) == 0 && stat(path, &info) == 0 && S_ISCHR(info.st_mode);
    const int file = device ? open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK) : -1;
    const bool terminal = file >= 0 && isatty(file);
    if (file >= 0)
        close(file);
    return terminal;
}

static void refuse_terminal(const char *path) {
    if (is_terminal(path))
        usage_error("binary output does not go to a terminal; redirect it, or use -o FILE");
}

bool save_bytes(worker *self, const char *path, palut_bytes bytes, content_kind kind) {
    if (kind == BINARY_CONTENT)
        refuse_terminal(path);
    const bool standard = is_standard_stream(path);
    self->subject = standard ? "standard output" : path;
    if (standard)
        fflush(report_stream());
    /* A pipe or device can block for ever, and needs no temporary file. */
    struct stat info;
    const bool replaces = !standard && (stat(path, &info) != 0 || S_ISREG(info.st_mode));
    if (replaces)
        write_begin();
    const palut_status status = palut_file_write(self->context, standard ? "-" : path, bytes);
    if (replaces)
        write_end();
    return succeeded(self, status);
}

bool save_image(worker *self, const char *path, const palut_image *image) {
    palut_bytes png = {0};
    const bool ok = succeeded(self, palut_image_encode(self->context, image, &png)) &&
                    save_bytes(self, path, png, BINARY_CONTENT);
    palut_bytes_free(&png);
    return ok;
}

bool make_parents(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return true;
    char *parent = new_text("%.*s", (int)(slash - path), path);
    const bool ok = access(parent, F_OK) == 0 ||
                    (make_parents(parent) &&
                     (mkdir(parent, 0777) == 0 || errno == EEXIST ||
                      report_error(parent, "cannot make the directory: %s", strerror(errno))));
    free(parent);
    return ok;
}

void check_png_target(const char *path) {
    static const char *const others[] = {".aseprite", ".avif", ".bmp",  ".csp", ".dds", ".exr",
                                         ".gif",      ".iff",  ".jpeg", ".jpg", ".ktx", ".ktx2",
                                         ".lbm",      ".mp4",  ".pcx",  ".psd", ".qoi", ".tga",
                                         ".tif",      ".tiff", ".webm", ".webp"};
    refuse_terminal(path);
    const char *extension = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; extension && i < COUNT_OF(others); i++)
        if (strcasecmp(extension, others[i]) == 0)
            usage_error("%s: palut does not write %s files; its images are PNG only", path,
                        others[i]);
}
