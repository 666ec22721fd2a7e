// Adds rests as they end, and removes them in the same order.
#include "core/history/rests.h"

#include "core/base/memory.h"
#include "core/world/edit.h"
#include "core/world/snapshot.h"

enum { AHEAD = 16 }; // How many keys ahead to fetch.

void rpb_rests_init(rpb_rests *rests, const rpb_allocator *allocator)
{
    *rests = (rpb_rests){0};
    rpb_world_init(&rests->world, allocator, RPB_ISA_SCALAR);
}

void rpb_rests_clear(rpb_rests *rests)
{
    rpb_allocator allocator = rests->world.store.allocator;
    rpb_release(&allocator, rests->keys, rests->capacity, sizeof *rests->keys);
    rpb_world_let_go(&rests->world);
    rpb_rests_init(rests, &allocator);
}

// A snapshot of a time shares the rests without marking them, since it may not write.
static void notice_snapshots(rpb_world *world)
{
    if (rpb_references_sole(&world->lineage->references)) return;
    rpb_store_mark_shared(&world->store);
    rpb_store_mark_shared(&world->ids.store);
}

static bool reserve_keys(rpb_rests *rests, size_t count)
{
    if (rests->first > rests->end / 2) {
        rests->end -= rests->first;
        memmove(rests->keys, rests->keys + rests->first, rests->end * sizeof *rests->keys);
        rests->first = 0;
    }
    rpb_key *keys = rpb_grow(&rests->world.store.allocator, rests->keys, &rests->capacity,
                             rests->end + count, sizeof *keys);
    if (keys) rests->keys = keys;
    return keys != NULL;
}

typedef struct endings {
    const rpb_world *tick;
    const rpb_ref *refs;
    const rpb_key *keys;
} endings;

static rpb_status make_rest(rpb_world *world, const void *items, size_t index, rpb_record *rest)
{
    (void)world;
    const endings *e = items;
    const rpb_record *old = rpb_store_read(&e->tick->store, e->refs[index]);
    *rest = (rpb_record){.id = old->id,
                         .shape = old->shape,
                         .part = e->keys[index].part,
                         .layers = old->layers,
                         .placement = old->placement,
                         .course = RPB_COURSE_RESTING,
                         .rest = {old->changed_in, e->tick->generation, old->part},
                         .transform = old->transform};
    return RPB_OK;
}

rpb_status rpb_rests_add(rpb_rests *rests, const rpb_world *tick, rpb_ref_list *ended,
                         uint64_t generation)
{
    if (ended->count == 0) return RPB_OK;
    if (!rpb_world_start_lineage(&rests->world) || !reserve_keys(rests, ended->count))
        return RPB_ERROR_OUT_OF_MEMORY;
    rpb_key *keys = rests->keys + rests->end;
    size_t count = 0;
    for (size_t i = 0; i < ended->count; i++) {
        const rpb_record *old = rpb_store_read(&tick->store, ended->refs[i]);
        if (old->changed_in >= generation) continue;
        keys[count] = (rpb_key){old->id, ++rests->serial};
        rpb_id_map_fetch(&rests->world.ids, keys[count]);
        rpb_id_map_fetch(&rests->world.ids, (rpb_key){old->id, 0});
        ended->refs[count++] = ended->refs[i];
    }
    notice_snapshots(&rests->world);
    rpb_status status =
        rpb_world_add_records(&rests->world, make_rest, &(endings){tick, ended->refs, keys}, count);
    if (status == RPB_OK) rests->end += count;
    return status;
}

static uint64_t end_of(const rpb_world *world, rpb_key key)
{
    const rpb_record *rest = rpb_store_read(&world->store, rpb_id_map_find(&world->ids, key));
    return rest->rest.until;
}

void rpb_rests_expire(rpb_rests *rests, uint64_t generation)
{
    size_t last = rests->first;
    for (; last < rests->end && end_of(&rests->world, rests->keys[last]) <= generation; last++) {
        rpb_id_map_fetch(&rests->world.ids, (rpb_key){rests->keys[last].id, 0});
        if (last + AHEAD < rests->end)
            rpb_id_map_fetch(&rests->world.ids, rests->keys[last + AHEAD]);
    }
    if (last == rests->end) {
        rpb_rests_clear(rests);
    } else if (last > rests->first) {
        notice_snapshots(&rests->world);
        if (rpb_world_remove_batch(&rests->world, rests->keys + rests->first,
                                   last - rests->first) == RPB_OK)
            rests->first = last;
    }
}

size_t rpb_rests_bytes(const rpb_rests *rests)
{
    return rpb_store_bytes(&rests->world.store) + rpb_store_bytes(&rests->world.ids.store) +
           rests->capacity * sizeof *rests->keys + sizeof(rpb_lineage);
}
