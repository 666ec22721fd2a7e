// Writes a draft beside each output file, and renames it into place.
#include "output/file.h"

#include "output/report.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_SIZE = 4096, MOST_LINKS = 40 };

typedef struct destination {
    bool is_stream;        // A pipe or a device, which needs none of the rest.
    mode_t mode;           // The permissions to give.
    char path[PATH_SIZE];  // With no symbolic link at its end.
    char draft[PATH_SIZE]; // Empty while there is none.
} destination;

// The static functions that return an int return 0, or an errno.

static int write_all(int file, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) return errno;
        bytes += written;
        size -= (size_t)written;
    }
    return 0;
}

static int close_after(int file, int error)
{
    return close(file) == 0 || error ? error : errno;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

// Changes `path` to that of `name` as seen from its folder.
static int step_to(char path[PATH_SIZE], const char *name)
{
    const char *slash = *name == '/' ? NULL : strrchr(path, '/');
    size_t kept = slash ? (size_t)(slash + 1 - path) : 0, size = strlen(name) + 1;
    if (kept + size > PATH_SIZE) return ENAMETOOLONG;
    memcpy(path + kept, name, size);
    return 0;
}

// Unlike realpath(), this follows a link to a file that is yet to be made.
static int follow_links(char path[PATH_SIZE])
{
    for (int i = 0; i < MOST_LINKS; i++) {
        char target[PATH_SIZE];
        ssize_t length = readlink(path, target, sizeof target - 1);
        if (length < 0) return errno == EINVAL || errno == ENOENT ? 0 : errno;
        target[length] = '\0';
        int error = step_to(path, target);
        if (error) return error;
    }
    return ELOOP;
}

static int locate(const char *path, destination *place)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || !*path)) return errno;
    if (exists && S_ISDIR(old.st_mode)) return EISDIR;
    if (exists && access(path, W_OK) != 0) return errno;

    // A file that has lost its name, as /dev/stdout may lead to, cannot be renamed over.
    place->is_stream = exists && (!S_ISREG(old.st_mode) || old.st_nlink == 0);
    if (place->is_stream) return 0;
    place->mode = exists ? old.st_mode & 0777 : new_file_mode();
    int error = step_to(place->path, path);
    return error ? error : follow_links(place->path);
}

static int write_stream(const output_file *output)
{
    int file = open(output->path, O_WRONLY);
    return file < 0 ? errno : close_after(file, write_all(file, output->bytes, output->size));
}

static int write_draft(const output_file *output, destination *place)
{
    char draft[PATH_SIZE];
    memcpy(draft, place->path, PATH_SIZE);
    int error = step_to(draft, ".rayprobe-XXXXXX");
    if (error) return error;
    int file = mkstemp(draft);
    if (file < 0) return errno;
    memcpy(place->draft, draft, PATH_SIZE);
    (void)fchmod(file, place->mode); // Some file systems have no permissions to set.
    error = write_all(file, output->bytes, output->size);

    // Some file systems find the disk full only now; others have nothing to synchronise.
    if (!error && output->size > 0 && fsync(file) != 0 && errno != EINVAL && errno != ENOTSUP)
        error = errno;
    return close_after(file, error);
}

static int put_in_place(destination *place)
{
    if (rename(place->draft, place->path) != 0) return errno;
    place->draft[0] = '\0';
    return 0;
}

// Signals wait while there are drafts, so that an interrupt leaves none. `*at` gets the index of
// the file that failed.
static int replace(const output_file *files, destination *places, size_t count, bool is_trial,
                   size_t *at)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int error = 0;
    for (size_t i = 0; i < count && !error; i++)
        if (!places[i].is_stream) error = write_draft(&files[i], &places[ *at = i]);
    for (size_t i = 0; i < count && !error && !is_trial; i++)
        if (!places[i].is_stream) error = put_in_place(&places[ *at = i]);
    for (size_t i = 0; i < count; i++)
        if (places[i].draft[0]) unlink(places[i].draft);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

static bool deliver(const output_file *files, size_t count, bool is_trial)
{
    assert(count <= MOST_OUTPUT_FILES);
    destination places[MOST_OUTPUT_FILES] = {0};
    int error = 0;
    size_t at = 0;
    for (size_t i = 0; i < count && !error; i++)
        error = locate(files[i].path, &places[at = i]);
    for (size_t i = 0; i < count && !error && !is_trial; i++)
        if (places[i].is_stream) error = write_stream(&files[at = i]);
    if (!error) error = replace(files, places, count, is_trial, &at);
    if (error) report_error("%s: cannot write: %s", files[at].path, strerror(error));
    return !error;
}

bool check_output_file(const char *path)
{
    return deliver(&(output_file){path, "", 0}, 1, true);
}

// Finds a file or, if it is yet to be made, its folder; and then gives its name in that.
static bool identify(const char *path, struct stat *about, char name[PATH_SIZE])
{
    destination place = {0};
    if (stat(path, about) == 0) return true;
    if (locate(path, &place) != 0) return false;
    const char *slash = strrchr(place.path, '/');
    snprintf(name, PATH_SIZE, "%s", slash ? slash + 1 : place.path);
    return step_to(place.path, ".") == 0 && stat(place.path, about) == 0;
}

bool are_one_file(const char *first, const char *second)
{
    struct stat a, b;
    char names[2][PATH_SIZE] = {"", ""};
    return identify(first, &a, names[0]) && identify(second, &b, names[1]) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino && strcmp(names[0], names[1]) == 0;
}

bool write_output_files(const output_file *files, size_t count)
{
    return deliver(files, count, false);
}
