// Inserts, removes and refits. A full branch splits in two and passes the new half to its parent,
// as in an R-tree (Guttman 1984), so a tree grows taller only at its root.
#include "world/branch.h"

enum { OVERFULL = RPB_NODE_WIDTH + 1, LEAST_HALF = 3 };

rpb_tree rpb_tree_empty(void)
{
    return (rpb_tree){.branches.item_size = sizeof(rpb_branch),
                      .records.item_size = sizeof(rpb_record)};
}

rpb_status rpb_tree_reserve(rpb_store *store, rpb_tree *tree)
{
    uint32_t height = tree->root ? rpb_branch_height(rpb_store_read(store, tree->root)) : 0;
    rpb_status status = RPB_OK;
    if (height >= RPB_TREE_MAX_HEIGHT) status = rpb_tree_rebuild(store, tree, NULL, 0);
    return status == RPB_OK ? rpb_pool_reserve(store, &tree->branches, height + 1) : status;
}

static rpb_f8 areas_of(const rpb_f8 sizes[3])
{
    return rpb_f8_mul_add(sizes[0], rpb_f8_add(sizes[1], sizes[2]), rpb_f8_mul(sizes[1], sizes[2]));
}

// The lane whose box would grow least to take in another, with a small bias to the smaller.
static uint32_t choose_lane(const rpb_branch *branch, rpb_box box)
{
    float min[4], max[4], costs[RPB_NODE_WIDTH];
    rpb_f4_store(min, box.min);
    rpb_f4_store(max, box.max);
    rpb_f8 sizes[3], joined[3];
    for (int axis = 0; axis < 3; axis++) {
        rpb_f8 low = rpb_f8_load(branch->node.planes[axis][0]);
        rpb_f8 high = rpb_f8_load(branch->node.planes[axis][1]);
        sizes[axis] = rpb_f8_sub(high, low);
        joined[axis] = rpb_f8_sub(rpb_f8_max(high, rpb_f8_splat(max[axis])),
                                  rpb_f8_min(low, rpb_f8_splat(min[axis])));
    }
    rpb_f8 cost = rpb_f8_mul_sub(areas_of(joined), rpb_f8_splat(1.01f), areas_of(sizes));
    rpb_f8_store(costs, cost);

    uint32_t used = rpb_branch_lanes(branch);
    float least = INFINITY;
    for (uint32_t rest = used; rest; rest &= rest - 1)
        least = costs[rpb_lowest_bit(rest)] < least ? costs[rpb_lowest_bit(rest)] : least;
    uint32_t best = used & rpb_f8_at_most(cost, rpb_f8_splat(least));
    return rpb_lowest_bit(best ? best : used);
}

// Descends until the best neighbour for a box is a collider, or a branch smaller than it.
static rpb_ref choose_branch(const rpb_store *store, rpb_ref at, rpb_box box)
{
    for (;;) {
        const rpb_branch *branch = rpb_store_read(store, at);
        rpb_twig best = rpb_branch_child(branch, choose_lane(branch, box));
        if (best.height == 0 || rpb_box_area(best.box) < rpb_box_area(box)) return at;
        at = best.ref;
    }
}

static void sort_twigs(rpb_twig twigs[OVERFULL], uint32_t axis)
{
    for (int i = 1; i < OVERFULL; i++) {
        rpb_twig moved = twigs[i];
        int place = i;
        for (; place > 0; place--) {
            rpb_f4 before = rpb_box_centre(twigs[place - 1].box);
            if (!(rpb_f4_less(rpb_box_centre(moved.box), before) >> axis & 1)) break;
            twigs[place] = twigs[place - 1];
        }
        twigs[place] = moved;
    }
}

static float area_around(const rpb_twig *twigs, uint32_t count)
{
    rpb_box box = twigs[0].box;
    for (uint32_t i = 1; i < count; i++)
        box = rpb_box_join(box, twigs[i].box);
    return rpb_box_area(box);
}

// Orders the twigs so that the first so many, which it returns, make the best half.
static uint32_t divide_twigs(rpb_twig twigs[OVERFULL])
{
    uint32_t best_axis = 0, best_count = OVERFULL / 2;
    float least = INFINITY;
    for (uint32_t axis = 0; axis < 3; axis++) {
        sort_twigs(twigs, axis);
        for (uint32_t count = LEAST_HALF; count <= OVERFULL - LEAST_HALF; count++) {
            float area = area_around(twigs, count) + area_around(twigs + count, OVERFULL - count);
            if (area < least) least = area, best_axis = axis, best_count = count;
        }
    }
    sort_twigs(twigs, best_axis);
    return best_count;
}

static void fill_branch(rpb_store *store, rpb_tree *tree, rpb_ref ref, const rpb_twig *twigs,
                        uint32_t count)
{
    const rpb_twig nothing = {rpb_box_empty(), RPB_NO_CHILD, 0};
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++)
        rpb_tree_attach(store, tree, rpb_ref_with(ref, lane), lane < count ? twigs[lane] : nothing);
    rpb_node_sort(rpb_store_edit(store, ref));
}

// Shares a full branch's children and one more with a new branch, which it returns.
static rpb_twig split_branch(rpb_store *store, rpb_tree *tree, rpb_ref full, rpb_twig extra)
{
    rpb_twig twigs[OVERFULL] = {extra};
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++)
        twigs[lane + 1] = rpb_branch_child(rpb_store_read(store, full), lane);
    uint32_t kept = divide_twigs(twigs);
    rpb_ref sibling = rpb_branch_create(store, tree);
    fill_branch(store, tree, full, twigs, kept);
    fill_branch(store, tree, sibling, twigs + kept, OVERFULL - kept);
    return rpb_branch_twig(store, sibling);
}

void rpb_tree_insert(rpb_store *store, rpb_tree *tree, rpb_ref record)
{
    rpb_twig twig = {rpb_record_box(rpb_store_read(store, record)), record, 0};
    rpb_ref at = tree->root ? choose_branch(store, tree->root, twig.box)
                            : (tree->root = rpb_branch_create(store, tree));
    uint32_t used;
    while ((used = rpb_branch_lanes(rpb_store_read(store, at))) == 0xFF) {
        twig = split_branch(store, tree, at, twig);
        uint32_t slot = ((const rpb_branch *)rpb_store_read(store, at))->slot;
        if (slot == RPB_NO_REF) {
            tree->root = rpb_branch_create(store, tree);
            slot = rpb_ref_with(tree->root, 0);
        }
        rpb_tree_attach(store, tree, slot, rpb_branch_twig(store, at));
        at = rpb_slot_branch(slot);
    }
    rpb_tree_attach(store, tree, rpb_ref_with(at, rpb_lowest_bit(~used)), twig);
    rpb_node_sort(rpb_store_edit(store, at));
    tree->count++;
    rpb_tree_settle(store, tree, at);
}

void rpb_tree_remove(rpb_store *store, rpb_tree *tree, rpb_ref record)
{
    uint32_t slot = ((const rpb_record *)rpb_store_read(store, record))->slot;
    rpb_ref at = rpb_slot_branch(slot);
    rpb_tree_attach(store, tree, slot, (rpb_twig){rpb_box_empty(), RPB_NO_CHILD, 0});
    if (--tree->count == 0) {
        rpb_pool_give_back(store, &tree->branches, at);
        tree->root = tree->entry = RPB_NO_REF;
        return;
    }

    // A last child takes its branch's place, unless that would make a collider the root.
    const rpb_branch *branch = rpb_store_read(store, at);
    uint32_t used = rpb_branch_lanes(branch), above = branch->slot;
    rpb_twig first = rpb_branch_child(branch, rpb_lowest_bit(used));
    if ((used & (used - 1)) == 0 && (above != RPB_NO_REF || first.height > 0)) {
        rpb_pool_give_back(store, &tree->branches, at);
        rpb_tree_attach(store, tree, above, first);
        at = above != RPB_NO_REF ? rpb_slot_branch(above) : first.ref;
    }
    rpb_tree_settle(store, tree, at);
}

void rpb_tree_update(rpb_store *store, uint32_t slot, rpb_box box)
{
    rpb_branch *branch = rpb_store_edit(store, slot);
    rpb_node_set_box(&branch->node, rpb_slot_lane(slot), box);
    while (branch->slot != RPB_NO_REF) {
        uint8_t lane = (uint8_t)(1u << rpb_slot_lane(branch->slot));
        branch = rpb_store_edit(store, branch->slot);
        if (branch->stale & lane) break;
        branch->stale |= lane;
    }
}

static void refit_branch(rpb_store *store, rpb_ref ref)
{
    if (((const rpb_branch *)rpb_store_read(store, ref))->stale == 0) return;
    rpb_branch *branch = rpb_store_edit(store, ref);
    for (uint32_t stale = branch->stale; stale; stale &= stale - 1) {
        uint32_t lane = rpb_lowest_bit(stale);
        rpb_ref child = branch->node.children[lane];
        refit_branch(store, child);
        rpb_node_set_box(&branch->node, lane, rpb_node_bounds(rpb_store_read(store, child)));
    }
    branch->stale = 0;
}

void rpb_tree_refit(rpb_store *store, rpb_tree *tree)
{
    if (tree->root) refit_branch(store, tree->root);
}
