// Chooses the proximity target: the one entity in front of the player that hears of being near.
#include "rayprobe/sweep.h"

#include "decentraland/scene/entities.h"
#include "decentraland/scene/pointing.h"
#include "decentraland/scene/stages.h"

// In metres. A point that is this near to straight above or below is in no direction; and a wall
// that is flush with it does not hide it.
static const double slack = 1e-3;

// How far from `centre` an entity's entries for proximity can reach; negative if it has none.
static double farthest_reach(const rpb_dcl_scene *scene, const rpb_entity *entity, rpb_vec3 centre)
{
    double farthest = -1;
    rpb_proto_fields entries = rpb_pointer_entries(entity, RPB_CHECKED);
    for (rpb_pointer_entry entry; rpb_next_pointer_entry(&entries, &entry);) {
        if (entry.interaction != RPB_BY_PROXIMITY) continue;
        farthest = rpb_max(farthest, entry.player_reach);
        if (entry.camera_reach < 0) continue;
        double camera = rpb_distance_from(scene, RPB_CAMERA, centre);
        farthest = rpb_max(farthest, camera + entry.camera_reach + slack);
    }
    return farthest;
}

static bool is_of_entity(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)ray_index;
    (void)part;
    return id == ((const rpb_entity *)context)->id;
}

// Within 60 degrees to either side, seen from above.
static bool is_in_front(const rpb_dcl_scene *scene, rpb_dvec offset)
{
    rpb_dvec ahead = rpb_entity_find(scene, RPB_PLAYER)->world.linear.z;
    ahead.y = offset.y = 0;
    double along = rpb_dot(ahead, offset), squared = rpb_dot(offset, offset);
    return squared >= slack * slack && along > 0 &&
           4 * along * along >= squared * rpb_dot(ahead, ahead);
}

static bool is_hidden(const rpb_dcl_scene *scene, const rpb_pointing *at)
{
    const rpb_cast_options options = rpb_dcl_cast_options(scene);
    rpb_ray ray = at->ray;
    ray.max_distance = (float)(at->hit.distance - slack);
    ray.flags = RPB_RAY_IGNORE_ID;
    ray.ignore_id = at->hit.id;
    const rpb_dcl_parcel base = scene->options.base;
    const rpb_dcl_pointer in_world = {ray.origin.x + 16.0 * base.x, ray.origin.y,
                                      ray.origin.z + 16.0 * base.y, ray.direction};
    return rpb_cast_any(scene->world, &ray, &options) ||
           rpb_is_hidden_by_a_neighbour(scene, &in_world, ray.max_distance);
}

// By priority, then the nearer, then the lower id.
static bool beats_the_best(const rpb_dcl_scene *scene, const rpb_pointing *at, int64_t priority)
{
    const rpb_pointing *best = &scene->nearby;
    if (!best->entity) return true;
    if (priority != scene->nearby_priority) return priority > scene->nearby_priority;
    if (at->hit.distance != best->hit.distance) return at->hit.distance < best->hit.distance;
    return at->hit.id < best->hit.id;
}

rpb_status rpb_weigh_nearness(rpb_dcl_scene *scene, rpb_entity *entity)
{
    rpb_collider_desc capsule = {0};
    bool has_player = rpb_world_get(scene->world, RPB_PLAYER_COLLIDER, 0, &capsule) == RPB_OK;
    rpb_vec3 centre = capsule.transform.position;
    double reach = farthest_reach(scene, entity, centre);
    if (reach < 0) {
        rpb_unlist(scene, RPB_LIST_PROXIMITY, entity);
        return RPB_OK;
    }

    scene->work++;
    rpb_pointing at = {.interaction = RPB_BY_PROXIMITY, .entity = entity};
    const rpb_cast_options options = {.predicate = is_of_entity, .context = entity};
    if (!has_player || !rpb_find_closest(scene->world, centre, rpb_saturate(reach),
                                         RPB_LAYER_POINTER, &options, &at.hit))
        return RPB_OK;
    rpb_dvec offset = rpb_sub(rpb_widen(at.hit.position), rpb_widen(centre));
    if (!is_in_front(scene, offset)) return RPB_OK;
    at.ray = (rpb_ray){.origin = centre,
                       .direction = rpb_narrow(rpb_normalize(offset)),
                       .mask = RPB_LAYER_POINTER};
    at.player_distance = at.hit.distance;
    at.camera_distance = rpb_distance_from(scene, RPB_CAMERA, at.hit.position);

    int64_t priority = rpb_highest_priority(&at);
    if (priority == RPB_NOT_HEARD || !beats_the_best(scene, &at, priority) || is_hidden(scene, &at))
        return RPB_OK;
    scene->nearby = at;
    scene->nearby_priority = priority;
    return RPB_OK;
}
