// Reads an instanced scene as a shader would, by its layout alone.
#ifndef TESTS_TRACE_INSTANCE_WALKER_H
#define TESTS_TRACE_INSTANCE_WALKER_H

#include "trace/walker.h"

typedef struct instance_hit {
    double t; // INFINITY for a miss.
    size_t index;
    uint32_t triangle; // Within a surface, or else RPB_NO_TRIANGLE.
    rpb_vec3 albedo;
    size_t boxes; // How many of the top tree's were tested.
} instance_hit;

// Asserts the layout, that boxes enclose what is below them, and that all else is zeros. Returns
// how many subtrees there are.
size_t check_instanced(const rpb_packed *packed);

// The closest hit on what a mask sees. From inside a solid it is the exit.
instance_hit walk_instanced(const rpb_packed *packed, const rpb_trace_ray *ray, uint32_t mask);

// The floats as a GPU has them, which is given only the changes. It starts as zeros.
typedef struct mirror {
    float *floats; // For free().
    size_t count;
} mirror;

// Asserts that the changes bring it up to date, and returns how many floats they cover.
size_t follow_changes(mirror *copy, const rpb_packed *packed);

#endif
