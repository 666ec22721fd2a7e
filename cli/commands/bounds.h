// Boxes around a scene's colliders, along the axes of its file.
#pragma once

#include "rayprobe/scene.h"

typedef struct precise_bounds {
    rpb_dvec min, max;
} precise_bounds;

precise_bounds empty_bounds(void);
bool bounds_are_empty(precise_bounds bounds);
precise_bounds join_bounds(precise_bounds a, precise_bounds b);

// A box that holds one collider, and is quick to find.
precise_bounds loose_bounds(const rpb_scene *scene, size_t index);

// The smallest box of each collider, for the caller to free.
precise_bounds *tight_bounds(const rpb_scene *scene);
