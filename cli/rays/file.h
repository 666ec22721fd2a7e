// A file of rays: tells its format from its first lines, and reads the rest a run at a time.
#pragma once

#include "rays/csv.h"
#include "rays/json.h"
#include "rays/lines.h"

typedef enum ray_format { FORMAT_UNDECIDED, FORMAT_JSON, FORMAT_CSV } ray_format;

typedef struct ray_file {
    line_reader lines;
    rpb_ray defaults;
    bool refuses_shapes;  // For --query through.
    span block;           // Lines that have come and are not yet taken.
    uint64_t lines_taken; // From the start of the file.
    ray_format format;
    csv_layout layout;
    decimal_mark mark; // Of the first row that has one.
    unknown_keys warned;
    // Lines above a header are titles. If no header comes, this one was a mistake.
    uint64_t doubtful_line;
    ray_fault doubtful_fault;
    text comment; // The last above the first row that names columns, and its line.
    uint64_t comment_line;
    bool comment_is_whole; // It names all the columns that a ray needs.
    uint64_t header_line;
} ray_file;

enum { RUN_LINES = 256 };

// Some lines in a row, and what they hold. Start one as {0}.
typedef struct ray_run {
    span lines;
    uint64_t first_line;
    decimal_mark mark; // The file's, as of these lines.
    given_ray rays[RUN_LINES];
    const rpb_probe *probes[RUN_LINES]; // Each ray's own shape, or NULL.
    size_t ray_count;
    ray_shapes shapes; // The run's owner clears them at the end.
    unknown_keys unknown;
    uint64_t bad_line; // Or 0. The rays are those before it.
    ray_fault fault;
} ray_run;

typedef enum rays_result { RAYS_READY, RAYS_END, RAYS_FAILED } rays_result;

// Reports a failure, and then needs no closing. `defaults` gives the fields that a line leaves out.
bool ray_file_open(ray_file *file, const line_source *source, const rpb_ray *defaults);
void ray_file_close(ray_file *file);

// Waits for more lines, once every run so far has been parsed. RAYS_FAILED has been reported.
rays_result ray_file_wait(ray_file *file);

// Takes the next lines of those that have come; false if none are left.
bool ray_file_take(ray_file *file, ray_run *run);

// Reads the rays of a run. Threads may each parse one at once.
void ray_file_parse(const ray_file *file, ray_run *run);

// Gives a run's warnings and its error, and returns false if it had one. Call it in order.
bool ray_file_report(ray_file *file, const ray_run *run);
