// An entity is its whole id: a version above a 16-bit number. Versions of one number are separate
// entities, which share only the mark below which they are retired.
#include "decentraland/scene/entities.h"

#include "decentraland/scene/assets.h"
#include "decentraland/scene/settle.h"
#include "decentraland/scene/state.h"

// Versions of one number that may be alive at once, which bounds the search for one.
enum { MOST_VERSIONS = 256 };

static uint32_t number_of(uint32_t id)
{
    return id & 0xFFFF;
}

static uint32_t version_of(uint32_t id)
{
    return id >> 16;
}

rpb_entity *rpb_entity_find(const rpb_dcl_scene *scene, uint32_t id)
{
    if (number_of(id) >= scene->number_capacity) return NULL;
    rpb_entity *entity = scene->numbers[number_of(id)].live;
    while (entity && entity->id != id)
        entity = entity->other_version;
    return entity;
}

static rpb_versions *claim_number(rpb_dcl_scene *scene, uint32_t number)
{
    size_t known = scene->number_capacity;
    rpb_versions *numbers = rpb_grow(scene->allocator, scene->numbers, &scene->number_capacity,
                                     (size_t)number + 1, sizeof *numbers);
    if (!numbers) return NULL;
    scene->numbers = numbers;
    for (size_t i = known; i < scene->number_capacity; i++)
        numbers[i] = (rpb_versions){0};
    return &numbers[number];
}

rpb_status rpb_entity_claim(rpb_dcl_scene *scene, uint32_t id, rpb_entity **entity)
{
    *entity = rpb_entity_find(scene, id);
    if (*entity) return RPB_OK;
    rpb_versions *versions = claim_number(scene, number_of(id));
    if (!versions) return RPB_ERROR_OUT_OF_MEMORY;
    if (version_of(id) < versions->first_unretired) return RPB_OK;

    uint32_t version_count = 0;
    for (const rpb_entity *other = versions->live; other; other = other->other_version)
        version_count++;
    bool is_counted = id > RPB_CAMERA;
    if (version_count == MOST_VERSIONS ||
        (is_counted && scene->entity_count >= scene->options.max_entities))
        return RPB_ERROR_LIMIT;

    *entity = rpb_allocate(scene->allocator, 1, sizeof **entity);
    if (!*entity) return RPB_ERROR_OUT_OF_MEMORY;
    **entity = (rpb_entity){.id = id,
                            .other_version = versions->live,
                            .transform = rpb_no_transform(),
                            .world = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}, {0, 0, 0, 1}},
                            .faced_rotation = {0, 0, 0, 1}};
    versions->live = *entity;
    scene->entity_count += is_counted;
    return RPB_OK;
}

static void link_to(rpb_dcl_scene *scene, rpb_entity *entity, rpb_entity *parent)
{
    if (entity->parent) rpb_list_remove(&entity->parent->children, RPB_LIST_SIBLINGS, entity);
    if (parent) rpb_list_add(&parent->children, RPB_LIST_SIBLINGS, entity);
    entity->parent = parent;
    entity->parent_serial = ++scene->parent_serial;
    rpb_enlist(scene, RPB_LIST_STALE, entity);
}

static void free_entity(rpb_dcl_scene *scene, rpb_entity *entity)
{
    rpb_drop_model(scene, entity);
    rpb_state_drop(scene, entity);
    scene->state_bytes -= (uint64_t)entity->occupants.count * RPB_OCCUPANT_BYTES;
    rpb_occupants_free(scene, &entity->occupants);
    rpb_release(scene->allocator, entity, 1, sizeof *entity);
}

static void delete_entity(rpb_dcl_scene *scene, rpb_entity *entity)
{
    rpb_entity **link = &scene->numbers[number_of(entity->id)].live;
    while (*link != entity)
        link = &(*link)->other_version;
    *link = entity->other_version;

    for (; entity->children.first; scene->work++)
        link_to(scene, entity->children.first, NULL);
    rpb_entity_set_parent(scene, entity, NULL);
    for (rpb_list_kind kind = 0; kind < RPB_LIST_COUNT; kind++)
        rpb_unlist(scene, kind, entity);
    (void)rpb_world_remove_id(scene->world, entity->id);
    scene->collider_count -= entity->has_primitive;
    rpb_set_triangle_count(scene, entity, 0);
    scene->entity_count--;
    free_entity(scene, entity);
}

// Whether nothing has been written to an entity, and nothing names it as a parent any more.
static bool is_forgotten(const rpb_entity *entity)
{
    for (int component = 0; component < RPB_COMPONENT_COUNT; component++)
        if (entity->values[component]) return false;
    return entity->id > RPB_CAMERA && !entity->children.first;
}

void rpb_entity_set_parent(rpb_dcl_scene *scene, rpb_entity *entity, rpb_entity *parent)
{
    rpb_entity *old = entity->parent;
    if (parent == old) return;
    link_to(scene, entity, parent);
    if (old && is_forgotten(old)) delete_entity(scene, old);
}

rpb_status rpb_entity_retire(rpb_dcl_scene *scene, uint32_t id)
{
    if (number_of(id) < RPB_RESERVED_ENTITIES) {
        rpb_dcl_warn(scene, &id, "deletion refused", "the entity is reserved");
        return RPB_ERROR_ARGUMENT;
    }
    rpb_versions *versions = claim_number(scene, number_of(id));
    if (!versions) return RPB_ERROR_OUT_OF_MEMORY;
    if (version_of(id) >= versions->first_unretired) versions->first_unretired = version_of(id) + 1;
    for (rpb_entity *entity = versions->live; entity;) {
        bool is_retired = version_of(entity->id) < versions->first_unretired;
        if (is_retired) delete_entity(scene, entity); // That may free another version too.
        entity = is_retired ? versions->live : entity->other_version;
    }
    return RPB_OK;
}

void rpb_entities_free(rpb_dcl_scene *scene)
{
    for (size_t number = 0; number < scene->number_capacity; number++) {
        for (rpb_entity *entity = scene->numbers[number].live, *next; entity; entity = next) {
            next = entity->other_version;
            free_entity(scene, entity);
        }
    }
    rpb_release(scene->allocator, scene->numbers, scene->number_capacity, sizeof *scene->numbers);
}
