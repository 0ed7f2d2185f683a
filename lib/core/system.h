/* What replacing a file needs that POSIX leaves to each system. Failures are left in errno. */
#ifndef PALUT_CORE_SYSTEM_H
#define PALUT_CORE_SYSTEM_H

#include <stdbool.h>
#include <sys/stat.h>

/* Gives an open file the owner, mode, ACL and extended attributes of the one at `path`, as far as
 * this user may. False if the ACL could not be kept, so that access might widen. */
bool inherit_access(int file, const char *path, const struct stat *old);

/* Waits until all that was written to the open file's file system is on the disk. False too where
 * the system has no such call. */
bool sync_file_system(int file);

#endif
