// Optimises a scene's world once enough of it is new or has come to rest, which merges its models'
// meshes. That takes time in proportion to the whole scene, so it must not happen often.
#pragma once

#include "decentraland/scene/scene.h"

// Says how many triangles that rays can hit an entity's colliders now have.
void rpb_set_triangle_count(rpb_dcl_scene *scene, rpb_entity *entity, uint64_t count);

// Notes that those have just been added or moved.
void rpb_unsettle(rpb_dcl_scene *scene, rpb_entity *entity);

// A stage of each tick.
rpb_status rpb_settle_world(rpb_dcl_scene *scene);
