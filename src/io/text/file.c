// Reads whole files, and keeps the files that they name inside their folder.
#include "io/text/file.h"

#include "core/base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <io.h>
#define R_OK 4
#else
#include <unistd.h>
#endif

#ifndef S_ISREG
#define S_ISREG(mode) (((mode)&S_IFMT) == S_IFREG)
#endif

rpb_status rpb_bytes_allocate(const rpb_reader *reader, size_t size, rpb_bytes *bytes)
{
    char *block = rpb_allocate(&reader->allocator, size, 1);
    if (!block) return rpb_fail_memory(reader);
    *bytes = (rpb_bytes){block, size, block, size};
    return RPB_OK;
}

void rpb_bytes_release(const rpb_reader *reader, rpb_bytes *bytes)
{
    rpb_release(&reader->allocator, bytes->block, bytes->capacity, 1);
    *bytes = (rpb_bytes){0};
}

// Messages open with the reader's own path, so only another file needs naming.
static const char *file_called(const rpb_reader *reader, const char *path)
{
    return strcmp(path, reader->path) == 0 ? "the file" : path;
}

// Reports errno.
static rpb_status fail_file_called(const rpb_reader *reader, const char *called)
{
    int code = errno;
    char cause[128] = "unknown error";
#ifdef _WIN32
    (void)strerror_s(cause, sizeof cause, code);
#else
    (void)strerror_r(code, cause, sizeof cause);
#endif
    return rpb_fail(reader, code == ENOMEM ? RPB_ERROR_OUT_OF_MEMORY : RPB_ERROR_FILE,
                    "cannot read %.300s: %s", called, cause);
}

static rpb_status fail_file(const rpb_reader *reader, const char *path)
{
    return fail_file_called(reader, file_called(reader, path));
}

// Stops at the size, since some of the system's files claim to be empty and then never end.
static rpb_status read_sized(rpb_reader *reader, const char *path, FILE *stream, uint64_t size,
                             rpb_bytes *bytes)
{
    RPB_TRY(rpb_reader_count_bytes(reader, size));
    RPB_TRY(rpb_bytes_allocate(reader, (size_t)size, bytes));
    bytes->size = fread(bytes->block, 1, bytes->size, stream);
    return ferror(stream) ? fail_file(reader, path) : RPB_OK;
}

static rpb_status read_to_end(rpb_reader *reader, const char *path, FILE *stream, rpb_bytes *bytes)
{
    enum { STEP = 65536 };
    while (!feof(stream)) {
        char *block =
            rpb_grow(&reader->allocator, bytes->block, &bytes->capacity, bytes->size + STEP, 1);
        if (!block) return rpb_fail_memory(reader);
        bytes->data = bytes->block = block;
        size_t size = fread(block + bytes->size, 1, STEP, stream);
        if (ferror(stream)) return fail_file(reader, path);
        RPB_TRY(rpb_reader_count_bytes(reader, size));
        bytes->size += size;
    }
    return RPB_OK;
}

rpb_status rpb_file_read(rpb_reader *reader, const char *path, rpb_bytes *bytes)
{
    *bytes = (rpb_bytes){0};
    struct stat about;
    if (stat(path, &about) != 0) return fail_file(reader, path);
    if (reader->options.note_file) reader->options.note_file(reader->options.context, path);
    if ((about.st_mode & S_IFMT) == S_IFCHR)
        return rpb_fail(reader, RPB_ERROR_FILE, "%.300s is a device, not a file or a pipe",
                        file_called(reader, path));
    FILE *stream = fopen(path, "rb");
    if (!stream) return fail_file(reader, path);
    rpb_status status = S_ISREG(about.st_mode)
                            ? read_sized(reader, path, stream, (uint64_t)about.st_size, bytes)
                            : read_to_end(reader, path, stream, bytes);
    (void)fclose(stream);
    if (status == RPB_OK) status = rpb_file_check_fetched(reader, path, *bytes);
    if (status != RPB_OK) rpb_bytes_release(reader, bytes);
    return status;
}

rpb_status rpb_file_check_fetched(const rpb_reader *reader, const char *path, rpb_bytes bytes)
{
    static const char mark[] = "version https://git-lfs";
    if (bytes.size < sizeof mark || memcmp(bytes.data, mark, sizeof mark - 1) != 0) return RPB_OK;
    return rpb_fail_format(reader, "%.300s is a Git LFS pointer; fetch it with \"git lfs pull\"",
                           file_called(reader, path));
}

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

bool rpb_path_is_absolute(const char *name)
{
    return is_slash(name[0]) || (name[0] && name[1] == ':');
}

// As this system spells its own paths, where a backslash may be part of a name.
static bool is_separator(char c)
{
#ifdef _WIN32
    return is_slash(c) || c == ':';
#else
    return c == '/';
#endif
}

// With its last slash; 0 for a file in the current folder.
static size_t folder_length(const char *path)
{
    size_t length = 0;
    for (size_t i = 0; path[i]; i++)
        if (is_separator(path[i])) length = i + 1;
    return length;
}

rpb_status rpb_path_join(const rpb_reader *reader, const char *name, char path[RPB_PATH_SIZE])
{
    size_t folder = rpb_path_is_absolute(name) ? 0 : folder_length(reader->path);
    size_t length = strlen(name);
    if (folder + length >= RPB_PATH_SIZE)
        return rpb_fail(reader, RPB_ERROR_LIMIT, "the path of \"%.100s\" is too long", name);
    memcpy(path, reader->path, folder);
    memcpy(path + folder, name, length + 1);
    for (char *c = path + folder; *c; c++)
        if (*c == '\\') *c = '/';
    return RPB_OK;
}

// Goes by the spelling alone, so that a refusal tells nothing of which files exist.
static bool climbs_out(const char *name)
{
    if (rpb_path_is_absolute(name)) return true;
    for (int depth = 0; *name;) {
        size_t length = strcspn(name, "/\\");
        if (length == 2 && name[0] == '.' && name[1] == '.')
            depth--;
        else if (length > 1 || (length == 1 && name[0] != '.'))
            depth++;
        if (depth < 0) return true;
        name += length + (name[length] != '\0');
    }
    return false;
}

// The path that links lead to, from malloc; or NULL.
static char *real_path(const char *path)
{
#ifdef _WIN32
    return _fullpath(NULL, path, 0);
#else
    return realpath(path, NULL);
#endif
}

rpb_status rpb_path_links_out(const rpb_reader *reader, const char *folder, const char *path,
                              bool *outside)
{
    char *root = real_path(folder);
    char *file = root ? real_path(path) : NULL;
    rpb_status status = file ? RPB_OK : fail_file(reader, path);
    if (file) {
        size_t length = strlen(root);
        if (folder_length(root) == length) length--;
        *outside =
            strncmp(file, root, length) != 0 || (file[length] && !is_separator(file[length]));
    }
    free(root);
    free(file);
    return status;
}

rpb_status rpb_path_check_ordinary(const rpb_reader *reader, const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0) return fail_file(reader, path);
    if (S_ISREG(about.st_mode)) return RPB_OK;
    return rpb_fail(reader, RPB_ERROR_FILE, "%.300s is not an ordinary file", path);
}

rpb_status rpb_path_check_folder(const rpb_reader *reader)
{
    struct stat about;
    if (stat(reader->path, &about) != 0 || access(reader->path, R_OK) != 0)
        return fail_file_called(reader, "the folder");
    if ((about.st_mode & S_IFMT) == S_IFDIR) return RPB_OK;
    return rpb_fail(reader, RPB_ERROR_FILE, "not a folder");
}

rpb_status rpb_path_confine(const rpb_reader *reader, const char *name, char path[RPB_PATH_SIZE])
{
    if (reader->find_file) return reader->find_file(reader, name, path);
    if (reader->from_memory)
        return rpb_fail(reader, RPB_ERROR_FILE,
                        "\"%.300s\" is another file, and this one was read from memory", name);
    RPB_TRY(rpb_path_join(reader, name, path));
    if (!reader->options.allow_outside_folder) {
        char here[RPB_PATH_SIZE];
        RPB_TRY(rpb_path_join(reader, ".", here));
        bool outside = climbs_out(name);
        if (!outside) RPB_TRY(rpb_path_links_out(reader, here, path, &outside));
        if (outside)
            return rpb_fail(
                reader, RPB_ERROR_FILE,
                "\"%.300s\" is outside this file's folder; "
                "--allow-outside-folder, or the read option allow_outside_folder, permits that",
                name);
    }
    return rpb_path_check_ordinary(reader, path);
}
