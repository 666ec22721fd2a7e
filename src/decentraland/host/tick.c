// Runs a scene's tick as a list of stages, stopping wherever its quota runs out.
#include "decentraland/host/tick.h"

#include "decentraland/host/scenes.h"
#include "decentraland/scene/settle.h"
#include "decentraland/scene/stages.h"

enum { NO_LIST = RPB_LIST_COUNT, MOST_FACING_ROUNDS = 4 };

// A stage has `each`, for every entity of its list; or `some`, for the next few of it; or `once`.
typedef struct stage {
    int list;
    rpb_status (*each)(rpb_dcl_scene *scene, rpb_entity *entity);
    rpb_status (*some)(rpb_dcl_scene *scene);
    rpb_status (*once)(rpb_dcl_scene *scene);
} stage;

enum {
    MESSAGES,
    MODELS,
    SHOT,
    RESERVED,
    TWEENS,
    ATTACHMENTS,
    SPREAD,
    MATRICES,
    CAMERA,
    BILLBOARDS
};

static const stage stages[] = {
    [MESSAGES] = {NO_LIST, .some = rpb_apply_message},
    [MODELS] = {RPB_LIST_LOADING, .each = rpb_load_model},
    [SHOT] = {NO_LIST, .once = rpb_choose_camera},
    [RESERVED] = {NO_LIST, .once = rpb_update_reserved},
    [TWEENS] = {RPB_LIST_TWEENING, .each = rpb_step_tween},
    [ATTACHMENTS] = {RPB_LIST_ATTACHED, .each = rpb_follow_avatar},
    [SPREAD] = {RPB_LIST_STALE, .each = rpb_spread_staleness},
    [MATRICES] = {RPB_LIST_STALE, .each = rpb_update_matrix},
    [CAMERA] = {NO_LIST, .once = rpb_follow_virtual_camera},
    [BILLBOARDS] = {RPB_LIST_BILLBOARDS, .each = rpb_watch_target},
    {RPB_LIST_ANIMATED, .each = rpb_step_animator},
    {RPB_LIST_RESHAPED, .each = rpb_remake_colliders},
    {RPB_LIST_MOVED, .some = rpb_move_colliders},
    {NO_LIST, .once = rpb_settle_world},
    {RPB_LIST_TRIGGERS, .each = rpb_watch_trigger_area},
    {RPB_LIST_MODE_AREAS, .each = rpb_watch_mode_area},
    {NO_LIST, .once = rpb_update_camera_mode},
    {NO_LIST, .once = rpb_update_pointer_info},
    {RPB_LIST_PROXIMITY, .each = rpb_weigh_nearness},
    {NO_LIST, .once = rpb_update_pointer},
    {RPB_LIST_CASTING, .some = rpb_cast_rays},
};

static bool has_more(const rpb_dcl_scene *scene, const stage *now)
{
    if (scene->stage == MESSAGES) return scene->batch_offset < scene->batches->size;
    return now->list != NO_LIST && scene->lists[now->list].cursor;
}

static rpb_status take_step(rpb_dcl_scene *scene, const stage *now)
{
    if (now->some) return now->some(scene);
    rpb_entity_list *list = &scene->lists[now->list];
    rpb_entity *entity = list->cursor;
    rpb_status status = now->each(scene, entity);
    if (status == RPB_OK && list->cursor == entity) list->cursor = entity->links[now->list].next;
    return status;
}

// A billboard that has turned may carry another's target, so matrices are worked out again until
// none turns. That is bounded, since two can chase each other for ever. The camera moves only
// once a tick, and what it carries follows before any billboard turns.
static uint32_t next_stage(rpb_dcl_scene *scene)
{
    if (scene->stage == CAMERA && scene->lists[RPB_LIST_STALE].first) return SPREAD;
    if (scene->stage == BILLBOARDS && scene->lists[RPB_LIST_STALE].first &&
        scene->facing_rounds++ < MOST_FACING_ROUNDS)
        return SPREAD;
    return scene->stage + 1;
}

static void end_tick(rpb_dcl_scene *scene)
{
    rpb_message_batch *batch = scene->batches;
    scene->batches = batch->next;
    scene->batch_count--;
    if (scene->tick > 0) scene->waiting_bytes -= batch->size;
    rpb_message_batch_free(scene, batch);
    scene->batch_offset = 0;
    scene->stage = scene->facing_rounds = 0;
    scene->tick++;
    if (scene->options.reply)
        scene->options.reply(scene->options.context, scene->reply.data, scene->reply.size);
    scene->reply.size = 0;
}

rpb_status rpb_tick_run(rpb_dcl_scene *scene)
{
    while (scene->stage < sizeof stages / sizeof *stages) {
        const stage *now = &stages[scene->stage];
        if (!scene->stage_has_begun && now->list != NO_LIST)
            scene->lists[now->list].cursor = scene->lists[now->list].first;
        scene->stage_has_begun = true;

        rpb_status status = now->once ? now->once(scene) : RPB_OK;
        while (status == RPB_OK && has_more(scene, now) && rpb_quota_is_left(scene))
            status = take_step(scene, now);
        if (status != RPB_OK || has_more(scene, now)) return status;

        scene->stage_has_begun = false;
        if (scene->stage == MODELS && scene->tick == 0 && scene->lists[RPB_LIST_LOADING].first)
            return RPB_OK;
        scene->stage = next_stage(scene);
    }
    end_tick(scene);
    return RPB_OK;
}
