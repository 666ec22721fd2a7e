// Turns the embedder's pointer and buttons into PointerEventsResult.
#include "decentraland/scene/entities.h"
#include "decentraland/scene/hits.h"
#include "decentraland/scene/stages.h"
#include "decentraland/scene/state.h"

// What the pointer is on.
typedef struct pointing {
    rpb_ray ray;
    rpb_hit hit;
    const rpb_entity *entity; // NULL unless it is on one of this scene's that has PointerEvents.
    double player_distance, camera_distance; // To the hit, from the feet and from the camera.
} pointing;

static rpb_ray ray_in(const rpb_dcl_scene *scene, const rpb_dcl_pointer *pointer, float reach)
{
    return (rpb_ray){.origin =
                         rpb_narrow(rpb_into_scene(scene, pointer->x, pointer->y, pointer->z)),
                     .direction = pointer->direction,
                     .max_distance = reach,
                     .mask = RPB_LAYER_POINTER};
}

static bool is_hidden_by_a_neighbour(const rpb_dcl_scene *scene, const rpb_dcl_pointer *pointer,
                                     float distance)
{
    const rpb_cast_options options = rpb_dcl_cast_options(scene);
    for (size_t i = 0; i < scene->host->scene_count && distance > 0; i++) {
        const rpb_dcl_scene *other = scene->host->scenes[i];
        rpb_ray ray = ray_in(other, pointer, nextafterf(distance, 0));
        if (other != scene && rpb_cast_any(other->world, &ray, &options)) return true;
    }
    return false;
}

static double distance_from(const rpb_dcl_scene *scene, uint32_t entity, rpb_vec3 point)
{
    return rpb_length(rpb_sub(rpb_widen(point), rpb_entity_find(scene, entity)->world.position));
}

static pointing point(const rpb_dcl_scene *scene, const rpb_dcl_pointer *pointer)
{
    const rpb_cast_options options = rpb_dcl_cast_options(scene);
    pointing at = {.ray = ray_in(scene, pointer, INFINITY)};
    if (!rpb_cast(scene->world, &at.ray, &options, &at.hit)) return at;
    const rpb_entity *entity = rpb_entity_find(scene, rpb_hit_entity(&at.hit));
    if (!entity || !rpb_has(entity, RPB_POINTER_EVENTS) ||
        is_hidden_by_a_neighbour(scene, pointer, at.hit.distance))
        return at;
    at.entity = entity;
    at.player_distance = distance_from(scene, RPB_PLAYER, at.hit.position);
    at.camera_distance = distance_from(scene, RPB_CAMERA, at.hit.position);
    return at;
}

// A bit for each button that an entity's entries for the cursor listen to, by event. With `at`,
// only entries within reach of it count.
typedef struct listening {
    uint32_t buttons[RPB_HOVER_LEAVE + 1];
} listening;

static listening listen(const rpb_entity *entity, const pointing *at)
{
    listening heard = {{0}};
    if (!entity || !rpb_has(entity, RPB_POINTER_EVENTS)) return heard;
    rpb_proto_fields entries =
        rpb_proto_fields_of(rpb_bytes_of(entity, RPB_POINTER_EVENTS), RPB_CHECKED);
    for (rpb_pointer_entry entry; rpb_next_pointer_entry(&entries, &entry);) {
        bool in_reach = !at || at->player_distance <= entry.player_reach ||
                        at->camera_distance <= entry.camera_reach;
        if (in_reach && entry.is_for_cursor && entry.event <= RPB_HOVER_LEAVE && entry.button < 32)
            heard.buttons[entry.event] |= 1u << entry.button;
    }
    return heard;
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
    to = rpb_put_integer(to, 5, ++scene->hover.timestamp);
    rpb_slice bytes = rpb_scratch_end(scene, rpb_put_integer(to, 7, scene->tick));
    return rpb_state_append(scene, hit ? rpb_hit_entity(hit) : RPB_ROOT, RPB_POINTER_RESULT_ID,
                            bytes);
}

// The SDK looks for "any button" among the real ones, so that is sent as the pointer's.
static rpb_status send_hover(rpb_dcl_scene *scene, rpb_pointer_event event, uint32_t buttons)
{
    if (buttons >> RPB_ANY_BUTTON & 1) buttons = (buttons & ~(1u << RPB_ANY_BUTTON)) | 1;
    rpb_status status = RPB_OK;
    for (uint32_t button = 0; button < 32 && status == RPB_OK; button++)
        if (buttons >> button & 1)
            status = send_event(scene, event, button, &scene->hover.ray, &scene->hover.hit);
    return status;
}

static rpb_status update_hover(rpb_dcl_scene *scene, const pointing *at, listening heard)
{
    bool is_on = false;
    for (int event = 0; event <= RPB_HOVER_LEAVE; event++)
        is_on |= heard.buttons[event] != 0;
    bool stays = is_on && scene->hover.is_on && scene->hover.hit.id == at->hit.id;

    rpb_status status = RPB_OK;
    if (scene->hover.is_on && !stays) {
        const rpb_entity *left = rpb_entity_find(scene, rpb_hit_entity(&scene->hover.hit));
        status = send_hover(scene, RPB_HOVER_LEAVE, listen(left, NULL).buttons[RPB_HOVER_LEAVE]);
    }
    scene->hover = (rpb_hover){scene->hover.timestamp, is_on, at->ray, at->hit};
    if (status != RPB_OK || !is_on || stays) return status;
    return send_hover(scene, RPB_HOVER_ENTER, heard.buttons[RPB_HOVER_ENTER]);
}

// Follows the pointer to one place, with a press there or NULL. All of it is sent, or none.
static rpb_status visit(rpb_dcl_scene *scene, const rpb_dcl_pointer *pointer,
                        const rpb_press *press)
{
    size_t reply_size = scene->reply.size;
    rpb_hover before = scene->hover;
    pointing at = point(scene, pointer);
    listening heard = listen(at.entity, &at);
    rpb_status status = update_hover(scene, &at, heard);
    if (status == RPB_OK && press) {
        rpb_pointer_event event = press->is_down ? RPB_POINTER_DOWN : RPB_POINTER_UP;
        bool is_taken = heard.buttons[event] & (1u << press->button | 1u << RPB_ANY_BUTTON);
        status = send_event(scene, event, press->button, &at.ray, is_taken ? &at.hit : NULL);
    }
    if (status == RPB_OK) return RPB_OK;
    scene->reply.size = reply_size;
    scene->hover = before;
    return status;
}

rpb_status rpb_update_pointer(rpb_dcl_scene *scene)
{
    const rpb_dcl_host *host = scene->host;
    if (host->press_count - scene->next_press > RPB_KEPT_PRESSES) {
        rpb_dcl_warn(scene, NULL, "presses dropped", "more than 256 came between two ticks");
        scene->next_press = host->press_count - RPB_KEPT_PRESSES;
    }
    for (; scene->next_press < host->press_count; scene->next_press++) {
        const rpb_press *press = &host->presses[scene->next_press % RPB_KEPT_PRESSES];
        rpb_status status = visit(scene, &press->pointer, press);
        if (status != RPB_OK) return status;
    }
    return host->has_pointer ? visit(scene, &host->pointer, NULL) : RPB_OK;
}
