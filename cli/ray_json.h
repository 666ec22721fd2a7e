// A ray as one line of JSON.
#ifndef CLI_RAY_JSON_H
#define CLI_RAY_JSON_H

#include "ray_fields.h"

// The first few different keys that rays had and the format has not.
typedef struct unknown_keys {
    struct {
        char name[48];
        uint64_t line;
    } keys[8];
    size_t count;
} unknown_keys;

// Returns whether the key is new, and was kept.
bool note_unknown_key(unknown_keys *unknown, span name, uint64_t line);

// Reads a trimmed line over `ray`, which holds the defaults.
bool parse_json_ray(span line, uint64_t line_number, rpb_ray *ray, unknown_keys *unknown,
                    ray_fault *fault);

#endif
