// Finds what is in each TriggerArea, and sends TriggerAreaResult (ADR-258).
#include "decentraland/scene/entities.h"
#include "decentraland/scene/hits.h"
#include "decentraland/scene/stages.h"
#include "decentraland/scene/state.h"
#include "decentraland/scene/volume.h"

typedef enum trigger_event { ENTER = 0, STAY = 1, EXIT = 2 } trigger_event;

// Two poses, one with its scale; five numbers of 32 bits; and the trigger's tag and length.
_Static_assert(3 * RPB_MOST_VEC3_BYTES + 2 * RPB_MOST_QUAT_BYTES + 5 * 6 + 3 <= RPB_OCCUPANT_BYTES,
               "a result must fit");

// Where an entity is in a list, or would go.
static size_t place_of(const rpb_occupants *list, uint32_t entity)
{
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle].entity < entity)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool holds(const rpb_occupants *list, uint32_t entity)
{
    size_t place = place_of(list, entity);
    return place < list->count && list->items[place].entity == entity;
}

// There must be room. The colliders of one entity are one occupant, with the layers of them all.
static void add_occupant(rpb_occupants *list, uint32_t entity, uint32_t layers)
{
    size_t place = place_of(list, entity);
    rpb_occupant *at = &list->items[place];
    if (place == list->count || at->entity != entity) {
        memmove(at + 1, at, (list->count++ - place) * sizeof *at);
        *at = (rpb_occupant){.entity = entity, .local = rpb_no_transform().local};
    }
    at->layers |= layers;
}

// Leaves the hits in the scene's array.
static rpb_status find_overlaps(rpb_dcl_scene *scene, const rpb_entity *area,
                                rpb_trigger_area wanted, size_t *count)
{
    rpb_probe probe;
    *count = 0;
    if (!rpb_area_probe(scene, wanted.primitive, &area->world.linear, area->world.position, &probe))
        return RPB_OK;
    const uint64_t own_id = area->id == RPB_PLAYER ? RPB_PLAYER_COLLIDER : area->id;
    const uint64_t ignored[] = {area->id, own_id};
    const rpb_cast_options options = {.ignored_ids = ignored, .ignored_count = 2};
    do {
        rpb_hit *hits =
            rpb_grow(scene->allocator, scene->hits, &scene->hit_capacity, *count, sizeof *hits);
        if (!hits) return RPB_ERROR_OUT_OF_MEMORY;
        scene->hits = hits;
        *count =
            rpb_overlap(scene->world, &probe, wanted.mask, &options, hits, scene->hit_capacity);
    } while (*count > scene->hit_capacity);
    return RPB_OK;
}

// Fills in the scene's `sighted`. Touching is not enough, or a wall would set off an area of its
// own shape.
static rpb_status look_inside(rpb_dcl_scene *scene, const rpb_entity *area)
{
    scene->sighted.count = 0;
    if (!rpb_has(area, RPB_TRIGGER_AREA)) return RPB_OK;
    rpb_trigger_area wanted =
        rpb_read_trigger_area(rpb_bytes_of(area, RPB_TRIGGER_AREA), RPB_CHECKED);
    size_t count;
    if (find_overlaps(scene, area, wanted, &count) != RPB_OK ||
        !rpb_occupants_reserve(scene, &scene->sighted, count))
        return RPB_ERROR_OUT_OF_MEMORY;

    scene->work += count;
    for (size_t i = 0; i < count; i++) {
        const rpb_hit *hit = &scene->hits[i];
        rpb_collider_desc collider = {0};
        (void)rpb_world_get(scene->world, hit->id, hit->part, &collider);
        uint32_t entity = rpb_hit_entity(hit);
        if (hit->id >= RPB_PLAYER_COLLIDER) collider.layers &= wanted.mask;
        if (hit->id > RPB_PLAYER_COLLIDER) {
            entity = scene->guests.items[hit->id - RPB_PLAYER_COLLIDER - 1].entity;
            if (entity == 0) continue;
        }
        if (hit->flags & RPB_HIT_OVERLAP) add_occupant(&scene->sighted, entity, collider.layers);
    }
    return RPB_OK;
}

// If the newcomers would pass the limit on state, leaves them all out and returns true.
static bool refuse_newcomers(rpb_dcl_scene *scene, const rpb_occupants *before)
{
    rpb_occupants *now = &scene->sighted;
    if (now->count <= before->count) return false;
    uint64_t growth = (uint64_t)(now->count - before->count) * RPB_OCCUPANT_BYTES;
    if (scene->state_bytes + growth <= scene->options.max_state_bytes) return false;
    size_t kept = 0;
    for (size_t i = 0; i < now->count; i++)
        if (holds(before, now->items[i].entity)) now->items[kept++] = now->items[i];
    now->count = kept;
    return true;
}

// As the scene has it, and so relative to its parent.
static rpb_trs transform_of(const rpb_entity *entity)
{
    if (!rpb_has(entity, RPB_TRANSFORM)) return rpb_no_transform().local;
    return rpb_read_transform(rpb_bytes_of(entity, RPB_TRANSFORM).data).local;
}

// One that has gone keeps the pose in which it was last seen.
static void update_pose(const rpb_dcl_scene *scene, rpb_occupant *occupant)
{
    const rpb_entity *entity = rpb_entity_find(scene, occupant->entity);
    if (entity) occupant->local = transform_of(entity);
    bool is_guest = occupant->entity >= RPB_FIRST_GUEST &&
                    occupant->entity < RPB_FIRST_GUEST + RPB_GUEST_ENTITIES;
    for (size_t i = 0; is_guest && i < scene->guests.count; i++) {
        if (scene->guests.items[i].entity != occupant->entity) continue;
        occupant->local = scene->guests.items[i].local;
        return;
    }
}

// The reply must have room for it.
static void send_result(rpb_dcl_scene *scene, const rpb_entity *area, trigger_event event,
                        const rpb_occupant *occupant)
{
    rpb_trs own = transform_of(area);
    uint8_t bytes[RPB_OCCUPANT_BYTES], *to = rpb_put_integer(bytes, 1, area->id);
    to = rpb_put_vec3(to, 2, own.position);
    to = rpb_put_quat(to, 3, own.rotation);
    to = rpb_put_integer(to, 4, event);
    to = rpb_put_integer(to, 5, ++scene->trigger_timestamp);

    uint8_t *start = rpb_open_message(to, 6);
    to = rpb_put_integer(start, 1, occupant->entity);
    to = rpb_put_integer(to, 2, occupant->layers);
    to = rpb_put_vec3(to, 3, occupant->local.position);
    to = rpb_put_quat(to, 4, occupant->local.rotation);
    to = rpb_close_message(start, rpb_put_vec3(to, 5, occupant->local.scale));
    (void)rpb_state_append(scene, area->id, RPB_TRIGGER_RESULT_ID,
                           (rpb_slice){bytes, (size_t)(to - bytes)});
}

// The SDK keeps an area's latest 100 results. Stays go first, so that they push out no others.
static void send_results(rpb_dcl_scene *scene, rpb_entity *area)
{
    rpb_occupants *before = &area->occupants, *now = &scene->sighted;
    for (size_t i = 0; i < now->count; i++) {
        update_pose(scene, &now->items[i]);
        if (holds(before, now->items[i].entity)) send_result(scene, area, STAY, &now->items[i]);
    }
    for (size_t i = 0; i < before->count; i++) {
        if (holds(now, before->items[i].entity)) continue;
        update_pose(scene, &before->items[i]);
        send_result(scene, area, EXIT, &before->items[i]);
    }
    for (size_t i = 0; i < now->count; i++)
        if (!holds(before, now->items[i].entity)) send_result(scene, area, ENTER, &now->items[i]);
}

rpb_status rpb_watch_trigger_area(rpb_dcl_scene *scene, rpb_entity *entity)
{
    rpb_occupants *before = &entity->occupants, *now = &scene->sighted;
    if (look_inside(scene, entity) != RPB_OK) return RPB_ERROR_OUT_OF_MEMORY;
    bool has_refused = refuse_newcomers(scene, before);
    size_t most_bytes = (before->count + now->count) * (RPB_PUT_SIZE + RPB_OCCUPANT_BYTES);
    if (!rpb_occupants_reserve(scene, before, now->count) ||
        !rpb_buffer_reserve(scene, &scene->reply, most_bytes))
        return RPB_ERROR_OUT_OF_MEMORY;
    if (has_refused)
        rpb_dcl_warn(scene, &entity->id, "TriggerArea takes no one new",
                     "the scene's components take too many bytes");

    send_results(scene, entity);
    scene->work++;
    scene->state_bytes -= (uint64_t)before->count * RPB_OCCUPANT_BYTES;
    scene->state_bytes += (uint64_t)now->count * RPB_OCCUPANT_BYTES;
    before->count = now->count;
    if (now->count > 0) memcpy(before->items, now->items, now->count * sizeof *now->items);
    if (now->count == 0) rpb_occupants_free(scene, before);
    if (!rpb_has(entity, RPB_TRIGGER_AREA)) rpb_unlist(scene, RPB_LIST_TRIGGERS, entity);
    return RPB_OK;
}
