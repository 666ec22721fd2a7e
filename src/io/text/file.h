// Whole files in memory, and the paths by which one file names another.
#pragma once

#include "io/text/reader.h"

enum { RPB_PATH_SIZE = 4096 };

// Bytes, with no terminator. They are borrowed if `block` is NULL.
typedef struct rpb_bytes {
    const char *data;
    size_t size;
    char *block;
    size_t capacity;
} rpb_bytes;

// Makes `size` bytes, to be filled through `block`.
rpb_status rpb_bytes_allocate(const rpb_reader *reader, size_t size, rpb_bytes *bytes);

// Leaves `bytes` empty. Empty and borrowed ones are allowed.
void rpb_bytes_release(const rpb_reader *reader, rpb_bytes *bytes);

// Reads all of a file or pipe: the reader's own, or one that it names. Empty on failure.
rpb_status rpb_file_read(rpb_reader *reader, const char *path, rpb_bytes *bytes);

// Refuses the stand-in that Git LFS leaves for a file that was not fetched.
rpb_status rpb_file_check_fetched(const rpb_reader *reader, const char *path, rpb_bytes bytes);

// Whether a name opens with a slash, a backslash or a drive.
bool rpb_path_is_absolute(const char *name);

// The path of `name` as seen from the folder of the reader's file. An absolute name stays as it
// is, and a backslash counts as a slash.
rpb_status rpb_path_join(const rpb_reader *reader, const char *name, char path[RPB_PATH_SIZE]);

// As rpb_path_join, for a name that is not trusted: it must be that of an ordinary file and,
// unless the options allow more, stay within the folder, through symbolic links too.
rpb_status rpb_path_confine(const rpb_reader *reader, const char *name, char path[RPB_PATH_SIZE]);

// Tells whether `path`, with its symbolic links followed, is outside `folder`. Both must exist.
rpb_status rpb_path_links_out(const rpb_reader *reader, const char *folder, const char *path,
                              bool *outside);

// Refuses all but an ordinary file, since opening a pipe or a device could wait for ever.
rpb_status rpb_path_check_ordinary(const rpb_reader *reader, const char *path);

// Refuses the reader's own path unless it is a folder that can be looked into.
rpb_status rpb_path_check_folder(const rpb_reader *reader);
