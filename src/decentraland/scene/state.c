// Keeps components' values, and writes messages into the reply.
#include "decentraland/scene/state.h"

// Values are allocated in words, which aligns them.
static size_t words_for(size_t capacity)
{
    return (sizeof(rpb_crdt_value) + capacity + sizeof(uint32_t) - 1) / sizeof(uint32_t);
}

static rpb_crdt_write as_write(const rpb_crdt_value *value)
{
    return (rpb_crdt_write){value->timestamp, value->is_present, {value->data, value->size}};
}

// A value keeps its room while it is at most twice what is needed, and a little more.
static bool fits(const rpb_crdt_value *kept, size_t size)
{
    return kept && size <= kept->capacity && kept->capacity <= 2 * size + 128;
}

size_t rpb_state_growth(const rpb_crdt_value *kept, rpb_crdt_write write)
{
    size_t size = kept ? kept->size : 0;
    return write.bytes.size > size ? write.bytes.size - size : 0;
}

static void free_value(rpb_dcl_scene *scene, rpb_crdt_value *value)
{
    if (!value) return;
    scene->state_bytes -= value->size;
    rpb_release(scene->allocator, value, words_for(value->capacity), sizeof(uint32_t));
}

rpb_status rpb_state_keep(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component,
                          rpb_crdt_write write)
{
    rpb_crdt_value *value = entity->values[component];
    uint32_t size = (uint32_t)write.bytes.size;
    if (!fits(value, size)) {
        value = rpb_allocate(scene->allocator, words_for(size), sizeof(uint32_t));
        if (!value) return RPB_ERROR_OUT_OF_MEMORY;
        *value = (rpb_crdt_value){.capacity = size};
        free_value(scene, entity->values[component]);
        entity->values[component] = value;
    }
    scene->state_bytes = scene->state_bytes - value->size + size;
    value->timestamp = write.timestamp;
    value->size = size;
    value->corrected_in = 0;
    value->is_present = write.is_present;
    if (size > 0) memcpy(value->data, write.bytes.data, size);
    return RPB_OK;
}

static bool reserve_message(rpb_dcl_scene *scene, size_t data_size)
{
    return rpb_buffer_reserve(scene, &scene->reply, RPB_PUT_SIZE + data_size) != NULL;
}

// There must be room for it.
static void send(rpb_dcl_scene *scene, rpb_message_type type, uint32_t entity,
                 uint32_t component_id, rpb_crdt_write write)
{
    rpb_crdt_message message = {type, entity, component_id, write};
    scene->reply.size += rpb_crdt_encode(&message, scene->reply.data + scene->reply.size);
}

static void send_kept(rpb_dcl_scene *scene, const rpb_entity *entity, rpb_component component)
{
    const rpb_crdt_value *value = entity->values[component];
    uint32_t id = rpb_component_id(component, scene->host->options.window_idle_component);
    send(scene, value->is_present ? RPB_PUT : RPB_DELETE_COMPONENT, entity->id, id,
         as_write(value));
}

rpb_status rpb_state_correct(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component)
{
    rpb_crdt_value *value = entity->values[component];
    if (value->corrected_in == scene->tick + 1) return RPB_OK;
    if (!reserve_message(scene, value->size)) return RPB_ERROR_OUT_OF_MEMORY;
    send_kept(scene, entity, component);
    value->corrected_in = scene->tick + 1;
    return RPB_OK;
}

static rpb_status overwrite(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component,
                            rpb_crdt_write write)
{
    uint32_t last = entity->values[component] ? entity->values[component]->timestamp : 0;
    write.timestamp = last + (last < UINT32_MAX);
    if (!reserve_message(scene, write.bytes.size)) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_status status = rpb_state_keep(scene, entity, component, write);
    if (status == RPB_OK) send_kept(scene, entity, component);
    return status;
}

rpb_status rpb_state_put(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component,
                         rpb_slice bytes)
{
    return overwrite(scene, entity, component,
                     (rpb_crdt_write){.is_present = true, .bytes = bytes});
}

rpb_status rpb_state_update(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component,
                            const uint8_t *start, const uint8_t *end)
{
    const rpb_crdt_value *kept = entity->values[component];
    rpb_slice bytes = {start, (size_t)(end - start)};
    if (kept && rpb_crdt_compare(kept, (rpb_crdt_write){kept->timestamp, true, bytes}) == 0)
        return RPB_OK;
    return rpb_state_put(scene, entity, component, bytes);
}

rpb_status rpb_state_update_transform(rpb_dcl_scene *scene, rpb_entity *entity,
                                      rpb_transform_component transform)
{
    uint8_t bytes[RPB_TRANSFORM_BYTES];
    rpb_write_transform(bytes, transform);
    return rpb_state_update(scene, entity, RPB_TRANSFORM, bytes, bytes + sizeof bytes);
}

rpb_status rpb_state_place(rpb_dcl_scene *scene, rpb_entity *entity, rpb_trs pose)
{
    const rpb_transform_component transform = {pose, RPB_ROOT};
    rpb_status status = rpb_state_update_transform(scene, entity, transform);
    if (status != RPB_OK) return status;
    if (!RPB_SAME_BITS(transform, entity->transform)) rpb_enlist(scene, RPB_LIST_STALE, entity);
    entity->transform = transform;
    return RPB_OK;
}

rpb_status rpb_state_delete(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component)
{
    return rpb_has(entity, component) ? overwrite(scene, entity, component, (rpb_crdt_write){0})
                                      : RPB_OK;
}

rpb_status rpb_state_append(rpb_dcl_scene *scene, uint32_t entity, uint32_t component_id,
                            rpb_slice bytes)
{
    if (!reserve_message(scene, bytes.size)) return RPB_ERROR_OUT_OF_MEMORY;
    send(scene, RPB_APPEND, entity, component_id, (rpb_crdt_write){.bytes = bytes});
    return RPB_OK;
}

void rpb_state_drop(rpb_dcl_scene *scene, rpb_entity *entity)
{
    for (int component = 0; component < RPB_COMPONENT_COUNT; component++)
        free_value(scene, entity->values[component]);
}
