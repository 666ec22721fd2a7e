// Starts with every mesh as a member, and sets aside one kind after another.
#include "world/merge_plan.h"

#include "world/id_map.h"
#include "world/merge_space.h"

enum {
    // Each instance of a shape adds a copy of its triangles. Copies may double the tree and add
    // this many more, and a shape with over 2^MOST_USES_SHIFT instances is never copied.
    SPARE_COPIES = 1 << 18,
    MOST_USES_SHIFT = 10,
    // Past this many triangles, merging must gain more than the step into a mesh.
    MANY_TRIANGLES = 1 << 20,
};

// Those that nothing can hit, or whose areas could overflow.
static void set_aside_unfit(rpb_mesh_list *meshes)
{
    for (size_t i = meshes->member_count; i-- > 0;) {
        const rpb_record *mesh = rpb_listed_mesh(meshes, i);
        if (mesh->layers == 0 || mesh->placement == RPB_PLACED_NOWHERE ||
            !(rpb_listed_reach(meshes, i, (rpb_vec3){0, 0, 0}) < 0x1p40))
            rpb_set_aside(meshes, i);
    }
}

// The map's values must look like refs, so a count lies above the bits of a step.
static uint32_t uses_of(const rpb_id_map *uses, const rpb_shape *shape)
{
    return rpb_id_map_find(uses, (rpb_key){(uintptr_t)shape, 0}) >> 3;
}

// Counts the colliders of each mesh shape, and adds each shape's triangles once to `*distinct`.
static rpb_status count_uses(const rpb_store *store, const rpb_ref *colliders, size_t count,
                             rpb_id_map *uses, uint64_t *distinct)
{
    for (size_t i = 0; i < count; i++) {
        if (rpb_ref_step(colliders[i]) != RPB_STEP_MESH) continue;
        const rpb_shape *shape = ((const rpb_record *)rpb_store_read(store, colliders[i]))->shape;
        uint32_t earlier = uses_of(uses, shape);
        if (earlier == 0 && rpb_id_map_reserve(uses, 1) != RPB_OK) return RPB_ERROR_OUT_OF_MEMORY;
        if (earlier == 0) *distinct += shape->triangle_count;
        rpb_id_map_set(uses, (rpb_key){(uintptr_t)shape, 0}, (earlier + 1) << 3 | RPB_STEP_MESH);
    }
    return RPB_OK;
}

uint64_t rpb_count_distinct_triangles(const rpb_store *store, const rpb_ref *colliders,
                                      size_t count)
{
    rpb_id_map uses = {.store.allocator = store->allocator};
    uint64_t distinct = 0;
    rpb_status status = count_uses(store, colliders, count, &uses, &distinct);
    rpb_store_clear(&uses.store);
    return status == RPB_OK ? distinct : 0;
}

// The most instances that a shape may have, as a power of two, for all such copies to fit.
static uint32_t affordable_uses(const rpb_mesh_list *meshes, const rpb_id_map *uses,
                                uint64_t distinct)
{
    uint64_t placed[MOST_USES_SHIFT + 2] = {0}; // By the logarithm of the uses, rounded up.
    for (size_t i = 0; i < meshes->member_count; i++) {
        uint32_t count = uses_of(uses, rpb_listed_mesh(meshes, i)->shape), shift = 0;
        while (shift <= MOST_USES_SHIFT && count > 1u << shift)
            shift++;
        placed[shift] += rpb_listed_triangles(meshes, i);
    }
    uint32_t shift = 0;
    for (uint64_t total = placed[0]; shift < MOST_USES_SHIFT; shift++)
        if ((total += placed[shift + 1]) > 2 * distinct + SPARE_COPIES) break;
    return 1u << shift;
}

static rpb_status set_aside_instanced(rpb_mesh_list *meshes)
{
    rpb_id_map uses = {.store.allocator = meshes->store->allocator};
    uint64_t distinct = 0;
    rpb_status status =
        count_uses(meshes->store, meshes->refs, meshes->member_count, &uses, &distinct);
    if (status == RPB_OK) {
        uint32_t most = affordable_uses(meshes, &uses, distinct);
        for (size_t i = meshes->member_count; i-- > 0;)
            if (uses_of(&uses, rpb_listed_mesh(meshes, i)->shape) > most) rpb_set_aside(meshes, i);
    }
    rpb_store_clear(&uses.store);
    return status;
}

// A huge mesh that is nearly everything already has nearly the tree that it would share.
static void set_aside_giant(rpb_mesh_list *meshes)
{
    uint64_t total = rpb_member_triangles(meshes);
    size_t largest = rpb_largest_member(meshes);
    if (total > MANY_TRIANGLES && rpb_listed_triangles(meshes, largest) > total - total / 8)
        rpb_set_aside(meshes, largest);
}

// Whether the middle of a typical triangle's member lies in other members' boxes too. That of a
// tile does not.
static bool members_overlap(const rpb_mesh_list *meshes)
{
    uint32_t samples[RPB_MEMBER_SAMPLES], covered = 0;
    rpb_sample_members(meshes, samples);
    for (size_t i = 0; i < RPB_MEMBER_SAMPLES; i++) {
        rpb_f4 centre = rpb_box_centre(rpb_listed_box(meshes, samples[i]));
        for (size_t j = 0; j < meshes->member_count && 2 * covered < RPB_MEMBER_SAMPLES; j++)
            covered += j != samples[i] &&
                       rpb_box_overlaps((rpb_box){centre, centre}, rpb_listed_box(meshes, j));
    }
    return 2 * covered >= RPB_MEMBER_SAMPLES;
}

bool rpb_plan_merge(rpb_mesh_list *meshes, rpb_transform *space)
{
    set_aside_unfit(meshes);
    if (set_aside_instanced(meshes) != RPB_OK) return false;
    set_aside_giant(meshes);
    if (meshes->member_count > 0) *space = rpb_choose_merge_space(meshes);
    if (meshes->member_count < 2 ||
        (rpb_member_triangles(meshes) > MANY_TRIANGLES && !members_overlap(meshes)))
        meshes->member_count = 0;
    return true;
}
