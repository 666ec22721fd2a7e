// The state of one read: its options, where in the file it is, and how it reports.
#pragma once

#include "rayprobe/io.h"

#if defined(__GNUC__) && !defined(_WIN32)
#define RPB_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define RPB_PRINTF(text, first)
#endif

// Returns from the calling function if `call` fails.
#define RPB_TRY(call)                                                                              \
    do {                                                                                           \
        rpb_status tried = (call);                                                                 \
        if (tried != RPB_OK) return tried;                                                         \
    } while (0)

// A place in a file, such as {"line", 7}, {"byte", 84} or {"accessor", 2}; {NULL} for all of it.
typedef struct rpb_place {
    const char *unit;
    uint64_t number;
} rpb_place;

typedef struct rpb_reader {
    const char *path;
    rpb_place place;          // What the next message is about.
    rpb_read_options options; // With the default limits filled in.
    rpb_allocator allocator;
    rpb_error *error;           // May be NULL.
    bool from_memory;           // `path` is only a name, and no file may be opened.
    uint64_t bytes;             // Counted so far against max_bytes.
    uint64_t data_bytes;        // Those of them that are this file's data, read or unpacked.
    uint64_t earlier_triangles; // In the meshes of a scene that were read before this one.
    uint32_t warnings;
    bool is_fragment;            // Of someone else's file, so that messages cannot name its lines.
    bool keeps_meshes_as_stored; // No skin or morph weights of a node bend a glTF mesh.
    bool skips_morph_channels;   // No clip will play, so only the targets at rest are read.

    // If set, finds the files that this one names, in place of rpb_path_confine's rules.
    rpb_status (*find_file)(const struct rpb_reader *reader, const char *name, char *path);
    const char *root; // For that: the start of `path` that holds them all, with its slash.
} rpb_reader;

// Checks the options and clears `error`. A reader owns nothing, so it needs no ending.
rpb_status rpb_reader_start(rpb_reader *reader, const char *path, const rpb_read_options *options,
                            rpb_error *error);

// Writes "PATH: PLACE: CAUSE" to the error, made safe to print whatever the file put in it.
void rpb_report(const rpb_reader *reader, const char *format, ...) RPB_PRINTF(2, 3);

// Each reports and gives a status. They are macros so that analysers can see which.
#define rpb_fail(reader, status, ...) (rpb_report(reader, __VA_ARGS__), (status))
#define rpb_fail_format(reader, ...) rpb_fail(reader, RPB_ERROR_FORMAT, __VA_ARGS__)
#define rpb_fail_memory(reader) rpb_fail(reader, RPB_ERROR_OUT_OF_MEMORY, "out of memory")

// Passes a message like an error's to the warning callback, up to 20 of them a file.
void rpb_warn(rpb_reader *reader, const char *format, ...) RPB_PRINTF(2, 3);

// The reading of something that the file can do without. Finishing it turns its error into a
// warning that `what` is left out, and returns RPB_OK, unless that is about a limit or memory.
typedef struct rpb_attempt {
    rpb_place place;
    rpb_error *callers, error;
} rpb_attempt;

void rpb_attempt_start(rpb_reader *reader, rpb_attempt *attempt);
rpb_status rpb_attempt_finish(rpb_reader *reader, const rpb_attempt *attempt, rpb_status status,
                              const char *what, size_t index);

// Counts bytes about to be read or unpacked, and refuses them past max_bytes.
rpb_status rpb_reader_count_bytes(rpb_reader *reader, uint64_t size);

// Likewise for what data costs beyond its own size: a parser's memory, or one more use of it.
rpb_status rpb_reader_count_cost(rpb_reader *reader, uint64_t size);

// How many more bytes may be counted; and the refusal of more than that, which counts nothing.
uint64_t rpb_reader_bytes_left(const rpb_reader *reader);
rpb_status rpb_reader_check_bytes(const rpb_reader *reader, uint64_t size);

// Refuses that many triangles, on top of the earlier ones, past max_triangles.
rpb_status rpb_reader_check_triangles(const rpb_reader *reader, uint64_t count);

// Adds `copies` of that many triangles to `*placed`, and refuses them past max_placed_triangles.
rpb_status rpb_reader_place_triangles(const rpb_reader *reader, uint64_t count, uint64_t copies,
                                      uint64_t *placed);
