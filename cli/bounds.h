// Tight boxes around placed shapes.
#ifndef CLI_BOUNDS_H
#define CLI_BOUNDS_H

#include "rayprobe/world.h"

// Keeps the corners of the last mesh or hull, since a model often places one many times in a row.
// Start one as {0}, and free `corners` at the end.
typedef struct corner_cache {
    const rpb_shape *shape;
    rpb_vec3 *corners;
} corner_cache;

rpb_bounds empty_bounds(void);
bool bounds_are_empty(rpb_bounds bounds);
rpb_bounds join_bounds(rpb_bounds a, rpb_bounds b);

// The smallest box, along the world's axes, that holds a collider.
rpb_bounds collider_bounds(const rpb_collider_desc *collider, corner_cache *cache);

#endif
