/* Whole-file reading, and writing that never leaves half a file. */
#include "core/buffer.h"
#include "core/limits.h"
#include "core/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 65536, MAX_LINK_HOPS = 40, MAX_NAME_ATTEMPTS = 1000 };
/* Up to so many files are synced one by one, which does not wait for other programs' writes. */
enum { FEW_FILES = 8 };

struct palut_draft {
    char target[PATH_MAX];
    char temporary[PATH_MAX]; /* empty once there is no such file */
    dev_t device;
};

static palut_status fail_system(palut_context *context, const char *action) {
    char cause[128] = "";
    strerror_r(errno, cause, sizeof cause);
    return fail(context, PALUT_ERROR_IO, "cannot %s: %s", action, cause);
}

static palut_status read_all(palut_context *context, int file, buffer *out) {
    struct stat info;
    const uint64_t known =
        fstat(file, &info) == 0 && S_ISREG(info.st_mode) ? (uint64_t)info.st_size : 0;
    TRY(check_limit(context, known, MAX_FILE_BYTES, "bytes in one file"));
    /* One spare byte lets the read that finds the end go ahead without growing the buffer. */
    for (size_t wanted = known ? (size_t)known + 1 : READ_STEP;; wanted = 1) {
        uint8_t *room = buffer_reserve(out, wanted);
        if (!room)
            return fail_memory(context);
        const ssize_t got = read(file, room, min_size(out->capacity - out->size, INT_MAX));
        if (got == 0)
            return PALUT_OK;
        if (got < 0 && errno != EINTR)
            return fail_system(context, "read");
        out->size += got < 0 ? 0 : (size_t)got;
        TRY(check_limit(context, out->size, MAX_FILE_BYTES, "bytes in one file"));
    }
}

palut_status palut_file_read(palut_context *context, const char *path, palut_bytes *bytes) {
    const bool standard = strcmp(path, "-") == 0;
    const int file = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_system(context, "read");
    buffer out = {0};
    const palut_status status = read_all(context, file, &out);
    if (!standard)
        close(file);
    return buffer_finish(context, &out, status, bytes);
}

static palut_status write_all(palut_context *context, int file, palut_bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t put = write(file, bytes.data + done, min_size(bytes.size - done, INT_MAX));
        if (put < 0 && errno != EINTR)
            return fail_system(context, "write");
        done += put < 0 ? 0 : (size_t)put;
    }
    return PALUT_OK;
}

/* Some file systems report a full disk only at the close. */
static palut_status write_and_close(palut_context *context, int file, palut_bytes bytes) {
    const palut_status status = write_all(context, file, bytes);
    return close(file) != 0 && status == PALUT_OK ? fail_system(context, "write") : status;
}

/* Writes `name` over the last component of `path`, or over all of it if `name` is absolute. */
static bool replace_name(char path[PATH_MAX], const char *name) {
    const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
    const size_t kept = slash ? (size_t)(slash - path) + 1 : 0;
    errno = ENAMETOOLONG;
    return (size_t)snprintf(path + kept, PATH_MAX - kept, "%s", name) < PATH_MAX - kept;
}

/* Unlike realpath, this also follows a link whose target does not exist yet. */
static bool follow_links(char path[PATH_MAX]) {
    for (size_t hop = 0; hop < MAX_LINK_HOPS; hop++) {
        char target[PATH_MAX];
        const ssize_t length = readlink(path, target, sizeof target - 1);
        if (length < 0)
            return true;
        target[length] = '\0';
        if (!replace_name(path, target))
            return false;
    }
    errno = ELOOP;
    return false;
}

/* mkstemp would ignore the umask, which a thread cannot read without changing it. */
static int create_beside(palut_draft *draft, mode_t mode) {
    char *path = memcpy(draft->temporary, draft->target, strlen(draft->target) + 1);
    for (unsigned attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".palut-%x-%x-%u.tmp", (unsigned)getpid(),
                 (unsigned)(uintptr_t)draft, attempt);
        if (!replace_name(path, name))
            return -1;
        const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
    return -1;
}

/* These lead to a file that the shell has opened, perhaps to append to, and will go on using. */
static bool names_descriptor(const char *path) {
    return strncmp(path, "/dev/std", 8) == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           strncmp(path, "/proc/self/fd/", 14) == 0;
}

bool palut_file_is_stream(const char *path) {
    struct stat info;
    return strcmp(path, "-") == 0 || names_descriptor(path) ||
           (stat(path, &info) == 0 && !S_ISREG(info.st_mode) && !S_ISDIR(info.st_mode));
}

static palut_status write_draft(palut_context *context, const char *path, palut_bytes bytes,
                                palut_draft *draft) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists)
        errno = S_ISDIR(old.st_mode) ? EISDIR : EINVAL;
    if (exists ? !S_ISREG(old.st_mode) : errno != ENOENT)
        return fail_system(context, "write");
    const int file = replace_name(draft->target, path) && follow_links(draft->target)
                         ? create_beside(draft, exists ? 0600 : 0666)
                         : -1;
    if (file < 0) {
        draft->temporary[0] = '\0';
        return fail_system(context, "write");
    }
    draft->device = exists ? old.st_dev : 0;
    if (!exists || inherit_access(file, draft->target, &old))
        return write_and_close(context, file, bytes);
    const palut_status status = fail_system(context, "keep its ACL");
    close(file);
    return status;
}

palut_status palut_draft_new(palut_context *context, const char *path, palut_bytes bytes,
                             palut_draft **draft) {
    palut_draft *made = calloc(1, sizeof *made);
    const palut_status status =
        made ? write_draft(context, path, bytes, made) : fail_memory(context);
    if (status == PALUT_OK)
        *draft = made;
    else
        palut_draft_free(made);
    return status;
}

/* `whole` asks for the draft's whole file system, and tells whether that was had. */
static palut_status sync_draft(palut_context *context, const palut_draft *draft, bool *whole) {
    const int file = open(draft->temporary, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_system(context, "sync");
    *whole = *whole && sync_file_system(file);
    /* EINVAL is from a file system that has no way to sync. */
    const palut_status status =
        *whole || fsync(file) == 0 || errno == EINVAL ? PALUT_OK : fail_system(context, "sync");
    close(file);
    return status;
}

palut_status palut_drafts_sync(palut_context *context, palut_draft *const *drafts, size_t count) {
    dev_t synced = 0;
    for (size_t i = 0; i < count; i++) {
        if (synced && drafts[i]->device == synced)
            continue;
        bool whole = count > FEW_FILES && drafts[i]->device;
        TRY(sync_draft(context, drafts[i], &whole));
        synced = whole ? drafts[i]->device : synced;
    }
    return PALUT_OK;
}

palut_status palut_draft_commit(palut_context *context, palut_draft *draft) {
    if (rename(draft->temporary, draft->target) != 0)
        return fail_system(context, "write");
    draft->temporary[0] = '\0';
    return PALUT_OK;
}

void palut_draft_free(palut_draft *draft) {
    if (draft && draft->temporary[0])
        unlink(draft->temporary);
    free(draft);
}

palut_status palut_file_write(palut_context *context, const char *path, palut_bytes bytes) {
    if (strcmp(path, "-") == 0)
        return write_all(context, STDOUT_FILENO, bytes);
    if (palut_file_is_stream(path)) {
        const int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
        return file < 0 ? fail_system(context, "write") : write_and_close(context, file, bytes);
    }
    palut_draft *draft;
    TRY(palut_draft_new(context, path, bytes, &draft));
    const palut_status status = palut_draft_commit(context, draft);
    palut_draft_free(draft);
    return status;
}
