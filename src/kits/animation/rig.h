// What a rig holds.
#pragma once

#include "rayprobe/animation.h"

// A node's mesh.
typedef struct rpb_rig_part {
    uint32_t joint, part;
    rpb_shape *shape;           // A skin at rest, or a mesh that is attached to the joint.
    const rpb_model_mesh *mesh; // Only if a clip morphs it: the rig's copy.
    bool is_skin;
} rpb_rig_part;

struct rpb_rig {
    rpb_rig_info info;
    // For each joint, what its node's matrix does before the scale; or NULL if none is sheared.
    const rpb_transform *shears;
    rpb_pose *rest;
    rpb_rig_part *parts;
    size_t part_count;
    rpb_shape *carrier; // An empty skin. Its part is just before the hitboxes'.
    uint32_t carrier_part;
    rpb_shape **hitbox_shapes;
    struct rpb_rig_block *blocks; // Hold all the arrays.
    rpb_allocator allocator;
    bool is_starved; // Some array could not be had.
};

// Room for an array that lasts as long as the rig: a copy of `items`, or zeros for NULL.
// If memory runs out it returns NULL, and sets `is_starved`.
void *rpb_rig_keep(rpb_rig *rig, const void *items, size_t count, size_t item_size);

void rpb_rig_release_blocks(rpb_rig *rig);

static inline rpb_mesh_desc rpb_rig_mesh_desc(const rpb_rig *rig, const rpb_model_mesh *mesh)
{
    return (rpb_mesh_desc){.allocator = &rig->allocator,
                           .vertices = mesh->vertices,
                           .vertex_count = mesh->triangle_count ? mesh->vertex_count : 0,
                           .indices = mesh->indices,
                           .triangle_count = mesh->triangle_count};
}
