// Reads a scene's colliders and poses, for src/dcl/inspector.ts.
#include "host.h"

#include "base/memory.h"
#include "decentraland/scene/entities.h"
#include "decentraland/scene/hits.h"

static rpb_key *keys; // As they were last listed.
static size_t key_count;

static bool read_keys(const rpb_world *world, rpb_collider_desc *colliders)
{
    for (size_t i = 0; i < key_count; i++)
        if (rpb_world_get(world, keys[i].id, keys[i].part, &colliders[i]) != RPB_OK) return false;
    return true;
}

// Sorting the keys is most of the work, and most ticks change none of them.
void list_colliders(rpb_collider_desc *colliders, size_t count)
{
    const rpb_world *world = rpb_dcl_scene_world(get_scene());
    if (count == key_count && read_keys(world, colliders)) return;
    keys = resize(keys, count, sizeof *keys);
    key_count = rpb_world_list(world, keys, count);
    (void)read_keys(world, colliders);
}

uint32_t get_entity(uint64_t id)
{
    return rpb_hit_entity(&(rpb_hit){.id = id});
}

const char *get_mesh_name(uint64_t id, uint32_t part)
{
    return rpb_hit_mesh_name(get_scene(), &(rpb_hit){.id = id, .part = part});
}

bool get_place(uint32_t id, double place[5][4])
{
    const rpb_entity *entity = rpb_entity_find(get_scene(), id);
    if (!entity) return false;
    rpb_dmat m = entity->world.linear;
    rpb_dvec at = entity->world.position;
    rpb_dquat turn = entity->world.rotation;
    const double numbers[5][4] = {{m.x.x, m.x.y, m.x.z, 0},
                                  {m.y.x, m.y.y, m.y.z, 0},
                                  {m.z.x, m.z.y, m.z.z, 0},
                                  {at.x, at.y, at.z, 1},
                                  {turn.x, turn.y, turn.z, turn.w}};
    memcpy(place, numbers, sizeof numbers);
    return true;
}
