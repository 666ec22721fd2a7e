// Visits the colliders and triangles near a ray, a probe carried by it, or a point, from near to
// far. Like the ray kernels it only picks candidates.
#pragma once

#include "core/query/search.h"
#include "core/shape/mover.h"
#include "core/shape/surface.h"
#include "core/world/world.h"

typedef struct rpb_visit rpb_visit;

// A query puts this first in a struct of its own, which its callbacks cast it back to.
struct rpb_visit {
    rpb_search search; // Callbacks may narrow its line's range, or restore it.
    const rpb_world *world;
    const rpb_cast_options *options;
    const rpb_volume *volume; // Relative to the point on the ray; NULL for the ray alone.
    bool is_around_origin;    // The range then runs from the ray's origin in every direction.

    // Called for each collider that takes part.
    void (*collider)(rpb_visit *visit, const rpb_record *record);

    // Called for each triangle of a surface that is visited. The facet lasts for the call.
    void (*triangle)(rpb_visit *visit, const rpb_facet *facet);
    uint32_t leaf_number; // During that call, for a bare ray: by which to get the leaf again.
    float nearest; // During that call: a close bound, from below, on where the triangle is met.
};

// Starts a visit along a bare ray, leaving the callbacks as they are; false if an argument is
// invalid.
bool rpb_visit_start(rpb_visit *visit, const rpb_world *world, const rpb_ray *ray,
                     const rpb_cast_options *options);

// Visits each collider.
void rpb_visit_world(rpb_visit *visit);

// The same within a reach of the query's own, in the world's space.
void rpb_visit_within(rpb_visit *visit, const rpb_reach *reach);

// For a query that wants only the nearest hit, or any. The triangles of merged meshes may come
// mixed together, with no call for their colliders.
void rpb_visit_merged_world(rpb_visit *visit);

// Visits the triangles of one surface.
void rpb_visit_triangles(rpb_visit *visit, const rpb_record *record);

// Ends a visit early, by leaving nothing within its range.
static inline void rpb_visit_stop(rpb_visit *visit)
{
    visit->search.line.max = -1;
}

// A ray of no length, for queries at one place.
static inline rpb_ray rpb_ray_at(rpb_vec3 point, uint32_t mask)
{
    return (rpb_ray){.origin = point, .direction = {0, 1, 0}, .mask = mask};
}
