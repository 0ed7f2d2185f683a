#include "core/system.h"

#include <win32.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A pipe or a network drive can refuse a larger transfer outright. */
enum { MOST_AT_ONCE = 16 << 20 };
enum {
    KEPT_ATTRIBUTES = FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM |
                      FILE_ATTRIBUTE_NOT_CONTENT_INDEXED | FILE_ATTRIBUTE_ENCRYPTED
};

static HANDLE native(file_handle file) {
    return (HANDLE)file; /* NOLINT(performance-no-int-to-ptr): a handle is no address */
}

/* ---- The process ---- */

uint32_t process_id(void) {
    return GetCurrentProcessId();
}

void describe_failure(char *text, size_t size) {
    snprintf(text, size, "%s",
             errno == EBUSY    ? "Another program has it open"
             : errno == EILSEQ ? "No file can have such a name on Windows"
                               : strerror(errno));
}

/* Large pages take a privilege that users do not have. */
void expect_full_use(void *memory, size_t bytes) {
    (void)memory;
    (void)bytes;
}

/* ---- Open files ---- */

static file_handle standard_handle(DWORD which) {
    errno = EBADF;
    return (file_handle)GetStdHandle(which);
}

file_handle standard_input(void) {
    return standard_handle(STD_INPUT_HANDLE);
}

file_handle standard_output(void) {
    return standard_handle(STD_OUTPUT_HANDLE);
}

static file_handle open_existing(const char *path, DWORD access) {
    wide_path wide;
    if (!win32_path(path, &wide))
        return NO_FILE;
    HANDLE file = CreateFileW(wide.text, access, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        win32_failed();
        const DWORD attributes = GetFileAttributesW(wide.text);
        if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY)
            errno = EISDIR;
        if (errno == EILSEQ) /* as with a wildcard that has matched nothing */
            errno = ENOENT;
    }
    return (file_handle)file;
}

file_handle open_to_read(const char *path) {
    return open_existing(path, GENERIC_READ);
}

FILE *open_to_read_buffered(const char *path) {
    wide_path wide;
    return win32_path(path, &wide) ? _wfopen(wide.text, L"rb") : NULL;
}

bool names_stream(const char *path) {
    wide_path wide;
    return win32_path(path, &wide) && win32_is_device(&wide);
}

file_handle open_stream(const char *path) {
    return open_existing(path, GENERIC_WRITE);
}

uint64_t size_if_known(file_handle file) {
    LARGE_INTEGER size;
    return GetFileType(native(file)) == FILE_TYPE_DISK && GetFileSizeEx(native(file), &size)
               ? (uint64_t)size.QuadPart
               : 0;
}

ptrdiff_t read_some(file_handle file, uint8_t *data, size_t most) {
    DWORD count;
    if (ReadFile(native(file), data, (DWORD)min(most, MOST_AT_ONCE), &count, NULL))
        return count;
    win32_failed();
    return errno == EPIPE ? 0 : -1; /* that is how a pipe ends */
}

ptrdiff_t write_some(file_handle file, const uint8_t *data, size_t most) {
    DWORD count;
    if (WriteFile(native(file), data, (DWORD)min(most, MOST_AT_ONCE), &count, NULL))
        return count;
    win32_failed();
    return -1;
}

bool close_file(file_handle file) {
    return CloseHandle(native(file)) || win32_failed();
}

/* ---- Replacing a file ---- */

size_t directory_length(const char *path) {
    const char *slash = strrchr(path, '/'); /* find_target leaves no backslash */
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* `mode` holds the file's attributes. */
bool find_target(const char *path, target_file *target) {
    wide_path wide;
    if (!win32_path(path, &wide))
        return false;
    /* Past the drive, a colon would name a hidden stream of some other file. */
    const wchar_t *name = wcsrchr(wide.text, L'\\');
    errno = EILSEQ;
    if (win32_is_device(&wide) || wcschr(name, L':'))
        return false;
    const bool exists = win32_resolve(&wide);
    if (!exists && errno != ENOENT)
        return false;
    *target = (target_file){.exists = exists, .mode = exists ? GetFileAttributesW(wide.text) : 0};
    errno = EISDIR;
    return !(target->mode & FILE_ATTRIBUTE_DIRECTORY) &&
           win32_plain_path(wide.text, target->path, sizeof target->path);
}

/* The caller frees it. It is NULL on a file system that has no ACLs. */
static bool read_acl(const char *path, PSECURITY_DESCRIPTOR *acl) {
    wide_path wide;
    if (!win32_path(path, &wide))
        return false;
    DWORD size = 0;
    GetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    if (GetLastError() != ERROR_INSUFFICIENT_BUFFER)
        return GetLastError() != ERROR_ACCESS_DENIED || win32_failed();
    errno = ENOMEM;
    *acl = malloc(size);
    return *acl && (GetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, *acl, size, &size) ||
                    win32_failed());
}

file_handle create_for(const char *path, const target_file *target) {
    wide_path wide;
    SECURITY_ATTRIBUTES security = {sizeof security};
    HANDLE file = INVALID_HANDLE_VALUE;
    if (win32_path(path, &wide) &&
        (!target->exists || read_acl(target->path, &security.lpSecurityDescriptor))) {
        /* It becomes read-only last, since such a file can be neither synced nor deleted. */
        const DWORD attributes = target->mode & KEPT_ATTRIBUTES & ~(DWORD)FILE_ATTRIBUTE_READONLY;
        file = CreateFileW(wide.text, GENERIC_WRITE, SHARE_ALL, &security, CREATE_NEW,
                           attributes | FILE_ATTRIBUTE_ARCHIVE, NULL);
        if (file == INVALID_HANDLE_VALUE)
            win32_failed();
    }
    free(security.lpSecurityDescriptor);
    return (file_handle)file;
}

/* The file was made with them, which takes fewer rights than changing them would. */
bool inherit_access(file_handle file, const target_file *target) {
    (void)file;
    (void)target;
    return true;
}

bool sync_file(const char *path, bool *whole) {
    *whole = false;
    const file_handle file = open_existing(path, GENERIC_WRITE);
    if (file == NO_FILE)
        return false;
    const bool ok = FlushFileBuffers(native(file)) || GetLastError() == ERROR_INVALID_FUNCTION ||
                    win32_failed();
    CloseHandle(native(file));
    return ok;
}

/* A refusal to replace an open file says only "access denied". */
static bool is_open_elsewhere(const wide_path *wide) {
    HANDLE file = CreateFileW(wide->text, DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

/* Virus scanners and indexers open each new file for a moment, so a refusal may soon pass. */
static bool move_patiently(const wide_path *from, const wide_path *to) {
    enum { LONGEST_PAUSE_MILLISECONDS = 512 };
    for (DWORD pause = 1; !MoveFileExW(from->text, to->text, MOVEFILE_REPLACE_EXISTING);
         pause *= 2) {
        win32_failed();
        if (errno == EACCES && is_open_elsewhere(to))
            errno = EBUSY;
        if ((errno != EACCES && errno != EBUSY) || pause > LONGEST_PAUSE_MILLISECONDS)
            return false;
        Sleep(pause);
    }
    return true;
}

bool rename_over(const char *path, const target_file *target) {
    wide_path from;
    wide_path to;
    if (!win32_path(path, &from) || !win32_path(target->path, &to))
        return false;
    const bool read_only = target->mode & FILE_ATTRIBUTE_READONLY;
    if (read_only)
        SetFileAttributesW(to.text, target->mode & ~(DWORD)FILE_ATTRIBUTE_READONLY);
    const bool moved = move_patiently(&from, &to);
    if (read_only)
        SetFileAttributesW(to.text, target->mode | (moved ? FILE_ATTRIBUTE_ARCHIVE : 0));
    return moved;
}

void discard_file(const char *path) {
    wide_path wide;
    if (win32_path(path, &wide))
        DeleteFileW(wide.text);
}
