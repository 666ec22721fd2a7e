// Answers Raycast components (ADR-200).
#include "decentraland/scene/entities.h"
#include "decentraland/scene/hits.h"
#include "decentraland/scene/stages.h"
#include "decentraland/scene/state.h"

#include <float.h>

enum { RAYS_A_BATCH = 128 };

typedef struct request {
    rpb_entity *entity;
    rpb_raycast raycast;
    rpb_ray ray; // Its direction is unit, or zero.
} request;

static rpb_dvec find_direction(const rpb_dcl_scene *scene, const rpb_entity *entity,
                               const rpb_raycast *raycast, rpb_dvec origin)
{
    rpb_dvec vector = rpb_widen(raycast->vector);
    if (raycast->aim == RPB_AIM_GLOBAL_DIRECTION) return vector;
    if (raycast->aim == RPB_AIM_GLOBAL_TARGET) return rpb_sub(vector, origin);
    if (raycast->aim == RPB_AIM_TARGET_ENTITY) {
        const rpb_entity *target = rpb_entity_find(scene, raycast->target);
        return rpb_sub(target ? target->world.position : (rpb_dvec){0, 0, 0}, origin);
    }
    rpb_dvec turned = rpb_apply(&entity->world.linear, vector);
    if (rpb_largest(turned) > DBL_MIN && isfinite(turned.x + turned.y + turned.z)) return turned;
    rpb_dmat rotation = rpb_rotation_matrix(entity->world.rotation, (rpb_dvec){1, 1, 1});
    return rpb_apply(&rotation, vector);
}

static request read_request(const rpb_dcl_scene *scene, rpb_entity *entity)
{
    rpb_raycast raycast = rpb_read_raycast(rpb_bytes_of(entity, RPB_RAYCAST), RPB_CHECKED);
    rpb_dvec origin = rpb_add(rpb_apply(&entity->world.linear, rpb_widen(raycast.origin_offset)),
                              entity->world.position);
    rpb_dvec direction = find_direction(scene, entity, &raycast, origin);
    double size = rpb_largest(direction);
    if (size > 0) direction = rpb_normalize(rpb_divide(direction, size));

    uint32_t default_mask =
        scene->host->options.default_mask_is_all ? RPB_ALL_LAYERS : RPB_DEFAULT_LAYERS;
    rpb_ray ray = {.origin = rpb_narrow(origin),
                   .direction = rpb_narrow(direction),
                   .max_distance = raycast.max_distance,
                   .mask = raycast.has_mask ? raycast.mask : default_mask};
    if (!rpb_vec3_is_finite(ray.origin) || !rpb_vec3_is_finite(ray.direction)) ray = (rpb_ray){0};
    if (!(ray.max_distance > 0) || raycast.query > RPB_QUERY_ALL) ray.mask = 0;
    return (request){entity, raycast, ray};
}

// Leaves the hits in the scene's array.
static rpb_status find_all_hits(rpb_dcl_scene *scene, const request *asked, size_t *count)
{
    const rpb_cast_options options = rpb_dcl_cast_options(scene);
    rpb_hit_range range = {.total = 1};
    do {
        rpb_hit *hits = rpb_grow(scene->allocator, scene->hits, &scene->hit_capacity, range.total,
                                 sizeof *hits);
        if (!hits) return RPB_ERROR_OUT_OF_MEMORY;
        scene->hits = hits;
        rpb_cast_all_batch(scene->world, &asked->ray, 1, &options, hits, scene->hit_capacity,
                           &range);
    } while (range.count < range.total);
    *count = range.count;
    return RPB_OK;
}

static rpb_status write_result(rpb_dcl_scene *scene, const request *asked, const rpb_hit *hits,
                               size_t count, rpb_slice *result)
{
    scene->scratch.size = 0;
    uint8_t *to = rpb_scratch_reserve(scene, RPB_MOST_SCALAR_BYTES + 2 * RPB_MOST_VEC3_BYTES);
    if (!to) return RPB_ERROR_OUT_OF_MEMORY;
    if (asked->raycast.has_timestamp) to = rpb_put_optional(to, 1, asked->raycast.timestamp);
    to = rpb_put_vec3(to, 2, asked->ray.origin);
    rpb_scratch_end(scene, rpb_put_vec3(to, 3, asked->ray.direction));

    for (size_t i = 0; i < count; i++) {
        rpb_status status = rpb_scratch_hit(scene, 4, &asked->ray, &hits[i]);
        if (status != RPB_OK) return status;
    }
    to = rpb_scratch_reserve(scene, RPB_MOST_SCALAR_BYTES);
    if (!to) return RPB_ERROR_OUT_OF_MEMORY;
    *result = rpb_scratch_end(scene, rpb_put_integer(to, 5, scene->tick));
    return RPB_OK;
}

static rpb_status answer(rpb_dcl_scene *scene, const request *asked, const rpb_hit *hits,
                         size_t count)
{
    rpb_crdt_write write = {.is_present = true};
    rpb_status status = write_result(scene, asked, hits, count, &write.bytes);
    size_t growth = rpb_state_growth(asked->entity->values[RPB_RAYCAST_RESULT], write);
    bool is_cut =
        count > 1 && growth > 0 && scene->state_bytes + growth > scene->options.max_state_bytes;
    if (status == RPB_OK && is_cut) status = write_result(scene, asked, hits, 1, &write.bytes);
    if (status == RPB_OK)
        status = rpb_state_put(scene, asked->entity, RPB_RAYCAST_RESULT, write.bytes);
    if (status != RPB_OK) return status;
    if (is_cut)
        rpb_dcl_warn(scene, &asked->entity->id, "RaycastResult cut to its nearest hit",
                     "the scene's components take too many bytes");

    scene->work += count > 1 ? count : 1;
    scene->lists[RPB_LIST_CASTING].cursor = asked->entity->links[RPB_LIST_CASTING].next;
    if (!asked->raycast.is_continuous) rpb_unlist(scene, RPB_LIST_CASTING, asked->entity);
    return RPB_OK;
}

// Casts one batch, and answers as much of it as the quota allows.
rpb_status rpb_cast_rays(rpb_dcl_scene *scene)
{
    request requests[RAYS_A_BATCH];
    rpb_ray rays[RAYS_A_BATCH];
    rpb_hit hits[RAYS_A_BATCH];
    uint64_t most = scene->host->options.clock ? RAYS_A_BATCH : scene->allowance - scene->work;
    size_t count = 0, ray_count = 0;
    for (rpb_entity *entity = scene->lists[RPB_LIST_CASTING].cursor;
         entity && count < RAYS_A_BATCH && count < most;
         entity = entity->links[RPB_LIST_CASTING].next, count++) {
        requests[count] = read_request(scene, entity);
        if (requests[count].raycast.query == RPB_HIT_FIRST) rays[ray_count++] = requests[count].ray;
    }
    const rpb_cast_options options = rpb_dcl_cast_options(scene);
    if (ray_count > 0) rpb_cast_batch(scene->world, rays, ray_count, &options, hits);

    rpb_status status = RPB_OK;
    const rpb_hit *first = hits;
    for (size_t i = 0; i < count && status == RPB_OK; i++) {
        if (requests[i].raycast.query == RPB_HIT_FIRST) {
            status = answer(scene, &requests[i], first, !(first->flags & RPB_HIT_MISS));
            first++;
            continue;
        }
        size_t hit_count = 0;
        if (requests[i].ray.mask != 0) status = find_all_hits(scene, &requests[i], &hit_count);
        if (status == RPB_OK) status = answer(scene, &requests[i], scene->hits, hit_count);
        if (!rpb_quota_is_left(scene)) break;
    }
    return status;
}
