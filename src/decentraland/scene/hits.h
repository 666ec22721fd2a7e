// Says what a hit in a scene's world is on, and writes it as a RaycastHit.
#pragma once

#include "decentraland/scene/scene.h"

// RPB_DCL_NO_ENTITY for someone else's avatar.
static inline uint32_t rpb_hit_entity(const rpb_hit *hit)
{
    if (hit->id < RPB_PLAYER_COLLIDER) return (uint32_t)hit->id;
    return hit->id == RPB_PLAYER_COLLIDER ? RPB_PLAYER : RPB_DCL_NO_ENTITY;
}

// The name of the model's node, or NULL if the hit is not on a model that is still there.
const char *rpb_hit_mesh_name(const rpb_dcl_scene *scene, const rpb_hit *hit);

// The scratch buffer is where a component is put together. This makes room after what is there for
// `extra` bytes, and returns where they go; or NULL.
static inline uint8_t *rpb_scratch_reserve(rpb_dcl_scene *scene, size_t extra)
{
    return rpb_buffer_reserve(scene, &scene->scratch, extra);
}

static inline rpb_slice rpb_scratch_end(rpb_dcl_scene *scene, const uint8_t *end)
{
    scene->scratch.size = (size_t)(end - scene->scratch.data);
    return (rpb_slice){scene->scratch.data, scene->scratch.size};
}

// Appends a hit to the scratch buffer as field `number`. The ray's direction must be unit.
rpb_status rpb_scratch_hit(rpb_dcl_scene *scene, uint32_t number, const rpb_ray *ray,
                           const rpb_hit *hit);
