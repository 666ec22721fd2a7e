// Takes a tick of what the renderer moves: tweens, billboards and animations.
#include "decentraland/scene/assets.h"
#include "decentraland/scene/entities.h"
#include "decentraland/scene/stages.h"
#include "decentraland/scene/state.h"

static rpb_status send_tween(rpb_dcl_scene *scene, rpb_entity *entity, rpb_tween_report report,
                             rpb_transform_component transform)
{
    rpb_status status =
        report.moved ? rpb_state_update_transform(scene, entity, transform) : RPB_OK;
    if (status != RPB_OK) return status;
    uint8_t bytes[2 * RPB_MOST_SCALAR_BYTES];
    uint8_t *end = rpb_put_float(rpb_put_integer(bytes, 1, report.status), 2, report.current_time);
    if (!entity->tween_is_new) return rpb_state_update(scene, entity, RPB_TWEEN_STATE, bytes, end);
    return rpb_state_put(scene, entity, RPB_TWEEN_STATE, (rpb_slice){bytes, (size_t)(end - bytes)});
}

rpb_status rpb_step_tween(rpb_dcl_scene *scene, rpb_entity *entity)
{
    scene->work++;
    if (!rpb_has(entity, RPB_TWEEN)) {
        rpb_status status = rpb_state_delete(scene, entity, RPB_TWEEN_STATE);
        if (status == RPB_OK) rpb_unlist(scene, RPB_LIST_TWEENING, entity);
        return status;
    }
    rpb_tween_progress progress = entity->tween;
    rpb_transform_component transform = entity->transform;
    rpb_tween_report report = rpb_tween_step(rpb_bytes_of(entity, RPB_TWEEN), entity->tween_is_new,
                                             scene->tick_seconds, &progress, &transform.local);
    rpb_status status = send_tween(scene, entity, report, transform);
    if (status != RPB_OK) return status;

    entity->tween = progress;
    entity->tween_is_new = false;
    entity->transform = transform;
    if (report.moved) rpb_enlist(scene, RPB_LIST_STALE, entity);
    if (report.status != RPB_TWEEN_ACTIVE) rpb_unlist(scene, RPB_LIST_TWEENING, entity);
    return RPB_OK;
}

// A billboard with no target stays as it is, until the scene gives it another rotation.
static void hold_facing(rpb_dcl_scene *scene, rpb_entity *entity)
{
    if (entity->facing == RPB_FACING_TARGET) {
        const rpb_entity *parent = rpb_parent_in_force(entity);
        rpb_dquat turn = entity->world.rotation;
        if (parent) turn = rpb_dquat_multiply(rpb_dquat_conjugate(parent->world.rotation), turn);
        entity->facing = RPB_FACING_HELD;
        entity->faced_rotation = rpb_dquat_normalize(turn);
    }
    if (entity->facing == RPB_FACING_HELD &&
        !RPB_SAME_BITS(entity->held_over, entity->transform.local.rotation)) {
        entity->facing = RPB_FACING_NOTHING;
        rpb_enlist(scene, RPB_LIST_STALE, entity);
    }
}

rpb_status rpb_watch_target(rpb_dcl_scene *scene, rpb_entity *entity)
{
    rpb_billboard billboard = rpb_read_billboard(rpb_bytes_of(entity, RPB_BILLBOARD), RPB_CHECKED);
    const rpb_entity *target = rpb_entity_find(scene, billboard.target);
    scene->work++;
    if (!rpb_exists(target)) {
        hold_facing(scene, entity);
        return RPB_OK;
    }
    if (entity->facing != RPB_FACING_TARGET ||
        !RPB_SAME_BITS(entity->faced_position, target->world.position) ||
        !RPB_SAME_BITS(entity->faced_rotation, target->world.rotation))
        rpb_enlist(scene, RPB_LIST_STALE, entity);
    entity->facing = RPB_FACING_TARGET;
    entity->faced_position = target->world.position;
    entity->faced_rotation = target->world.rotation;
    entity->held_over = entity->transform.local.rotation;
    return RPB_OK;
}

rpb_status rpb_step_animator(rpb_dcl_scene *scene, rpb_entity *entity)
{
    double seconds = entity->animator_has_run ? scene->tick_seconds : 0;
    entity->animator_has_run = true;
    if (entity->animator_is_new) {
        bool has_component = rpb_has(entity, RPB_ANIMATOR);
        rpb_slice component = has_component ? rpb_bytes_of(entity, RPB_ANIMATOR) : (rpb_slice){0};
        rpb_animator_set(entity->animator, has_component ? &component : NULL);
        entity->animator_is_new = false;
    }
    if (rpb_animator_step(entity->animator, seconds)) rpb_enlist(scene, RPB_LIST_MOVED, entity);
    scene->work += 1 + entity->asset->model->node_count / 8;
    return RPB_OK;
}
