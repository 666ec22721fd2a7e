// The answer to one query, as a line of JSON or as a table.
#pragma once

#include "rayprobe/cast.h"
#include "rayprobe/scene.h"

#include "output/text.h"

typedef struct result_format {
    // `origin` is that of the hits' world, in the file's coordinates.
    void (*add_hits)(text *out, const rpb_scene *scene, rpb_dvec origin, const rpb_hit *hits,
                     size_t count);
    void (*add_blocked)(text *out, bool is_blocked);
    void (*add_selected)(text *out, const rpb_scene *scene, const rpb_key *keys, size_t count);
} result_format;

extern const result_format json_results, table_results;

// Adds a collider's `"name": ...` after a comma, if it has a name.
void add_json_name(text *out, const rpb_scene *scene, uint64_t id, uint32_t part);

// Adds what lies between the braces of a hit. `name` is left out if it is empty.
void add_json_hit_members(text *out, rpb_dvec origin, const rpb_hit *hit, const char *name);
