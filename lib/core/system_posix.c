#define _GNU_SOURCE      /* NOLINT(bugprone-reserved-identifier): for syncfs */
#define _DARWIN_C_SOURCE /* NOLINT(bugprone-reserved-identifier): for copyfile.h */
#include "core/system.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#if defined(__linux__)
#include <linux/limits.h>
#include <sys/xattr.h>

static const char acl_name[] = "system.posix_acl_access";

static bool copy_attribute(int file, const char *path, const char *name) {
    char value[XATTR_SIZE_MAX];
    const ssize_t size = getxattr(path, name, value, sizeof value);
    return size >= 0 && fsetxattr(file, name, value, (size_t)size, 0) == 0;
}

/* The ACL comes last, since it may take away the right to set the others. The new file may have
 * got one from its directory that the old one lacks. */
static bool copy_attributes(int file, const char *path) {
    char names[XATTR_LIST_MAX];
    const ssize_t size = listxattr(path, names, sizeof names);
    bool has_acl = false;
    for (const char *name = names; name - names < size; name += strlen(name) + 1) {
        const bool signs_content = !strcmp(name, "security.ima") || !strcmp(name, "security.evm");
        if (strcmp(name, acl_name) == 0)
            has_acl = true;
        else if (!signs_content)
            copy_attribute(file, path, name);
    }
    if (!has_acl)
        fremovexattr(file, acl_name);
    return !has_acl || copy_attribute(file, path, acl_name);
}

bool sync_file_system(int file) {
    return syncfs(file) == 0;
}
#else
#ifdef __APPLE__
#include <copyfile.h>
#endif

static bool copy_attributes(int file, const char *path) {
#ifdef __APPLE__
    const int old = open(path, O_RDONLY | O_CLOEXEC);
    if (old >= 0) {
        fcopyfile(old, file, NULL, COPYFILE_ACL | COPYFILE_XATTR);
        close(old);
    }
#endif
    (void)file;
    (void)path;
    return true;
}

bool sync_file_system(int file) {
    (void)file;
    errno = ENOSYS;
    return false;
}
#endif

bool inherit_access(int file, const char *path, const struct stat *old) {
    /* Only root may give a file away, and some file systems have no modes: neither is a fault. */
    const bool same_group = fchown(file, (uid_t)-1, old->st_gid) == 0;
    if (!copy_attributes(file, path))
        return false;
    const bool same_owner = fchown(file, old->st_uid, (gid_t)-1) == 0;
    mode_t mode = old->st_mode & (same_owner && same_group ? 07777 : 0777);
    if (!same_group) /* its new group gets no more than everyone had */
        mode &= (mode_t)~S_IRWXG | (mode & S_IRWXO) << 3;
    fchmod(file, mode);
    return true;
}
