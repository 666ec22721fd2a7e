// A command as a table: its arguments, its options and its help. To add one, define a `command`
// in a file of its own and list it in main.c.
#pragma once

#include "output/report.h"

typedef struct option option;

// Reads `value` into a field of the settings. Returns NULL, or words for what it should have been.
typedef const char *option_parser(const option *self, const char *value, void *field);

struct option {
    const char *name;  // "--threads" or "-o"; or "SCENE" for an argument known by its place.
    const char *value; // What the help calls its value; NULL if it takes none.
    option_parser *parse;
    size_t offset; // Of its field in the command's settings.
    const char *help;
    bool is_required;
};

typedef struct command {
    const char *name; // One word, or several with a space between.
    const char *summary;
    const char *usage;       // One line for each form, each ending in a newline.
    const char *description; // Likewise in lines.
    const char *examples;    // Likewise.
    const option *options;
    size_t option_count;
    // `arguments` follow the command's name and end with NULL. Returns the exit status.
    int (*run)(char **arguments);
} command;

extern const command cast_command, info_command, pick_command, render_command, pack_command,
    dcl_cast_command, dcl_serve_command;

// Fills in `settings`, which hold the defaults. Reports bad usage and returns false.
bool parse_arguments(const command *self, char **arguments, void *settings);

// Reports bad usage with a pointer to the help, and returns EXIT_BAD_USAGE.
PRINTF_LIKE(2, 3) int usage_error(const command *self, const char *format, ...);

void add_command_help(text *out, const command *self);

// Fields for options that have no default.
typedef struct given_vec3 {
    bool is_given;
    rpb_vec3 value;
    rpb_dvec precise;
} given_vec3;

typedef struct given_float {
    bool is_given;
    float value;
} given_float;

typedef struct given_time {
    bool is_given;
    double seconds;
} given_time;

typedef struct given_pair {
    bool is_given;
    float x, y;
} given_pair;

// Its owner frees `ids`.
typedef struct id_list {
    uint64_t *ids;
    size_t count;
} id_list;

enum { MOST_THREADS = 1024 };

// The parsers, each with the type of its field.
option_parser option_flag;     // bool
option_parser option_string;   // const char *
option_parser option_encoding; // const char *, which iconv knows
option_parser option_choice;   // int: the place of the word among those of `value`, "a|b|c"
option_parser option_vec3;     // given_vec3
option_parser option_pair;     // given_pair
option_parser option_size;     // given_pair, of whole numbers from 1
option_parser option_distance; // given_float, 0 or more
option_parser option_mask;     // uint32_t
option_parser option_limit;    // uint32_t, 1 or more
option_parser option_bytes;    // uint64_t, 1 or more
option_parser option_seconds;  // double, finite and 0 or more
option_parser option_time;     // given_time
option_parser option_threads;  // unsigned
option_parser option_ids;      // id_list, which grows each time
