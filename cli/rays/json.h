// A ray as one line of JSON.
#pragma once

#include "rayprobe/scene.h"

#include "rays/fields.h"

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

enum { MOST_RAY_SHAPES = 256 };

// The shapes of some lines. Start it as {0}.
typedef struct ray_shapes {
    rpb_probe made[MOST_RAY_SHAPES];
    size_t count;
    span last_text;           // A line that repeats the last shape's text shares its probe.
    const rpb_probe *of_line; // Of the line last parsed, or NULL.
} ray_shapes;

void ray_shapes_clear(ray_shapes *shapes);

// Reads a trimmed line over `ray`, which holds the defaults. It adds at most one shape.
bool parse_json_ray(span line, uint64_t line_number, given_ray *ray, ray_shapes *shapes,
                    unknown_keys *unknown, ray_fault *fault);
