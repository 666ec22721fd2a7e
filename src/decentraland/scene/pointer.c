// Turns the embedder's pointer and buttons, and the proximity target, into PointerEventsResult.
#include "decentraland/scene/entities.h"
#include "decentraland/scene/hits.h"
#include "decentraland/scene/pointing.h"
#include "decentraland/scene/stages.h"
#include "decentraland/scene/state.h"

static rpb_pointing point(const rpb_dcl_scene *scene, const rpb_dcl_pointer *pointer)
{
    const rpb_cast_options options = rpb_dcl_cast_options(scene);
    rpb_pointing at = {.interaction = RPB_BY_CURSOR,
                       .ray = rpb_pointer_ray(scene, pointer, INFINITY)};
    if (!rpb_cast(scene->world, &at.ray, &options, &at.hit)) return at;
    const rpb_entity *entity = rpb_entity_find(scene, rpb_hit_entity(&at.hit));
    if (!entity || !rpb_has(entity, RPB_POINTER_EVENTS) ||
        rpb_is_hidden_by_a_neighbour(scene, pointer, at.hit.distance))
        return at;
    at.entity = entity;
    at.player_distance = rpb_distance_from(scene, RPB_PLAYER, at.hit.position);
    at.camera_distance = rpb_distance_from(scene, RPB_CAMERA, at.hit.position);
    return at;
}

// With no hit it goes to the root, where the SDK looks for presses that are on nothing.
static rpb_status send_event(rpb_dcl_scene *scene, rpb_pointer_event event, uint32_t button,
                             const rpb_ray *ray, const rpb_hit *hit)
{
    scene->scratch.size = 0;
    uint8_t *to = rpb_scratch_reserve(scene, RPB_MOST_SCALAR_BYTES);
    if (!to) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_scratch_end(scene, rpb_put_integer(to, 1, button));
    if (hit && rpb_scratch_hit(scene, 2, ray, hit) != RPB_OK) return RPB_ERROR_OUT_OF_MEMORY;
    to = rpb_scratch_reserve(scene, (size_t)3 * RPB_MOST_SCALAR_BYTES);
    if (!to) return RPB_ERROR_OUT_OF_MEMORY;
    to = rpb_put_integer(to, 4, event);
    to = rpb_put_integer(to, 5, ++scene->pointer_timestamp);
    rpb_slice bytes = rpb_scratch_end(scene, rpb_put_integer(to, 7, scene->tick));
    return rpb_state_append(scene, hit ? rpb_hit_entity(hit) : RPB_ROOT, RPB_POINTER_RESULT_ID,
                            bytes);
}

// The SDK looks for "any button" among the real ones, so that is sent as the pointer's.
static rpb_status send_crossing(rpb_dcl_scene *scene, rpb_pointer_event event, uint32_t buttons,
                                const rpb_focus *focus)
{
    if (buttons >> RPB_ANY_BUTTON & 1) buttons = (buttons & ~(1u << RPB_ANY_BUTTON)) | 1;
    rpb_status status = RPB_OK;
    for (uint32_t button = 0; buttons != 0 && status == RPB_OK; button++, buttons >>= 1)
        if (buttons & 1) status = send_event(scene, event, button, &focus->ray, &focus->hit);
    return status;
}

// Each entry is entered and left at its own reach.
static rpb_status move_focus(rpb_dcl_scene *scene, rpb_focus *focus, const rpb_pointing *at)
{
    bool is_cursor = at->interaction == RPB_BY_CURSOR;
    rpb_pointer_event enter = is_cursor ? RPB_HOVER_ENTER : RPB_PROXIMITY_ENTER,
                      leave = is_cursor ? RPB_HOVER_LEAVE : RPB_PROXIMITY_LEAVE;
    rpb_focus last = *focus;
    *focus = (rpb_focus){rpb_buttons_in_reach(at, enter), rpb_buttons_in_reach(at, leave), at->ray,
                         at->hit};
    bool stays = last.hit.id == at->hit.id;
    uint32_t left = last.leaving & ~(stays ? focus->leaving : 0);
    uint32_t entered = focus->entering & ~(stays ? last.entering : 0);

    // What has been deleted, or has stopped listening, is not told. At no distance, all is in
    // reach.
    const rpb_pointing still = {.interaction = at->interaction,
                                .entity = rpb_entity_find(scene, rpb_hit_entity(&last.hit))};
    if (left != 0) left &= rpb_buttons_in_reach(&still, leave);
    rpb_status status = send_crossing(scene, leave, left, &last);
    return status == RPB_OK ? send_crossing(scene, enter, entered, focus) : status;
}

// It goes to what the pointer is on, unless the proximity target takes it with a higher priority.
static rpb_status send_press(rpb_dcl_scene *scene, const rpb_pointing *at, const rpb_press *press)
{
    rpb_pointer_event event = press->is_down ? RPB_POINTER_DOWN : RPB_POINTER_UP;
    int64_t priority = rpb_press_priority(at, event, press->button);
    if (rpb_press_priority(&scene->nearby, event, press->button) > priority)
        return send_event(scene, event, press->button, &scene->nearby.ray, &scene->nearby.hit);
    return send_event(scene, event, press->button, &at->ray,
                      priority != RPB_NOT_HEARD ? &at->hit : NULL);
}

// Moves a focus to one place, with a press there or NULL. All of it is sent, or none.
static rpb_status visit(rpb_dcl_scene *scene, rpb_focus *focus, rpb_pointing at,
                        const rpb_press *press)
{
    size_t reply_size = scene->reply.size;
    uint32_t timestamp = scene->pointer_timestamp;
    rpb_focus before = *focus;
    rpb_status status = move_focus(scene, focus, &at);
    if (status == RPB_OK && press) status = send_press(scene, &at, press);
    if (status == RPB_OK) return RPB_OK;
    scene->reply.size = reply_size;
    scene->pointer_timestamp = timestamp;
    *focus = before;
    return status;
}

rpb_status rpb_update_pointer(rpb_dcl_scene *scene)
{
    const rpb_dcl_host *host = scene->host;
    if (host->press_count - scene->next_press > RPB_KEPT_PRESSES) {
        rpb_dcl_warn(scene, NULL, "presses dropped", "more than 256 came between two ticks");
        scene->next_press = host->press_count - RPB_KEPT_PRESSES;
    }
    rpb_status status = RPB_OK;
    scene->nearby.interaction = RPB_BY_PROXIMITY;
    if (scene->nearby.entity || scene->approached.entering || scene->approached.leaving)
        status = visit(scene, &scene->approached, scene->nearby, NULL);
    while (status == RPB_OK && scene->next_press < host->press_count) {
        const rpb_press *press = &host->presses[scene->next_press % RPB_KEPT_PRESSES];
        status = visit(scene, &scene->hovered, point(scene, &press->pointer), press);
        if (status == RPB_OK) scene->next_press++;
    }
    if (status == RPB_OK && host->has_pointer)
        status = visit(scene, &scene->hovered, point(scene, &host->pointer), NULL);
    if (status == RPB_OK) scene->nearby.entity = NULL;
    return status;
}
