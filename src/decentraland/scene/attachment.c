// Carries entities on avatars' anchors (AvatarAttach), and tells the scene where they are.
//
// An entity's `transform` stays the one that the scene wrote. What the scene is told in its place
// is kept only as a component, so it never moves anything.
#include "core/base/letter_case.h"
#include "decentraland/scene/stages.h"
#include "decentraland/scene/state.h"

// NULL if there is no such avatar.
static const rpb_avatar *find_avatar(const rpb_dcl_host *host, rpb_slice name)
{
    char id[RPB_AVATAR_ID_SIZE] = {0};
    if (name.size == 0) return &host->player;
    if (name.size >= sizeof id) return NULL;
    rpb_lower_text(memcpy(id, name.data, name.size), name.size);
    if (memcmp(id, host->player.id, sizeof id) == 0) return &host->player;
    for (size_t i = 0; i < host->other_count; i++)
        if (memcmp(id, host->others[i].id, sizeof id) == 0) return &host->others[i];
    return NULL;
}

// As the explorers write it: the rotation is in the avatar's axes, but the offset from its feet is
// in the world's. The scale and the parent are the scene's own.
static rpb_transform_component relative_to(const rpb_dcl_pose *feet, const rpb_dcl_pose *anchor,
                                           rpb_transform_component own)
{
    rpb_dquat back = rpb_dquat_conjugate(rpb_dquat_normalize(rpb_dquat_widen(feet->rotation)));
    rpb_dquat turn = rpb_dquat_multiply(back, rpb_dquat_widen(anchor->rotation));
    own.local.rotation = rpb_dquat_narrow_plainly(rpb_dquat_normalize(turn));
    own.local.position =
        rpb_narrow((rpb_dvec){anchor->x - feet->x, anchor->y - feet->y, anchor->z - feet->z});
    return own;
}

// The scene's own Transform is in force again, so the scene gets it back.
static rpb_status detach(rpb_dcl_scene *scene, rpb_entity *entity)
{
    if (entity->is_attached) rpb_enlist(scene, RPB_LIST_STALE, entity);
    entity->is_attached = false;
    if (!rpb_has(entity, RPB_TRANSFORM)) return RPB_OK;
    return rpb_state_update_transform(scene, entity, entity->transform);
}

rpb_status rpb_follow_avatar(rpb_dcl_scene *scene, rpb_entity *entity)
{
    scene->work++;
    if (!rpb_has(entity, RPB_AVATAR_ATTACH)) {
        rpb_status status = detach(scene, entity);
        if (status == RPB_OK) rpb_unlist(scene, RPB_LIST_ATTACHED, entity);
        return status;
    }
    rpb_avatar_attach attach =
        rpb_read_avatar_attach(rpb_bytes_of(entity, RPB_AVATAR_ATTACH), RPB_CHECKED);
    const rpb_avatar *avatar = find_avatar(scene->host, attach.avatar);
    if (!avatar) return detach(scene, entity);

    const rpb_dcl_pose *pose =
        attach.anchor < RPB_DCL_ANCHOR_COUNT ? &avatar->anchors[attach.anchor] : &avatar->pose;
    rpb_trs anchor = avatar->capsule ? rpb_pose_in_scene(scene, pose) : rpb_no_transform().local;
    if (!entity->is_attached || !RPB_SAME_BITS(entity->anchor, anchor))
        rpb_enlist(scene, RPB_LIST_STALE, entity);
    entity->is_attached = true;
    entity->anchor = anchor;
    return rpb_state_update_transform(scene, entity,
                                      relative_to(&avatar->pose, pose, entity->transform));
}
