// Entities wait in the order in which they last changed, and are counted once they have rested.
#include "decentraland/scene/settle.h"

enum {
    LEAST_ADDED = 64, // A tree built a collider at a time is worth rebuilding once most is new.
    RESTED_SHARE = 8, // Of the scene's triangles and colliders.
    LONGEST_REST = 1023,
    TRIANGLES_A_UNIT = 2, // Of work, as in loading a model.
};

void rpb_set_triangle_count(rpb_dcl_scene *scene, rpb_entity *entity, uint64_t count)
{
    scene->settling.triangle_count += count - entity->triangle_count;
    entity->triangle_count = count;
}

void rpb_unsettle(rpb_dcl_scene *scene, rpb_entity *entity)
{
    rpb_unlist(scene, RPB_LIST_UNSETTLED, entity);
    if (entity->triangle_count == 0) return;
    entity->unsettled_in = scene->tick;
    rpb_enlist(scene, RPB_LIST_UNSETTLED, entity);
}

rpb_status rpb_settle_world(rpb_dcl_scene *scene)
{
    rpb_settling *s = &scene->settling;
    const rpb_entity_list *waiting = &scene->lists[RPB_LIST_UNSETTLED];
    while (waiting->first && scene->tick - waiting->first->unsettled_in >= s->rest) {
        s->rested_count += waiting->first->triangle_count;
        rpb_unlist(scene, RPB_LIST_UNSETTLED, waiting->first);
    }
    uint64_t size = scene->collider_count + s->triangle_count / TRIANGLES_A_UNIT;
    bool is_mostly_new = s->added_count >= LEAST_ADDED && s->added_count >= size;
    bool has_settled = s->rested_count > 0 &&
                       RESTED_SHARE * s->rested_count >= s->triangle_count + scene->collider_count;
    if (!is_mostly_new && !has_settled) return RPB_OK;

    scene->work += size;
    rpb_status status = rpb_world_optimize(scene->world);
    if (status != RPB_OK) return status;
    while (waiting->first)
        rpb_unlist(scene, RPB_LIST_UNSETTLED, waiting->first);
    s->added_count = 0;
    s->rested_count = 0;
    if (has_settled && s->rest < LONGEST_REST) s->rest = 2 * s->rest + 1;
    return RPB_OK;
}
