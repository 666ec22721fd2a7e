// Turns the core's hits into Decentraland's.
#include "decentraland/scene/hits.h"

#include "decentraland/scene/assets.h"
#include "decentraland/scene/entities.h"

const char *rpb_hit_mesh_name(const rpb_dcl_scene *scene, const rpb_hit *hit)
{
    if (hit->part == 0) return NULL;
    const rpb_entity *entity = rpb_entity_find(scene, (uint32_t)hit->id);
    if (!entity || !entity->shows_asset || hit->part > entity->asset->model->node_count)
        return NULL;
    const char *name = entity->asset->model->nodes[hit->part - 1].name;
    return name ? name : "";
}

rpb_status rpb_scratch_hit(rpb_dcl_scene *scene, uint32_t number, const rpb_ray *ray,
                           const rpb_hit *hit)
{
    const char *name = rpb_hit_mesh_name(scene, hit);
    size_t name_size = name ? strlen(name) : 0;
    uint8_t *to =
        rpb_scratch_reserve(scene, 4 * (RPB_MOST_VEC3_BYTES + RPB_MOST_SCALAR_BYTES) + name_size);
    if (!to) return RPB_ERROR_OUT_OF_MEMORY;

    uint8_t *start = rpb_open_message(to, number);
    to = rpb_put_vec3(start, 1, hit->position);
    to = rpb_put_vec3(to, 2, ray->origin);
    to = rpb_put_vec3(to, 3, ray->direction);
    to = rpb_put_vec3(to, 4, hit->normal);
    to = rpb_put_float(to, 5, hit->distance);
    if (name) to = rpb_put_bytes(to, 6, (rpb_slice){(const uint8_t *)name, name_size});
    if (hit->id <= RPB_PLAYER_COLLIDER) to = rpb_put_optional(to, 7, rpb_hit_entity(hit));
    rpb_scratch_end(scene, rpb_close_message(start, to));
    return RPB_OK;
}
