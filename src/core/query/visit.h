// Visits the colliders and triangles that lie along a ray, or along a probe carried by it, roughly
// from near to far. Like the casts' traversal it only picks candidates; it serves the queries whose
// time goes on each candidate and not on the trees.
#ifndef RPB_CORE_QUERY_VISIT_H
#define RPB_CORE_QUERY_VISIT_H

#include "core/query/search.h"
#include "core/shape/convex.h"
#include "core/world/passage.h"
#include "core/world/world.h"

typedef struct rpb_visit rpb_visit;

// A query puts this first in a struct of its own, which its callbacks cast it back to.
struct rpb_visit {
    rpb_search search; // Callbacks may narrow its line's range, or restore it.
    const rpb_world *world;
    const rpb_cast_options *options;
    const rpb_convex *probe; // Relative to the point on the ray; NULL for the ray alone.
    double padding;          // Around the probe.
    bool is_done;

    // Called for each collider that takes part.
    void (*collider)(rpb_visit *visit, const rpb_record *record);
    // Called for each triangle of a mesh that is visited.
    void (*triangle)(rpb_visit *visit, const rpb_facet *facet);
};

// Fills in the search, the world and the options; false if any is invalid.
bool rpb_visit_start(rpb_visit *visit, const rpb_world *world, const rpb_ray *ray,
                     const rpb_cast_options *options);

// Visits each collider.
void rpb_visit_world(rpb_visit *visit);

// For a query that wants only the nearest hit, or any. The triangles of merged meshes may come
// mixed together, with no call for their colliders.
void rpb_visit_merged_world(rpb_visit *visit);

void rpb_visit_triangles(rpb_visit *visit, const rpb_record *record);

// The collider of a record or a passage if it takes part, or NULL. It may be written to `room`.
static inline const rpb_record *rpb_visit_admit(const rpb_visit *visit, const rpb_record *record,
                                                rpb_record *room)
{
    if (!(record->layers & visit->search.ray->mask)) return NULL;
    if (record->course != RPB_COURSE_FIXED) {
        if (!rpb_passage_at(record, visit->world->share, room)) return NULL;
        record = room;
    }
    return rpb_search_admits(&visit->search, visit->options, record) ? record : NULL;
}

// Finds the triangle that a lane stands for: its own, unless it is in the merged tree. False if it
// takes no part.
static inline bool rpb_visit_facet(const rpb_visit *visit, const rpb_record *mesh,
                                   const rpb_leaf *leaf, uint32_t lane, rpb_facet *facet)
{
    const rpb_world *world = visit->world;
    const rpb_merged_tree *merged = world->merge.tree;
    *facet = rpb_facet_at(mesh, leaf, lane);
    if (!merged || mesh != &merged->placed) return true;
    return rpb_merged_facet(merged, world->store.table, world->share, leaf, lane, facet) &&
           (facet->record->layers & visit->search.ray->mask) &&
           rpb_search_admits(&visit->search, visit->options, facet->record);
}

// The item of a ref: in a mesh's data, or with no record in the world's store.
static inline const void *rpb_visit_item(const rpb_visit *visit, const rpb_record *mesh,
                                         rpb_ref ref)
{
    return mesh ? (const char *)mesh->shape->data + rpb_ref_offset(ref)
                : rpb_store_read(&visit->world->store, ref);
}

// The lanes of a node, or of a branch, that may hold something that the query sees.
static inline uint32_t rpb_visit_lanes(const rpb_visit *visit, rpb_step step, const void *node)
{
    return step == RPB_STEP_BRANCH ? rpb_branch_lanes_on(node, visit->search.ray->mask) : 0xFF;
}

// A ray of no length, for queries at one place.
static inline rpb_ray rpb_ray_at(rpb_vec3 point, uint32_t mask)
{
    return (rpb_ray){.origin = point, .direction = {0, 1, 0}, .mask = mask};
}

// The boxes of a leaf's triangles, laid out as a node's. Returns a bit for each that can be hit.
static inline uint32_t rpb_bound_leaf(const rpb_leaf *leaf, float planes[3][2][RPB_LEAF_SIZE])
{
    for (int axis = 0; axis < 3; axis++) {
        rpb_f8 a = rpb_f8_load(leaf->corners[0][axis]), b = rpb_f8_load(leaf->corners[1][axis]);
        rpb_f8 c = rpb_f8_load(leaf->corners[2][axis]);
        rpb_f8_store(planes[axis][0], rpb_f8_min3(a, b, c));
        rpb_f8_store(planes[axis][1], rpb_f8_max3(a, b, c));
    }
    return rpb_f8_bit(rpb_f8_load(leaf->triangles), 31) ^ 0xFF;
}

#endif
