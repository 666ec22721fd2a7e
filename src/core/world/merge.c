// Weighs the members of a merged tree, and moves colliders between it and the other trees.
#include "core/world/merge.h"

#include "core/world/merge_plan.h"

enum {
    // Members pay if they have this share of the tree's triangles; or if their boxes have this many
    // times the area of its own, which is how many of them a ray would enter.
    PAYING_SHARE = 4,
    PAYING_OVERLAP = 3,
    MOST_AREA_WEIGHT = 1024 * RPB_PAYING_WEIGHT, // Of all members together.
    // A merge is due once batches have added this share of what it must look at.
    DUE_SHARE = 4,
    REGROUPING_WEAR = 32,
};

// It follows from the collider's shape and box alone, which do not change while it is a member.
static uint32_t weight_of(const rpb_world *world, const rpb_record *member)
{
    const rpb_merge *merge = &world->merge;
    double area = rpb_box_area(rpb_box_in_tree(&world->store, member));
    double by_area =
        rpb_min(area * merge->area_weight, (double)MOST_AREA_WEIGHT / merge->built_count);
    return 1 + (uint32_t)(by_area + (double)merge->triangle_weight * member->shape->triangle_count);
}

static void add_weight(rpb_merge *merge, uint32_t layers, uint32_t weight)
{
    merge->weight += weight;
    merge->layers &= ~layers;
    merge->paying_layers &= ~layers;
    for (; layers; layers &= layers - 1) {
        uint32_t layer = rpb_lowest_bit(layers), total = merge->layer_weights[layer] += weight;
        merge->layers |= (uint32_t)(total > 0) << layer;
        merge->paying_layers |= (uint32_t)(total >= RPB_PAYING_WEIGHT) << layer;
    }
}

void rpb_merge_deposit(rpb_world *world, const rpb_record *record)
{
    if (rpb_world_has_member(world, record))
        add_weight(&world->merge, record->layers, weight_of(world, record));
}

void rpb_merge_withdraw(rpb_world *world, const rpb_record *record)
{
    if (rpb_world_has_member(world, record))
        add_weight(&world->merge, record->layers, 0 - weight_of(world, record));
}

void rpb_merge_drop(rpb_merge *merge)
{
    rpb_merged_tree_release(merge->tree);
    *merge = (rpb_merge){0};
}

void rpb_merge_upkeep(rpb_world *world)
{
    rpb_merge *merge = &world->merge;
    if (merge->tree && (merge->weight < RPB_PAYING_WEIGHT || world->trees[RPB_MERGED].count < 2))
        rpb_merge_drop(merge);
}

// Takes a collider out of its tree and puts it in another; false if memory runs out.
static bool regroup(rpb_world *world, rpb_ref ref, rpb_tree_kind kind)
{
    rpb_store *store = &world->store;
    rpb_tree *to = &world->trees[kind];
    if (rpb_tree_reserve(store, to) != RPB_OK || !rpb_tree_make_writable(store, ref)) return false;

    rpb_record *record = rpb_store_edit(store, ref);
    rpb_merge_withdraw(world, record);
    rpb_tree_remove(store, &world->trees[record->tree], ref);
    record->tree = (uint8_t)kind;
    if (kind == RPB_MERGED) record->streak = 0;
    rpb_tree_insert(store, to, ref);
    to->wear += REGROUPING_WEAR;
    return true;
}

void rpb_merge_leave(rpb_world *world, rpb_ref member)
{
    if (!regroup(world, member, RPB_MAIN)) rpb_merge_drop(&world->merge);
}

static bool is_carried_out(const rpb_world *world, const rpb_mesh_list *meshes)
{
    for (size_t i = 0; i < meshes->member_count; i++)
        if (rpb_listed_mesh(meshes, i)->tree != RPB_MERGED) return false;
    return meshes->member_count == world->merge.built_count &&
           meshes->member_count == world->trees[RPB_MERGED].count;
}

static void adopt(rpb_world *world, rpb_merged_tree *tree, const rpb_mesh_list *meshes)
{
    const rpb_store *store = &world->store;
    double area = rpb_box_area(rpb_branch_subtree(store, world->trees[RPB_MERGED].root).box);
    double triangles = (double)rpb_member_triangles(meshes);
    world->merge = (rpb_merge){
        .tree = tree,
        .built_count = (uint32_t)meshes->member_count,
        .triangle_weight = (float)(PAYING_SHARE * RPB_PAYING_WEIGHT / triangles),
        .area_weight = (float)(RPB_PAYING_WEIGHT / (PAYING_OVERLAP * rpb_max(area, 0x1p-80)))};
    for (size_t i = 0; i < meshes->member_count; i++)
        rpb_merge_deposit(world, rpb_listed_mesh(meshes, i));
}

// Returns whether any collider changed trees.
static bool carry_out(rpb_world *world, const rpb_mesh_list *meshes, const rpb_transform *space)
{
    rpb_merged_tree *tree = NULL;
    if (meshes->member_count > 0) {
        tree = rpb_merged_tree_build(&world->store, meshes->refs, meshes->member_count, space);
        if (!tree) return false;
    }

    // The old tree goes first: it must never name a record that has since become another member's.
    rpb_merge_drop(&world->merge);
    bool has_regrouped = false;
    for (size_t i = 0; i < meshes->count; i++) {
        bool is_member = i < meshes->member_count;
        if (is_member == (rpb_listed_mesh(meshes, i)->tree == RPB_MERGED)) continue;
        if (!regroup(world, meshes->refs[i], is_member ? RPB_MERGED : RPB_MAIN)) {
            rpb_merged_tree_release(tree);
            return has_regrouped;
        }
        has_regrouped = true;
    }
    if (tree) adopt(world, tree, meshes);
    return has_regrouped;
}

bool rpb_world_merge(rpb_world *world, bool with_movers)
{
    rpb_mesh_list meshes;
    rpb_transform space;
    bool has_regrouped = false;
    world->merge.loaded = 0;
    if (rpb_mesh_list_make(&world->store, world->trees, with_movers, &meshes) &&
        rpb_plan_merge(&meshes, rpb_world_count(world), &space) && !is_carried_out(world, &meshes))
        has_regrouped = carry_out(world, &meshes, &space);
    rpb_mesh_list_release(&meshes);
    return has_regrouped;
}

bool rpb_merge_is_due(rpb_world *world, const rpb_ref *added, size_t count)
{
    rpb_merge *merge = &world->merge;
    uint64_t triangles = count < 2 ? 0 : rpb_count_distinct_triangles(&world->store, added, count);
    if (triangles == 0) return false;
    merge->loaded += count + triangles;
    uint64_t merged = merge->tree ? merge->tree->placed.shape->triangle_count : 0;
    return DUE_SHARE * merge->loaded >= merged + rpb_world_count(world);
}
