// A second opinion on one collider's hit, in doubles, by methods that the library does not use.
//
// Solids are convex functions, searched along the ray by trisection and bisection, with normals
// from differences. Triangles are moved into the world and tested as by Moller and Trumbore (1997).
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "support/random_scene.h"

typedef struct verdict {
    bool decided;      // False if the ray grazes too finely for doubles to tell.
    const char *fault; // What is wrong with the hit, or NULL.
} verdict;

// Judges a hit, or a miss as a batch writes it. Masks and filters are not considered.
verdict reference_judge(const scene_member *member, const rpb_ray *ray,
                        const rpb_cast_options *options, const rpb_hit *hit);

#endif
