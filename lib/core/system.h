/* All that the library asks of the operating system beyond C11 and POSIX threads. A port supplies
 * these functions and nothing else. Names are UTF-8, and failures are left in errno. */
#ifndef PALUT_CORE_SYSTEM_H
#define PALUT_CORE_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* ---- The process ---- */

uint32_t process_id(void);
/* Puts errno into words. */
void describe_failure(char *text, size_t size);
/* Asks for huge pages. Faulting in small ones takes a fifth of the time for a large image. */
void expect_full_use(void *memory, size_t bytes);

/* ---- Open files ---- */

typedef intptr_t file_handle;
enum { NO_FILE = -1 };

file_handle standard_input(void);
file_handle standard_output(void);
file_handle open_to_read(const char *path);
FILE *open_to_read_buffered(const char *path);
/* A device, a pipe, or a file that the shell has opened: it is written as it is, not replaced. */
bool names_stream(const char *path);
file_handle open_stream(const char *path);

/* 0 for all but a regular file. */
uint64_t size_if_known(file_handle file);
/* Each returns the count of bytes, or -1. A read gives 0 at the end. */
ptrdiff_t read_some(file_handle file, uint8_t *data, size_t most);
ptrdiff_t write_some(file_handle file, const uint8_t *data, size_t most);
bool close_file(file_handle file);

/* ---- Replacing a file ---- */

enum { PATH_BYTES = 4096 };

typedef struct target_file {
    char path[PATH_BYTES]; /* at the end of any symbolic links */
    bool exists;
    uint64_t device;             /* 0 if its file system cannot be synced as a whole */
    uint32_t owner, group, mode; /* in the system's own terms */
} target_file;

/* Fails unless `path` leads to a regular file or to nothing. */
bool find_target(const char *path, target_file *target);
/* The length of all that stands before the last component. */
size_t directory_length(const char *path);
/* A new file that nobody may open who could not open the target. EEXIST if the name is taken. */
file_handle create_for(const char *path, const target_file *target);
/* Gives that file the owner, mode, ACL and attributes of a target that exists, as far as this user
 * may. False if the ACL could not be kept, so that access might widen. */
bool inherit_access(file_handle file, const target_file *target);
/* Waits until the file is on the disk. `whole` asks for its whole file system, and tells whether
 * that was had. */
bool sync_file(const char *path, bool *whole);
/* In one step: the target is never missing or partly written. */
bool rename_over(const char *path, const target_file *target);
void discard_file(const char *path);

#endif
