// Builds a merged tree as planned, and regroups the colliders that join or leave it.
#include "core/world/merge.h"

#include "core/world/merge_plan.h"
#include "core/world/transfer.h"

enum {
    // Members pay if they have this share of the tree's triangles; or if their boxes have this many
    // times the area of its own, which is how many of them a ray would enter.
    PAYING_SHARE = 4,
    PAYING_OVERLAP = 3,
    // A merge is due once batches have added this share of what it must look at.
    DUE_SHARE = 4,
    REGROUPING_WEAR = 32,
};

// Takes a collider to the merged members' tree or the main one; false if memory runs out.
static bool regroup(rpb_world *world, rpb_ref ref, rpb_tree_kind kind)
{
    if (!rpb_transfer(world, ref, kind)) return false;
    if (kind == RPB_MERGED) ((rpb_record *)rpb_store_edit(&world->store, ref))->streak = 0;
    world->trees[kind].wear += REGROUPING_WEAR;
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
