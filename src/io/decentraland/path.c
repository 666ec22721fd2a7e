// Matches a path against a scene's folders, one name at a time.
#include "io/decentraland/path.h"

#include "core/base/letter_case.h"

#include <string.h>
#include <sys/stat.h>

#ifndef _WIN32
#include <dirent.h>
#endif

// Links can make folders without end, each under several spellings, so a search has a budget.
enum { NAME_SIZE = 256, MOST_STEPS = 256 };

typedef struct search {
    const rpb_reader *reader;
    const char *name; // As it was asked for.
    char *path;
    int steps;
} search;

static rpb_status fail_outside(const search *self)
{
    return rpb_fail(self->reader, RPB_ERROR_FILE,
                    "\"%.300s\" is outside the scene's folder, which is not allowed", self->name);
}

// Rewrites a relative path in lower case, without "." or "..", with a slash after each name and
// then a zero byte. Returns false if it climbs out of where it starts.
static bool simplify(const char *path, char simple[RPB_PATH_SIZE + 1])
{
    size_t size = 0;
    while (*path) {
        size_t length = strcspn(path, "/");
        if (length == 2 && path[0] == '.' && path[1] == '.') {
            if (size == 0) return false;
            for (size--; size > 0 && simple[size - 1] != '/';)
                size--;
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            memcpy(simple + size, path, length);
            size += length;
            simple[size++] = '/';
        }
        path += length + (path[length] != '\0');
    }
    simple[size] = '\0';
    rpb_lower_text(simple, size);
    return true;
}

// Steps `spelling`, which starts empty, down through the entries of `folder` that are `word` in
// some case. Returns false after the last.
static bool next_spelling(const char *folder, const char *word, size_t length,
                          char spelling[NAME_SIZE])
{
    char best[NAME_SIZE] = "";
#ifdef _WIN32
    // The file system ignores case already.
    (void)folder;
    if (!spelling[0]) memcpy(best, word, length);
#else
    DIR *listing = opendir(folder);
    if (!listing) return false;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (strlen(name) != length || strcmp(name, best) <= 0) continue;
        if (spelling[0] && strcmp(name, spelling) >= 0) continue;
        char lower[NAME_SIZE];
        memcpy(lower, name, length + 1);
        rpb_lower_text(lower, length);
        if (memcmp(lower, word, length) == 0) memcpy(best, name, length + 1);
    }
    closedir(listing);
#endif
    memcpy(spelling, best, NAME_SIZE);
    return best[0] != '\0';
}

// Adds the names of `rest` to the folder that the path holds up to `end`. Folders that differ only
// in case are one folder to the content server, so each is tried.
static rpb_status descend(search *self, size_t end, const char *rest)
{
    size_t length = strcspn(rest, "/");
    char spelling[NAME_SIZE] = "";
    while (length < NAME_SIZE && self->steps++ < MOST_STEPS) {
        self->path[end] = '\0';
        if (!next_spelling(self->path, rest, length, spelling)) break;
        memcpy(self->path + end, spelling, length + 1);

        struct stat about;
        if (stat(self->path, &about) != 0) continue;
        bool outside = false;
        RPB_TRY(rpb_path_links_out(self->reader, self->reader->root, self->path, &outside));
        if (outside) return fail_outside(self);
        if (!rest[length + 1]) return RPB_OK;

        self->path[end + length] = '/';
        rpb_status status = descend(self, end + length + 1, rest + length + 1);
        if (status != RPB_ERROR_NOT_FOUND) return status;
    }
    return RPB_ERROR_NOT_FOUND;
}

rpb_status rpb_dcl_path_find(const rpb_reader *reader, const char *name, char *path)
{
    search self = {.reader = reader, .name = name, .path = path};
    if (rpb_path_is_absolute(name)) return fail_outside(&self);
    RPB_TRY(rpb_path_join(reader, name, path));

    // What matches is no longer than what was joined, so it fits in its place.
    size_t start = strlen(reader->root);
    char simple[RPB_PATH_SIZE + 1];
    if (!simplify(path + start, simple)) return fail_outside(&self);
    rpb_status status = simple[0] ? descend(&self, start, simple) : RPB_ERROR_NOT_FOUND;
    if (status == RPB_ERROR_NOT_FOUND)
        return rpb_fail(reader, status, "the scene has no file \"%.300s\"", name);
    return status == RPB_OK ? rpb_path_check_ordinary(reader, path) : status;
}
