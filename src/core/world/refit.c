// Refits stale branches, and finds those that their colliders have stretched.
#include "core/world/refit.h"

// A branch counts as stretched once its area has grown this many times over.
#define STRETCH 1.15f

enum { STRETCH_WEAR = 80 };

// Of some lanes, the one whose box's centre is farthest from the mean of them all.
static uint32_t most_remote(const rpb_branch *branch, uint32_t lanes)
{
    rpb_f8 distances = rpb_f8_splat(0);
    uint32_t used = rpb_branch_lanes(branch);
    for (int axis = 0; axis < 3; axis++) {
        const float(*planes)[RPB_NODE_WIDTH] = branch->node.planes[axis];
        float sum = 0;
        int count = 0;
        for (uint32_t rest = used; rest; rest &= rest - 1, count++)
            sum += planes[0][rpb_lowest_bit(rest)] + planes[1][rpb_lowest_bit(rest)];
        rpb_f8 centres = rpb_f8_add(rpb_f8_load(planes[0]), rpb_f8_load(planes[1]));
        rpb_f8 offsets = rpb_f8_sub(centres, rpb_f8_splat(sum / (float)count));
        distances = rpb_f8_mul_add(offsets, offsets, distances);
    }
    float each[RPB_NODE_WIDTH];
    rpb_f8_store(each, distances);
    uint32_t best = rpb_lowest_bit(lanes);
    while ((lanes &= lanes - 1) != 0)
        best = each[rpb_lowest_bit(lanes)] > each[best] ? rpb_lowest_bit(lanes) : best;
    return best;
}

RPB_INLINE bool is_same_box(rpb_box a, rpb_box b)
{
    rpb_box both = rpb_box_join(a, b);
    return (rpb_f4_at_most(rpb_f4_max(a.min, b.min), both.min) &
            rpb_f4_at_most(both.max, rpb_f4_min(a.max, b.max)) & 7) == 7;
}

static void add_wear(rpb_world *world, rpb_ref ref)
{
    for (rpb_branch *branch;; ref = branch->slot) {
        branch = rpb_store_edit(&world->store, ref);
        branch->is_worn = true;
        if (branch->slot == RPB_NO_REF) break;
    }
    for (int i = 0; i < RPB_TREE_COUNT; i++)
        if (world->trees[i].root == rpb_slot_branch(ref)) world->trees[i].wear += STRETCH_WEAR;
}

// Names the collider that is to leave a stretched branch. With none that has moved, or no room for
// it, the branch is left to upkeep. Returns how many it named.
RPB_NOINLINE size_t relieve(rpb_world *world, rpb_ref ref, float area, rpb_waiter *stray,
                            size_t room)
{
    rpb_branch *branch = rpb_store_edit(&world->store, ref);
    uint32_t moved = branch->stale & ~rpb_branch_inner_lanes(branch);
    if (!moved || room == 0) {
        branch->settled_area = area;
        add_wear(world, ref);
        return 0;
    }
    rpb_ref child = branch->node.children[most_remote(branch, moved)];
    const rpb_record *record = rpb_store_read(&world->store, child);
    *stray = (rpb_waiter){record->id, record->part, child};
    return 1;
}

RPB_INLINE bool is_stretched(rpb_branch *branch, float area)
{
    if (!RPB_RARELY(area > STRETCH * branch->settled_area)) return false;
    if (branch->settled_area > 0) return true;
    branch->settled_area = area;
    return false;
}

size_t rpb_refit_finish(rpb_refit *refit, rpb_world *world, rpb_waiter *strays, size_t room)
{
    const rpb_blocks blocks = world->store.blocks;
    size_t count = 0;
    for (rpb_ref *next = &refit->first, *end = refit->end; next != end;) {
        rpb_branch *branch = (rpb_branch *)rpb_blocks_read(blocks, *next);
        rpb_box box = rpb_node_bounds(&branch->node);
        float area = rpb_box_area(box);
        if (is_stretched(branch, area))
            count += relieve(world, *next, area, strays + count, room - count);
        next = &branch->next_stale;
        branch->stale = 0;
        if (branch->slot == RPB_NO_REF) continue;
        rpb_branch *parent = (rpb_branch *)rpb_blocks_read(blocks, branch->slot);
        uint32_t lane = rpb_slot_lane(branch->slot);
        if (next == end && is_same_box(box, rpb_node_box(&parent->node, lane))) continue;
        rpb_node_set_box(&parent->node, lane, box);
        end = rpb_refit_mark(end, parent, branch->slot);
    }
    rpb_refit_start(refit);
    return count;
}

static void refit_children(rpb_world *world, rpb_branch *parent)
{
    const rpb_blocks blocks = world->store.blocks;
    uint32_t inner = rpb_branch_inner_lanes(parent);
    for (uint32_t lanes = inner; lanes; lanes &= lanes - 1)
        rpb_fetch_lines(rpb_blocks_read(blocks, parent->node.children[rpb_lowest_bit(lanes)]), 0,
                        RPB_BRANCH_LINES);
    for (; inner; inner &= inner - 1) {
        uint32_t lane = rpb_lowest_bit(inner);
        rpb_branch *child = (rpb_branch *)rpb_blocks_read(blocks, parent->node.children[lane]);
        if (parent->heights[lane] > 1) refit_children(world, child);
        rpb_box box = rpb_node_bounds(&child->node);
        rpb_node_set_box(&parent->node, lane, box);
        float area = rpb_box_area(box);
        if (is_stretched(child, area)) relieve(world, parent->node.children[lane], area, NULL, 0);
    }
}

void rpb_refit_whole(rpb_world *world, rpb_tree_kind kind)
{
    rpb_ref root = world->trees[kind].root;
    if (root != RPB_NO_REF) refit_children(world, rpb_store_edit(&world->store, root));
}
