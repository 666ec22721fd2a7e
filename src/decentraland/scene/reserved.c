// Writes the reserved entities' components (ADR-219), and places the avatars' capsules.
#include "decentraland/scene/entities.h"
#include "decentraland/scene/stages.h"
#include "decentraland/scene/state.h"

enum { MOST_BYTES = 96 }; // Of any component here.

static rpb_status write_engine_info(rpb_dcl_scene *scene, rpb_entity *root)
{
    uint8_t bytes[MOST_BYTES];
    uint8_t *to = rpb_put_integer(bytes, 1, (uint32_t)(scene->host->frame - scene->first_frame));
    to = rpb_put_float(to, 2, (float)(scene->host->time - scene->first_time));
    to = rpb_put_integer(to, 3, scene->tick);
    return rpb_state_put(scene, root, RPB_ENGINE_INFO, (rpb_slice){bytes, (size_t)(to - bytes)});
}

static uint8_t *put_insets(uint8_t *to, uint32_t number, rpb_dcl_insets insets)
{
    uint8_t *start = rpb_open_message(to, number);
    to = rpb_put_float(start, 1, insets.top);
    to = rpb_put_float(to, 2, insets.left);
    to = rpb_put_float(to, 3, insets.right);
    return rpb_close_message(start, rpb_put_float(to, 4, insets.bottom));
}

static rpb_status write_canvas(rpb_dcl_scene *scene, rpb_entity *root)
{
    const rpb_dcl_canvas *canvas = &scene->host->canvas;
    uint8_t bytes[MOST_BYTES], *to = rpb_put_float(bytes, 1, canvas->device_pixel_ratio);
    to = rpb_put_integer(to, 2, (uint32_t)canvas->width);
    to = rpb_put_integer(to, 3, (uint32_t)canvas->height);
    to = put_insets(to, 4, canvas->interactable_area);
    to = put_insets(to, 5, canvas->screen_inset_area);
    return rpb_state_update(scene, root, RPB_CANVAS_INFO, bytes, to);
}

static rpb_status write_camera_state(rpb_dcl_scene *scene, rpb_entity *entity)
{
    const rpb_dcl_camera *camera = &scene->host->camera;
    uint8_t bytes[MOST_BYTES];
    rpb_status status = rpb_state_update(scene, entity, RPB_POINTER_LOCK, bytes,
                                         rpb_put_integer(bytes, 1, camera->pointer_is_locked));
    // Scenes take MainCamera to be there, and change it in place.
    if (status == RPB_OK && !entity->values[RPB_MAIN_CAMERA])
        status = rpb_state_update(scene, entity, RPB_MAIN_CAMERA, bytes, bytes);
    if (status != RPB_OK || scene->host->options.window_idle_component == 0) return status;
    return camera->window_is_idle ? rpb_state_update(scene, entity, RPB_WINDOW_IDLE, bytes, bytes)
                                  : rpb_state_delete(scene, entity, RPB_WINDOW_IDLE);
}

static rpb_status place_capsule(rpb_dcl_scene *scene, uint64_t id, const rpb_avatar *avatar,
                                uint32_t layers)
{
    const rpb_dcl_pose *feet = &avatar->pose;
    rpb_collider_desc present = {0}, wanted = rpb_collider(id, avatar->capsule);
    wanted.layers = layers;
    wanted.transform.position =
        rpb_narrow(rpb_into_scene(scene, feet->x, feet->y + avatar->height / 2.0, feet->z));
    if (rpb_world_get(scene->world, id, 0, &present) == RPB_OK && present.shape == wanted.shape) {
        if (RPB_SAME_BITS(present.transform, wanted.transform)) return RPB_OK;
        return rpb_world_move(scene->world, id, 0, &wanted.transform);
    }
    (void)rpb_world_remove(scene->world, id, 0);
    return rpb_world_add(scene->world, &wanted);
}

// The embedder may change its list before this tick gets to its TriggerAreas.
static rpb_status note_guests(rpb_dcl_scene *scene)
{
    const rpb_dcl_host *host = scene->host;
    if (!rpb_occupants_reserve(scene, &scene->guests, host->other_count))
        return RPB_ERROR_OUT_OF_MEMORY;
    scene->guests.count = host->other_count;
    for (size_t i = 0; i < host->other_count; i++)
        scene->guests.items[i] = (rpb_occupant){host->others[i].entity, RPB_LAYER_PLAYER,
                                                rpb_pose_in_scene(scene, &host->others[i].pose)};
    return RPB_OK;
}

static rpb_status place_avatars(rpb_dcl_scene *scene)
{
    const rpb_dcl_host *host = scene->host;
    for (; scene->avatar_count > host->other_count; scene->avatar_count--)
        (void)rpb_world_remove(scene->world, RPB_PLAYER_COLLIDER + scene->avatar_count, 0);
    scene->avatar_count = host->other_count;

    rpb_status status = scene->lists[RPB_LIST_TRIGGERS].first ? note_guests(scene) : RPB_OK;
    if (status == RPB_OK && host->player.capsule)
        status = place_capsule(scene, RPB_PLAYER_COLLIDER, &host->player,
                               RPB_LAYER_PLAYER | RPB_LAYER_MAIN_PLAYER);
    for (size_t i = 0; i < host->other_count && status == RPB_OK; i++)
        status =
            place_capsule(scene, RPB_PLAYER_COLLIDER + 1 + i, &host->others[i], RPB_LAYER_PLAYER);
    return status;
}

rpb_status rpb_update_reserved(rpb_dcl_scene *scene)
{
    const rpb_dcl_host *host = scene->host;
    rpb_entity *root = rpb_entity_find(scene, RPB_ROOT),
               *camera = rpb_entity_find(scene, RPB_CAMERA);
    if (scene->tick == 0) scene->first_time = scene->last_time = host->time;

    rpb_status status = place_avatars(scene);
    if (status == RPB_OK)
        status = rpb_state_place(scene, rpb_entity_find(scene, RPB_PLAYER),
                                 host->player.capsule ? rpb_pose_in_scene(scene, &host->player.pose)
                                                      : rpb_no_transform().local);
    if (status == RPB_OK && scene->shot.entity == 0)
        status = rpb_state_place(scene, camera, rpb_embedders_camera(scene));
    if (status == RPB_OK) status = write_camera_state(scene, camera);
    if (status == RPB_OK) status = write_canvas(scene, root);
    if (status == RPB_OK && host->realm)
        status = rpb_state_update(scene, root, RPB_REALM_INFO, host->realm,
                                  host->realm + host->realm_size);
    if (status == RPB_OK) status = write_engine_info(scene, root);
    if (status != RPB_OK) return status;
    scene->tick_seconds = host->time - scene->last_time;
    scene->last_time = host->time;
    return RPB_OK;
}
