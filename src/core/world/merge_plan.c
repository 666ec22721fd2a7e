// Starts with every mesh as a member, and sets aside one kind after another.
#include "core/world/merge_plan.h"

#include "core/world/id_map.h"
#include "core/world/merge_space.h"

enum {
    // Each instance of a shape adds a copy of its triangles. Copies may double the tree and add
    // this many more, and a shape with over 2^MOST_USES_SHIFT instances is never copied.
    SPARE_COPIES = 1 << 18,
    MOST_USES_SHIFT = 10,
    // Past this many triangles, merging must gain more than the step into a mesh.
    MANY_TRIANGLES = 1 << 20,
    FEW_OTHERS = 32, // A ray passes by a tree of fewer colliders at little cost.
};

// How many colliders have each shape.
typedef struct census {
    rpb_id_map uses;    // By the shape's address.
    uint64_t triangles; // With each shape counted once.
} census;

// The map's values must look like refs, so a count lies above the bits of a step.
static uint32_t uses_of(const census *c, const rpb_shape *shape)
{
    return rpb_id_map_find(&c->uses, (rpb_key){(uintptr_t)shape, 0}) >> 3;
}

// Returns the shape's count so far, or 0 if memory runs out.
static uint32_t count_use(census *c, const rpb_shape *shape)
{
    uint32_t count = uses_of(c, shape) + 1;
    if (count == 1 && rpb_id_map_reserve(&c->uses, 1) != RPB_OK) return 0;
    if (count == 1) c->triangles += shape->triangle_count;
    rpb_id_map_set(&c->uses, (rpb_key){(uintptr_t)shape, 0}, count << 3 | RPB_STEP_MESH);
    return count;
}

uint64_t rpb_count_distinct_triangles(const rpb_store *store, const rpb_ref *colliders,
                                      size_t count)
{
    census c = {.uses.store.allocator = store->allocator};
    for (size_t i = 0; i < count; i++)
        if (rpb_is_mesh_collider(store, colliders[i]))
            count_use(&c, ((const rpb_record *)rpb_store_read(store, colliders[i]))->shape);
    rpb_store_clear(&c.uses.store);
    return c.triangles;
}

// Counts the meshes that a ray could hit, and sets aside the rest. So too those whose areas could
// overflow, and most of a forest, which later steps then need not read. False if memory runs out.
static bool take_census(rpb_mesh_list *meshes, census *c)
{
    for (size_t i = meshes->member_count; i-- > 0;) {
        const rpb_record *mesh = rpb_listed_mesh(meshes, i);
        bool can_be_hit = mesh->layers != 0 && mesh->placement != RPB_PLACED_NOWHERE;
        uint32_t count = can_be_hit ? count_use(c, mesh->shape) : UINT32_MAX;
        if (count == 0) return false;
        if (count > 1u << MOST_USES_SHIFT ||
            !(rpb_listed_reach(meshes, i, (rpb_vec3){0, 0, 0}) < 0x1p40))
            rpb_set_aside(meshes, i);
    }
    return true;
}

// The most instances that a shape may have, as a power of two, for all such copies to fit.
static uint32_t affordable_uses(const rpb_mesh_list *meshes, const census *c)
{
    uint64_t placed[MOST_USES_SHIFT + 2] = {0}; // By the logarithm of the uses, rounded up.
    for (size_t i = 0; i < meshes->member_count; i++) {
        uint32_t count = uses_of(c, rpb_listed_mesh(meshes, i)->shape), shift = 0;
        while (shift <= MOST_USES_SHIFT && count > 1u << shift)
            shift++;
        placed[shift] += rpb_listed_triangles(meshes, i);
    }
    uint32_t shift = 0;
    for (uint64_t total = placed[0]; shift < MOST_USES_SHIFT; shift++)
        if ((total += placed[shift + 1]) > 2 * c->triangles + SPARE_COPIES) break;
    return 1u << shift;
}

static void set_aside_instanced(rpb_mesh_list *meshes, const census *c)
{
    uint32_t most = affordable_uses(meshes, c);
    for (size_t i = meshes->member_count; i-- > 0;)
        if (uses_of(c, rpb_listed_mesh(meshes, i)->shape) > most) rpb_set_aside(meshes, i);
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
    rpb_f4 centres[RPB_MEMBER_SAMPLES];
    rpb_sample_members(meshes, samples);
    for (size_t i = 0; i < RPB_MEMBER_SAMPLES; i++)
        centres[i] = rpb_box_centre(rpb_listed_box(meshes, samples[i]));
    for (size_t member = 0; member < meshes->member_count && 2 * covered < RPB_MEMBER_SAMPLES;
         member++) {
        rpb_box box = rpb_listed_box(meshes, member);
        for (size_t i = 0; i < RPB_MEMBER_SAMPLES; i++)
            covered +=
                member != samples[i] && rpb_box_overlaps((rpb_box){centres[i], centres[i]}, box);
    }
    return 2 * covered >= RPB_MEMBER_SAMPLES;
}

// Whether the members are props among at least as many solids and movers, and so far apart that a
// ray right across them enters less than one. Walking two trees would then cost more than it
// spares.
static bool are_props(const rpb_mesh_list *meshes, size_t collider_count)
{
    size_t others = collider_count - meshes->count;
    if (others < FEW_OTHERS || others < meshes->member_count) return false;
    rpb_box whole = rpb_box_empty();
    double area = 0;
    for (size_t i = 0; i < meshes->member_count; i++) {
        whole = rpb_box_join(whole, rpb_listed_box(meshes, i));
        area += rpb_box_area(rpb_listed_box(meshes, i));
    }
    return area < rpb_box_area(whole);
}

bool rpb_plan_merge(rpb_mesh_list *meshes, size_t collider_count, rpb_transform *space)
{
    census c = {.uses.store.allocator = meshes->store->allocator};
    bool is_counted = take_census(meshes, &c);
    if (is_counted) set_aside_instanced(meshes, &c);
    rpb_store_clear(&c.uses.store);
    if (!is_counted) return false;

    set_aside_giant(meshes);
    if (meshes->member_count > 0) *space = rpb_choose_merge_space(meshes);
    if (meshes->member_count < 2 || are_props(meshes, collider_count) ||
        (rpb_member_triangles(meshes) > MANY_TRIANGLES && !members_overlap(meshes)))
        meshes->member_count = 0;
    return true;
}
