// Reads a scene's CRDT messages, and notes what each one leaves the tick to do.
#include "decentraland/scene/entities.h"
#include "decentraland/scene/stages.h"
#include "decentraland/scene/state.h"

static void keep_listed(rpb_dcl_scene *scene, rpb_list_kind kind, rpb_entity *entity, bool wanted)
{
    if (wanted) rpb_enlist(scene, kind, entity);
    if (!wanted) rpb_unlist(scene, kind, entity);
}

// Nothing that a scene writes moves the root, the player or the camera.
static bool is_movable(const rpb_entity *entity)
{
    return entity->id > RPB_CAMERA;
}

static void note_motion(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component)
{
    bool is_present = rpb_has(entity, component);
    if (component == RPB_TWEEN) {
        entity->tween_is_new = true;
        if (!is_present) entity->tween = (rpb_tween_progress){0};
        rpb_enlist(scene, RPB_LIST_TWEENING, entity);
        return;
    }
    if (component == RPB_AVATAR_ATTACH) {
        rpb_enlist(scene, RPB_LIST_ATTACHED, entity);
        return;
    }
    if (!is_present) entity->facing = RPB_FACING_NOTHING;
    keep_listed(scene, RPB_LIST_BILLBOARDS, entity, is_present);
    rpb_enlist(scene, RPB_LIST_STALE, entity);
}

static void note_change(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component)
{
    switch (component) {
    case RPB_MESH_COLLIDER:
        rpb_enlist(scene, RPB_LIST_RESHAPED, entity);
        break;
    case RPB_GLTF_CONTAINER:
        rpb_enlist(scene, RPB_LIST_LOADING, entity);
        break;
    case RPB_RAYCAST:
        keep_listed(scene, RPB_LIST_CASTING, entity, rpb_has(entity, component));
        break;
    case RPB_POINTER_EVENTS:
        rpb_enlist(scene, RPB_LIST_PROXIMITY, entity);
        break;
    case RPB_CAMERA_MODE_AREA:
        if (!rpb_has(entity, component)) entity->entry_serial = 0;
        keep_listed(scene, RPB_LIST_MODE_AREAS, entity, rpb_has(entity, component));
        break;
    case RPB_TRIGGER_AREA:
        rpb_enlist(scene, RPB_LIST_TRIGGERS, entity);
        break;
    case RPB_ANIMATOR:
        entity->animator_is_new = true;
        break;
    case RPB_TWEEN:
    case RPB_BILLBOARD:
    case RPB_AVATAR_ATTACH:
        if (is_movable(entity)) note_motion(scene, entity, component);
        break;
    default:
        break;
    }
}

// The parent is claimed first, since that too can fail.
static rpb_status accept_transform(rpb_dcl_scene *scene, rpb_entity *entity, rpb_crdt_write write)
{
    rpb_transform_component transform =
        write.is_present ? rpb_read_transform(write.bytes.data) : rpb_no_transform();
    rpb_entity *parent = NULL;
    rpb_status status = RPB_OK;
    if (transform.parent != RPB_ROOT) status = rpb_entity_claim(scene, transform.parent, &parent);
    if (status == RPB_OK) status = rpb_state_keep(scene, entity, RPB_TRANSFORM, write);
    if (status != RPB_OK) return status;
    entity->transform = transform;
    rpb_entity_set_parent(scene, entity, parent);
    rpb_enlist(scene, RPB_LIST_STALE, entity);
    return RPB_OK;
}

// Sets `*refusal` and returns RPB_ERROR_LIMIT if the write would pass one.
static rpb_status merge(rpb_dcl_scene *scene, uint32_t id, rpb_component component,
                        rpb_crdt_write write, const char **refusal)
{
    rpb_entity *entity;
    *refusal = "the scene has too many entities";
    rpb_status status = rpb_entity_claim(scene, id, &entity);
    if (!entity) return status;

    int order = rpb_crdt_compare(entity->values[component], write);
    if (order <= 0) return order < 0 ? rpb_state_correct(scene, entity, component) : RPB_OK;
    size_t growth = rpb_state_growth(entity->values[component], write);
    if (growth > 0 && scene->state_bytes + growth > scene->options.max_state_bytes) {
        *refusal = "the scene's components take too many bytes";
        return RPB_ERROR_LIMIT;
    }
    if (component == RPB_TRANSFORM && is_movable(entity))
        return accept_transform(scene, entity, write);
    status = rpb_state_keep(scene, entity, component, write);
    if (status == RPB_OK) note_change(scene, entity, component);
    return status;
}

// A message that is skipped has been reported, and gives RPB_ERROR_FORMAT or RPB_ERROR_LIMIT.
static rpb_status apply_write(rpb_dcl_scene *scene, const rpb_crdt_message *message)
{
    uint32_t id = message->entity;
    rpb_crdt_write write = message->write;
    rpb_component component =
        rpb_component_of(message->component, scene->host->options.window_idle_component);
    if (component == RPB_COMPONENT_COUNT) return RPB_OK;

    const char *cause = write.is_present ? rpb_component_check(component, write.bytes) : NULL;
    rpb_status status = cause ? RPB_ERROR_FORMAT : merge(scene, id, component, write, &cause);
    if (status == RPB_ERROR_FORMAT || status == RPB_ERROR_LIMIT)
        rpb_dcl_warn(scene, &id, rpb_component_name(component), cause);
    return status;
}

static rpb_status apply(rpb_dcl_scene *scene, rpb_slice bytes)
{
    rpb_crdt_message message;
    if (!rpb_crdt_decode(bytes, &message)) {
        rpb_dcl_warn(scene, NULL, "message skipped", "its length does not fit its type and data");
        return RPB_ERROR_FORMAT;
    }
    if (message.type == RPB_DELETE_ENTITY) return rpb_entity_retire(scene, message.entity);
    bool is_write = message.type == RPB_PUT || message.type == RPB_DELETE_COMPONENT;
    return is_write ? apply_write(scene, &message) : RPB_OK;
}

rpb_status rpb_apply_message(rpb_dcl_scene *scene)
{
    const rpb_message_batch *batch = scene->batches;
    rpb_slice message = {batch->data + scene->batch_offset, batch->size - scene->batch_offset};
    message.size = rpb_crdt_length(message);
    if (message.size == 0) {
        rpb_dcl_warn(scene, NULL, "rest of the batch skipped",
                     "a message's length is below 8 or runs past the end");
        scene->batch_offset = batch->size;
        return RPB_OK;
    }

    // The scene learns its initial state from the reply to tick 0, less what was skipped.
    size_t reply_size = scene->reply.size;
    if (scene->tick == 0) {
        uint8_t *echo = rpb_buffer_reserve(scene, &scene->reply, message.size);
        if (!echo) return RPB_ERROR_OUT_OF_MEMORY;
        memcpy(echo, message.data, message.size);
        scene->reply.size += message.size;
    }
    rpb_status status = apply(scene, message);
    if (status != RPB_OK) scene->reply.size = reply_size;
    if (status == RPB_ERROR_OUT_OF_MEMORY) return status;
    scene->batch_offset += message.size;
    scene->work += 1 + message.size / 1024;
    return RPB_OK;
}
