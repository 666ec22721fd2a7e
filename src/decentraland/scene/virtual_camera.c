// Takes a scene's camera entity to the VirtualCamera that its MainCamera names.
#include "decentraland/scene/entities.h"
#include "decentraland/scene/stages.h"
#include "decentraland/scene/state.h"
#include "kits/animation/turn.h"

// 0 if MainCamera names nothing that is a virtual camera.
static uint32_t named_entity(const rpb_dcl_scene *scene, const rpb_entity *camera)
{
    if (!rpb_has(camera, RPB_MAIN_CAMERA)) return 0;
    uint32_t id = rpb_read_main_camera(rpb_bytes_of(camera, RPB_MAIN_CAMERA), RPB_CHECKED);
    const rpb_entity *named = rpb_entity_find(scene, id);
    return id != RPB_CAMERA && named && rpb_has(named, RPB_VIRTUAL_CAMERA) ? id : 0;
}

rpb_status rpb_choose_camera(rpb_dcl_scene *scene)
{
    const rpb_entity *camera = rpb_entity_find(scene, RPB_CAMERA);
    uint32_t named = named_entity(scene, camera);
    rpb_camera_shot *shot = &scene->shot;
    if (named != shot->entity)
        *shot = (rpb_camera_shot){.entity = named,
                                  .is_new = true,
                                  .from = shot->entity != 0 ? camera->transform.local
                                                            : rpb_embedders_camera(scene)};
    shot->is_due = named != 0;
    return RPB_OK;
}

static rpb_dquat aim_of(const rpb_dcl_scene *scene, const rpb_entity *entity,
                        rpb_virtual_camera wanted)
{
    const rpb_entity *target = rpb_entity_find(scene, wanted.target);
    if (!wanted.has_target || wanted.target == RPB_CAMERA || !rpb_exists(target))
        return entity->world.rotation;
    rpb_dvec ahead = rpb_sub(target->world.position, entity->world.position);
    double distance = rpb_length(ahead);
    if (distance == 0 || !isfinite(distance)) return entity->world.rotation;
    return rpb_turn_to_face(ahead, entity->world.rotation);
}

static void start_transition(rpb_camera_shot *shot, rpb_virtual_camera wanted, rpb_dvec end,
                             double now)
{
    double distance = rpb_length(rpb_sub(end, rpb_widen(shot->from.position)));
    shot->seconds = wanted.speed > 0 ? distance / wanted.speed : wanted.seconds;
    shot->start_time = now;
    shot->is_new = false;
}

// It eases in and out by smoothstep, from where the camera was to where the virtual camera now is.
static rpb_trs pose_on_the_way(const rpb_camera_shot *shot, rpb_dvec position, rpb_dquat rotation,
                               double now)
{
    double elapsed = now - shot->start_time;
    if (elapsed < shot->seconds) {
        double t = elapsed / shot->seconds, eased = t * t * (3 - 2 * t);
        rpb_dvec start = rpb_widen(shot->from.position);
        position = rpb_add(start, rpb_scale(rpb_sub(position, start), eased));
        rotation = rpb_turn_between(rpb_dquat_normalize(rpb_dquat_widen(shot->from.rotation)),
                                    rotation, eased);
    }
    return (rpb_trs){rpb_narrow(position), rpb_dquat_narrow_plainly(rotation), {1, 1, 1}};
}

rpb_status rpb_follow_virtual_camera(rpb_dcl_scene *scene)
{
    rpb_camera_shot *shot = &scene->shot;
    if (!shot->is_due) return RPB_OK;
    const rpb_entity *entity = rpb_entity_find(scene, shot->entity);
    rpb_virtual_camera wanted =
        rpb_read_virtual_camera(rpb_bytes_of(entity, RPB_VIRTUAL_CAMERA), RPB_CHECKED);
    if (shot->is_new) start_transition(shot, wanted, entity->world.position, scene->last_time);
    shot->field_of_view = wanted.field_of_view;

    rpb_trs pose = pose_on_the_way(shot, entity->world.position, aim_of(scene, entity, wanted),
                                   scene->last_time);
    if (!rpb_vec3_is_finite(pose.position)) pose = shot->from;
    rpb_status status = rpb_state_place(scene, rpb_entity_find(scene, RPB_CAMERA), pose);
    if (status == RPB_OK) shot->is_due = false;
    return status;
}
