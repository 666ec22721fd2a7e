// Writes a draft beside an output file, and renames it into place.
#include "output_file.h"

#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_SIZE = 4096 };

// The static functions return 0, or an errno.

static int write_and_close(int file, const char *bytes, size_t size)
{
    int error = 0;
    while (size > 0 && !error) {
        ssize_t written = write(file, bytes, size);
        if (written < 0) {
            error = errno == EINTR ? 0 : errno;
            continue;
        }
        bytes += written;
        size -= (size_t)written;
    }
    return close(file) == 0 || error ? error : errno;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static int replace(const char *path, mode_t mode, const void *bytes, size_t size, bool is_trial)
{
    char draft[PATH_SIZE];
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash + 1 - path) : 0;
    if (snprintf(draft, sizeof draft, "%.*s.rayprobe-XXXXXX", folder_length, path) >= PATH_SIZE)
        return ENAMETOOLONG;
    int file = mkstemp(draft);
    if (file < 0) return errno;
    (void)fchmod(file, mode); // Some file systems have no permissions to set.
    int error = write_and_close(file, bytes, size);
    if (!error && !is_trial && rename(draft, path) != 0) error = errno;
    if (error || is_trial) unlink(draft);
    return error;
}

static int deliver(const char *path, const void *bytes, size_t size, bool is_trial)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT && *path ? replace(path, new_file_mode(), bytes, size, is_trial)
                                        : errno;
    if (S_ISDIR(old.st_mode)) return EISDIR;
    if (access(path, W_OK) != 0) return errno;
    if (!S_ISREG(old.st_mode)) {
        if (is_trial) return 0;
        int file = open(path, O_WRONLY);
        return file < 0 ? errno : write_and_close(file, bytes, size);
    }
    char *real = realpath(path, NULL);
    int error = real ? replace(real, old.st_mode & 0777, bytes, size, is_trial) : errno;
    free(real);
    return error;
}

static bool succeeded(const char *path, int error)
{
    if (error) report_error("%s: cannot write: %s", path, strerror(error));
    return !error;
}

bool check_output_file(const char *path)
{
    return succeeded(path, deliver(path, "", 0, true));
}

bool write_output_file(const char *path, const void *bytes, size_t size)
{
    return succeeded(path, deliver(path, bytes, size, false));
}
