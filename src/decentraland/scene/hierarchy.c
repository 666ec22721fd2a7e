// Works out world matrices, for only the entities that moved and those under them (ADR-153).
// Nothing here recurses, so a chain may be as deep as there are entities.
#include "decentraland/scene/billboard.h"
#include "decentraland/scene/stages.h"

rpb_status rpb_spread_staleness(rpb_dcl_scene *scene, rpb_entity *entity)
{
    for (rpb_entity *child = entity->children.first; child;
         child = child->links[RPB_LIST_SIBLINGS].next)
        rpb_enlist(scene, RPB_LIST_STALE, child);
    return RPB_OK;
}

static rpb_world_matrix compose(const rpb_entity *parent, const rpb_trs *local)
{
    rpb_dquat turn = rpb_dquat_widen(local->rotation), unit = rpb_dquat_normalize(turn);
    if (turn.x == 0 && turn.y == 0 && turn.z == 0) turn = unit;
    rpb_dmat own = rpb_rotation_matrix(turn, rpb_widen(local->scale));
    if (!parent) return (rpb_world_matrix){own, rpb_widen(local->position), unit};

    const rpb_dmat *above = &parent->world.linear;
    return (rpb_world_matrix){
        {rpb_apply(above, own.x), rpb_apply(above, own.y), rpb_apply(above, own.z)},
        rpb_add(rpb_apply(above, rpb_widen(local->position)), parent->world.position),
        rpb_dquat_multiply(parent->world.rotation, unit)};
}

static double signed_length(rpb_dvec column, rpb_dvec axis)
{
    return copysign(rpb_length(column), rpb_dot(column, axis));
}

// A Billboard replaces the world rotation, and keeps the position and the scale (ADR-198).
static void face_target(rpb_entity *entity, const rpb_entity *parent)
{
    rpb_world_matrix *world = &entity->world;
    uint32_t mode = rpb_read_billboard(rpb_bytes_of(entity, RPB_BILLBOARD), RPB_CHECKED).mode;
    if (mode == 0 || entity->facing == RPB_FACING_NOTHING) return;
    rpb_dmat axes = rpb_rotation_matrix(world->rotation, (rpb_dvec){1, 1, 1});
    rpb_dvec scale = {signed_length(world->linear.x, axes.x),
                      signed_length(world->linear.y, axes.y),
                      signed_length(world->linear.z, axes.z)};
    if (entity->facing == RPB_FACING_TARGET)
        world->rotation = rpb_billboard_rotation(mode, world->position, world->rotation,
                                                 entity->faced_position, entity->faced_rotation);
    else
        world->rotation = parent
                              ? rpb_dquat_multiply(parent->world.rotation, entity->faced_rotation)
                              : entity->faced_rotation;
    world->linear = rpb_rotation_matrix(world->rotation, scale);
}

static void place(rpb_dcl_scene *scene, rpb_entity *entity, const rpb_entity *parent)
{
    rpb_world_matrix before = entity->world;
    entity->world =
        compose(parent, entity->is_attached ? &entity->anchor : &entity->transform.local);
    if (rpb_is_listed(entity, RPB_LIST_BILLBOARDS)) face_target(entity, parent);
    rpb_unlist(scene, RPB_LIST_STALE, entity);
    scene->work++;
    if (RPB_SAME_BITS(before, entity->world) || !(entity->has_primitive || entity->shows_asset))
        return;
    entity->matrix_changed = true;
    rpb_enlist(scene, RPB_LIST_MOVED, entity);
}

// The member of a cycle that took its parent last, and so closed it.
static rpb_entity *offender_of(rpb_entity *member)
{
    rpb_entity *latest = member;
    for (rpb_entity *other = member->parent; other != member; other = other->parent)
        if (other->parent_serial > latest->parent_serial) latest = other;
    return latest;
}

// Climbs through stale ancestors, leaving a way back down, and returns the highest. If they form a
// cycle, `*member` gets one of it.
static rpb_entity *climb(rpb_entity *entity, rpb_entity **member)
{
    *member = NULL;
    entity->climbed_from = entity;
    for (rpb_entity *parent;
         (parent = rpb_parent_in_force(entity)) != NULL && rpb_is_listed(parent, RPB_LIST_STALE);
         entity = parent) {
        if (parent->climbed_from) {
            *member = parent;
            break;
        }
        parent->climbed_from = entity;
    }
    return entity;
}

// Any change to a cycle makes all of it stale, so it is found afresh each time and needs no state.
// Its offender hangs on the root, and the next climb stops there.
rpb_status rpb_update_matrix(rpb_dcl_scene *scene, rpb_entity *entity)
{
    while (rpb_is_listed(entity, RPB_LIST_STALE)) {
        rpb_entity *member;
        for (rpb_entity *at = climb(entity, &member), *below; at; at = below) {
            below = at == entity ? NULL : at->climbed_from;
            at->climbed_from = NULL;
            if (!member) place(scene, at, rpb_parent_in_force(at));
        }
        if (member) place(scene, offender_of(member), NULL);
    }
    return RPB_OK;
}
