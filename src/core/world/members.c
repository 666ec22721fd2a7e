// Weighs the members of a merged tree.
#include "core/world/members.h"

enum { MOST_AREA_WEIGHT = 1024 * RPB_PAYING_WEIGHT }; // Of all members together.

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
