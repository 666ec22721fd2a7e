// The shapes that a scene file can describe.
#pragma once

#include "rayprobe/scene.h"

#include "io/scene/fields.h"

typedef struct rpb_scene_shape_type {
    const char *name;
    rpb_shape_type type; // For "model", that of its parts.
    rpb_shape_family family;
    const char *keys[6]; // Its own fields, ending with NULL.
    // Gives the caller one reference. NULL for "model", which is not one shape.
    rpb_status (*read)(rpb_reader *reader, const json_t *object, rpb_shape **shape);
} rpb_scene_shape_type;

// Finds the type that an object's "type" names.
rpb_status rpb_scene_find_shape_type(const rpb_reader *reader, const json_t *object,
                                     const rpb_scene_shape_type **type);

// The point that `read` puts at its shape's zero. It is not zero for points that lie far out.
rpb_dvec rpb_scene_shape_origin(const rpb_scene_shape_type *type, const json_t *object);

// Reports a status from the core, if it is a failure, and returns it.
rpb_status rpb_scene_relay(const rpb_reader *reader, rpb_status status);
