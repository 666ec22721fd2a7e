// The mesh colliders of a world, while it is being decided which of them to merge.
#pragma once

#include "core/shape/mesh.h"
#include "core/world/tree.h"

typedef struct rpb_mesh_list {
    const rpb_store *store;
    rpb_ref *refs; // The members first, and then the meshes that have been set aside.
    size_t member_count, count, capacity;
    bool has_movers; // Whether it takes meshes that have moved.
} rpb_mesh_list;

// Lists each mesh as a member; false if memory runs out. Either way the list must be released.
bool rpb_mesh_list_make(const rpb_store *store, const rpb_tree trees[RPB_TREE_COUNT],
                        bool with_movers, rpb_mesh_list *list);
void rpb_mesh_list_release(const rpb_mesh_list *list);

static inline const rpb_record *rpb_listed_mesh(const rpb_mesh_list *list, size_t index)
{
    return rpb_store_read(list->store, list->refs[index]);
}

static inline uint32_t rpb_listed_triangles(const rpb_mesh_list *list, size_t index)
{
    return rpb_listed_mesh(list, index)->shape->triangle_count;
}

static inline rpb_box rpb_listed_box(const rpb_mesh_list *list, size_t index)
{
    return rpb_box_in_tree(list->store, rpb_listed_mesh(list, index));
}

// How far a mesh's box reaches from a point, along any axis.
double rpb_listed_reach(const rpb_mesh_list *list, size_t index, rpb_vec3 point);

// The last member takes its place, so a loop that calls this runs backwards.
void rpb_set_aside(rpb_mesh_list *list, size_t index);

uint64_t rpb_member_triangles(const rpb_mesh_list *list);

// The index of the member with the most triangles.
size_t rpb_largest_member(const rpb_mesh_list *list);

enum { RPB_MEMBER_SAMPLES = 256 };

// Picks indices of members, each as often as its share of the triangles.
void rpb_sample_members(const rpb_mesh_list *list, uint32_t samples[RPB_MEMBER_SAMPLES]);

// Other surfaces are never merged, since they would lose all that they save in memory.
static inline bool rpb_is_mesh_collider(const rpb_store *store, rpb_ref ref)
{
    return rpb_ref_step(ref) == RPB_STEP_MESH &&
           ((const rpb_record *)rpb_store_read(store, ref))->shape->kind == &rpb_mesh_class;
}
