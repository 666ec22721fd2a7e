// Finds and lists colliders in each world of a chain, as they are at its moment.
#include "core/world/read.h"

#include "core/base/shortlist.h"
#include "core/shape/skin.h"
#include "core/world/index.h"
#include "core/world/passage.h"

typedef struct reading {
    rpb_moment moment;
    bool (*is_wanted)(const struct reading *r, const rpb_record *record);
    rpb_key key;
    bool (*visit)(void *context, const rpb_record *record); // False if it wants no more.
    void *context;
} reading;

static bool offer(void *context, rpb_ref ref, const rpb_record *record)
{
    (void)ref;
    const reading *r = context;
    rpb_record placed;
    if (r->is_wanted && !r->is_wanted(r, record)) return true;
    record = rpb_record_at(record, r->moment, &placed);
    return !record || r->visit(r->context, record);
}

// These three return false once the visitor has.
static bool offer_all(const rpb_world *world, reading *r)
{
    for (const rpb_ref *entry = world->entries; *entry; entry++)
        if (!rpb_tree_visit(&world->store, *entry, offer, r)) return false;
    return true;
}

// The newest tick's movers are left to the interval, which has them all.
static bool offer_key(const rpb_world *world, rpb_key key, reading *r)
{
    if (world->ids.is_index) return rpb_index_visit(&world->store, &world->ids, key, offer, r);
    rpb_ref ref = rpb_id_map_find(&world->ids, key);
    const rpb_record *record = ref ? rpb_store_read(&world->store, ref) : NULL;
    return !record || (record->tree == RPB_MOVING && world->next) || offer(r, ref, record);
}

static bool offer_id(const rpb_world *world, reading *r)
{
    if (world->ids.is_index) return offer_all(world, r);
    rpb_key key = {r->key.id, 0};
    if (!rpb_id_map_find_any(&world->ids, key.id)) return true;
    do
        if (!offer_key(world, key, r)) return false;
    while ((key.part = rpb_id_map_next_part(&world->ids, key)) != 0);
    return true;
}

static bool is_later_part(const reading *r, const rpb_record *record)
{
    return record->id == r->key.id && rpb_collider_part(record) > r->key.part;
}

static bool keep_least_part(void *context, const rpb_record *collider)
{
    uint32_t *least = context;
    if (*least == 0 || collider->part < *least) *least = collider->part;
    return true;
}

uint32_t rpb_world_next_part(const rpb_world *world, rpb_key key)
{
    if (!world->next)
        return rpb_id_map_find_any(&world->ids, key.id) ? rpb_id_map_next_part(&world->ids, key)
                                                        : 0;
    uint32_t least = 0;
    reading r = {world->moment, is_later_part, key, keep_least_part, &least};
    for (; world; world = world->next)
        offer_id(world, &r);
    return least;
}

static bool has_part(const reading *r, const rpb_record *record)
{
    return rpb_collider_part(record) == r->key.part;
}

// Offers one collider, and returns whether there is one.
static bool find_collider(const rpb_world *world, rpb_key key,
                          bool (*keep)(void *context, const rpb_record *record), void *context)
{
    reading r = {world->moment, has_part, key, keep, context};
    if (!offer_key(world, key, &r)) return true;

    // Then come an interval's changes, and the rests, whose own parts are not their colliders'.
    const rpb_world *changes = world->next;
    return changes && !(offer_key(changes, key, &r) && offer_id(changes->next, &r));
}

static bool keep_collider(void *context, const rpb_record *record)
{
    const rpb_skin_way *way = rpb_shape_way(record->shape);
    *(rpb_collider_desc *)context = (rpb_collider_desc){.layers = record->layers,
                                                        .id = record->id,
                                                        .part = record->part,
                                                        .shape = way ? way->from : record->shape,
                                                        .transform = record->transform};
    return false;
}

rpb_status rpb_world_get(const rpb_world *world, uint64_t id, uint32_t part,
                         rpb_collider_desc *collider)
{
    if (!world || !collider) return RPB_ERROR_NULL;
    bool is_found = find_collider(world, (rpb_key){id, part}, keep_collider, collider);
    return is_found ? RPB_OK : RPB_ERROR_NOT_FOUND;
}

static bool keep_bounds(void *bounds, const rpb_record *record)
{
    *(rpb_bounds *)bounds = record->shape->bounds;
    return false;
}

rpb_status rpb_world_get_local_bounds(const rpb_world *world, uint64_t id, uint32_t part,
                                      rpb_bounds *bounds)
{
    if (!world || !bounds) return RPB_ERROR_NULL;
    bool is_found = find_collider(world, (rpb_key){id, part}, keep_bounds, bounds);
    return is_found ? RPB_OK : RPB_ERROR_NOT_FOUND;
}

typedef struct first_skin {
    const rpb_shape *shape;
    uint32_t part;
    rpb_transform transform;
} first_skin;

static bool is_skin_of_id(const reading *r, const rpb_record *record)
{
    return record->id == r->key.id && rpb_shape_is_skin(record->shape);
}

static bool keep_first_skin(void *context, const rpb_record *skin)
{
    first_skin *first = context;
    if (!first->shape || skin->part < first->part)
        *first = (first_skin){skin->shape, skin->part, skin->transform};
    return true;
}

rpb_status rpb_world_get_joint(const rpb_world *world, uint64_t id, uint32_t joint,
                               rpb_transform *transform)
{
    if (!world || !transform) return RPB_ERROR_NULL;
    first_skin first = {0};
    reading r = {world->moment, is_skin_of_id, {id, 0}, keep_first_skin, &first};
    for (; world; world = world->next)
        offer_id(world, &r);
    if (!first.shape) return RPB_ERROR_NOT_FOUND;
    rpb_transform in_figure;
    if (!rpb_skin_get_joint(first.shape, r.moment.share, joint, &in_figure)) return RPB_ERROR_INDEX;
    *transform = rpb_transform_multiply(&first.transform, &in_figure);
    return RPB_OK;
}

static bool list_collider(void *list, const rpb_record *collider)
{
    rpb_shortlist_offer(list, &(rpb_key){collider->id, collider->part});
    return true;
}

size_t rpb_world_list(const rpb_world *world, rpb_key *keys, size_t capacity)
{
    if (!world) return 0;
    if (!keys) capacity = 0;
    if (capacity == 0 && !world->next) return rpb_world_count(world);
    rpb_shortlist list = {keys, sizeof *keys, capacity, rpb_key_precedes, 0};
    reading r = {.moment = world->moment, .visit = list_collider, .context = &list};
    for (; world; world = world->next)
        offer_all(world, &r);
    return rpb_shortlist_finish(&list);
}
