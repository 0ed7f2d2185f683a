/* Whole-file reading, and writing that never leaves half a file. */
#include "core/buffer.h"
#include "core/limits.h"
#include "core/system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { READ_STEP = 65536, MAX_NAME_ATTEMPTS = 1000 };
/* Up to so many files are synced one by one, which does not wait for other programs' writes. */
enum { FEW_FILES = 8 };

struct palut_draft {
    target_file target;
    char temporary[PATH_BYTES]; /* empty once there is no such file */
};

static palut_status fail_system(palut_context *context, const char *action) {
    char cause[128];
    describe_failure(cause, sizeof cause);
    return fail(context, PALUT_ERROR_IO, "cannot %s: %s", action, cause);
}

static palut_status read_all(palut_context *context, file_handle file, buffer *out) {
    const uint64_t known = size_if_known(file);
    TRY(check_limit(context, known, MAX_FILE_BYTES, "bytes in one file"));
    /* One spare byte lets the read that finds the end go ahead without growing the buffer. */
    for (size_t wanted = known ? (size_t)known + 1 : READ_STEP;; wanted = 1) {
        uint8_t *room = buffer_reserve(out, wanted);
        if (!room)
            return fail_memory(context);
        const ptrdiff_t got = read_some(file, room, out->capacity - out->size);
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
    const file_handle file = standard ? standard_input() : open_to_read(path);
    if (file == NO_FILE)
        return fail_system(context, "read");
    buffer out = {0};
    const palut_status status = read_all(context, file, &out);
    if (!standard)
        close_file(file);
    return buffer_finish(context, &out, status, bytes);
}

static palut_status write_all(palut_context *context, file_handle file, palut_bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        const ptrdiff_t put = write_some(file, bytes.data + done, bytes.size - done);
        if (put < 0 && errno != EINTR)
            return fail_system(context, "write");
        done += put < 0 ? 0 : (size_t)put;
    }
    return PALUT_OK;
}

/* Some file systems report a full disk only at the close. */
static palut_status write_and_close(palut_context *context, file_handle file, palut_bytes bytes) {
    const palut_status status = write_all(context, file, bytes);
    return !close_file(file) && status == PALUT_OK ? fail_system(context, "write") : status;
}

static file_handle create_beside(palut_draft *draft) {
    const char *target = draft->target.path;
    for (unsigned attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        errno = ENAMETOOLONG;
        if (snprintf(draft->temporary, PATH_BYTES, "%.*s.palut-%" PRIx32 "-%x-%u.tmp",
                     (int)directory_length(target), target, process_id(),
                     (unsigned)(uintptr_t)draft, attempt) >= PATH_BYTES)
            return NO_FILE;
        const file_handle file = create_for(draft->temporary, &draft->target);
        if (file != NO_FILE || errno != EEXIST)
            return file;
    }
    return NO_FILE;
}

bool palut_file_is_stream(const char *path) {
    return strcmp(path, "-") == 0 || names_stream(path);
}

static palut_status write_draft(palut_context *context, const char *path, palut_bytes bytes,
                                palut_draft *draft) {
    const file_handle file = find_target(path, &draft->target) ? create_beside(draft) : NO_FILE;
    if (file == NO_FILE) {
        draft->temporary[0] = '\0';
        return fail_system(context, "write");
    }
    if (!draft->target.exists || inherit_access(file, &draft->target))
        return write_and_close(context, file, bytes);
    const palut_status status = fail_system(context, "keep its ACL");
    close_file(file);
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

palut_status palut_drafts_sync(palut_context *context, palut_draft *const *drafts, size_t count) {
    uint64_t synced = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t device = drafts[i]->target.device;
        if (synced && device == synced)
            continue;
        bool whole = count > FEW_FILES && device;
        if (!sync_file(drafts[i]->temporary, &whole))
            return fail_system(context, "sync");
        synced = whole ? device : synced;
    }
    return PALUT_OK;
}

palut_status palut_draft_commit(palut_context *context, palut_draft *draft) {
    if (!rename_over(draft->temporary, &draft->target))
        return fail_system(context, "write");
    draft->temporary[0] = '\0';
    return PALUT_OK;
}

void palut_draft_free(palut_draft *draft) {
    if (draft && draft->temporary[0])
        discard_file(draft->temporary);
    free(draft);
}

palut_status palut_file_write(palut_context *context, const char *path, palut_bytes bytes) {
    if (strcmp(path, "-") == 0)
        return write_all(context, standard_output(), bytes);
    if (names_stream(path)) {
        const file_handle file = open_stream(path);
        return file == NO_FILE ? fail_system(context, "write")
                               : write_and_close(context, file, bytes);
    }
    palut_draft *draft;
    TRY(palut_draft_new(context, path, bytes, &draft));
    const palut_status status = palut_draft_commit(context, draft);
    palut_draft_free(draft);
    return status;
}
