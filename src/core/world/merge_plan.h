// Chooses the meshes that a merged tree is worth its memory for. The choice affects no answer.
#pragma once

#include "core/world/mesh_list.h"

// Leaves a list with no members; or with two or more, and gives the space to build their tree in.
// Returns false if memory runs out.
bool rpb_plan_merge(rpb_mesh_list *meshes, size_t collider_count, rpb_transform *space);

// The triangles of some colliders' meshes, with each shape counted once; fewer if memory runs out.
uint64_t rpb_count_distinct_triangles(const rpb_store *store, const rpb_ref *colliders,
                                      size_t count);
