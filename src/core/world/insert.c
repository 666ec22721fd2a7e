// Inserts a collider where it adds the least area (Bittner, Hapala and Havran 2013, "Fast
// Insertion-Based Optimization of Bounding Volume Hierarchies"). A full branch hands some children
// down to a new one. Where that would make the tree too tall it splits instead, and passes the new
// half to its parent, as in an R-tree (Guttman 1984), so a tree grows taller only at its root.
#include "core/world/tree.h"

enum { OVERFULL = RPB_NODE_WIDTH + 1, LEAST_HALF = 3, MOST_SEARCHED = 24 };

// What a lane of a branch costs, as a share of the branch's area.
#define FREE_LANE_COST 0.1f
#define NEW_LANE_COST 0.4f

static uint32_t height_of(const rpb_store *store, const rpb_tree *tree)
{
    return tree->root ? rpb_branch_height(rpb_store_read(store, tree->root)) : 0;
}

rpb_status rpb_tree_reserve(rpb_store *store, rpb_tree *tree)
{
    uint32_t height = height_of(store, tree);
    rpb_status status =
        rpb_tree_make_writable(store, tree->root) ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
    if (status == RPB_OK && height >= RPB_TREE_MAX_HEIGHT)
        status = rpb_tree_rebuild(store, tree, NULL, 0);
    return status == RPB_OK ? rpb_pool_reserve(store, &tree->branches, height + 1) : status;
}

// The search for the branch that is to hold a box.
typedef struct search {
    const rpb_store *store;
    float min[4], max[4];
    bool lowest_only; // Whether it must be one that holds nothing but colliders.
    int budget;
    rpb_ref best;
    float least;
} search;

static rpb_f8 areas_of(const rpb_f8 sizes[3])
{
    return rpb_f8_mul_add(sizes[0], rpb_f8_add(sizes[1], sizes[2]), rpb_f8_mul(sizes[1], sizes[2]));
}

// Each child's area with the box in it, and how much of that is new.
static void grow_children(const search *s, const rpb_node *node, float *areas, float *growths)
{
    rpb_f8 sizes[3], joined[3];
    for (int axis = 0; axis < 3; axis++) {
        rpb_f8 low = rpb_f8_load(node->planes[axis][0]), high = rpb_f8_load(node->planes[axis][1]);
        sizes[axis] = rpb_f8_sub(high, low);
        joined[axis] = rpb_f8_sub(rpb_f8_max(high, rpb_f8_splat(s->max[axis])),
                                  rpb_f8_min(low, rpb_f8_splat(s->min[axis])));
    }
    rpb_f8_store(areas, areas_of(joined));
    rpb_f8_store(growths, rpb_f8_sub(areas_of(joined), areas_of(sizes)));
}

// The lane that would grow least, with a small bias to the smaller.
static uint32_t most_promising(const float *areas, const float *growths, uint32_t lanes)
{
    uint32_t best = rpb_lowest_bit(lanes);
    float least = INFINITY;
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = rpb_lowest_bit(lanes);
        float cost = growths[lane] + 0.01f * areas[lane];
        best += (lane - best) & (0 - (uint32_t)(cost < least));
        least = cost < least ? cost : least;
    }
    return best;
}

// `growth` is what the branch and those above it would grow by.
static void search_under(search *s, rpb_ref ref, float area, float growth)
{
    const rpb_branch *branch = rpb_store_read(s->store, ref);
    uint32_t unsearched = rpb_branch_inner_lanes(branch);
    float cost =
        growth + area * (rpb_branch_lanes(branch) == 0xFF ? NEW_LANE_COST : FREE_LANE_COST);
    if (!(cost > s->least) && !(s->lowest_only && unsearched)) s->best = ref, s->least = cost;
    s->budget--;
    if (!unsearched) return;

    float areas[RPB_NODE_WIDTH], growths[RPB_NODE_WIDTH];
    grow_children(s, &branch->node, areas, growths);
    while (unsearched) {
        uint32_t lane = most_promising(areas, growths, unsearched);
        float below = growth + growths[lane];
        if (s->best && (s->budget <= 0 || !(below < 0.8f * s->least))) return;
        unsearched ^= 1u << lane;
        search_under(s, branch->node.children[lane], areas[lane], below);
    }
}

// Colliders that fill the lanes of high branches make those split early. So a tree that is tall for
// its size takes them only at the bottom, and then grows as the logarithm, whatever the boxes.
// If there is no memory to copy the best branch, the root will do. That only makes a poorer tree.
static rpb_ref choose_branch(rpb_store *store, const rpb_tree *tree, rpb_box box)
{
    rpb_subtree root = rpb_branch_subtree(store, tree->root);
    search s = {.store = store, .budget = MOST_SEARCHED, .least = INFINITY};
    s.lowest_only = root.height > 10 || tree->count < (1u << 2 * root.height) / 16;
    rpb_f4_store(s.min, box.min);
    rpb_f4_store(s.max, box.max);
    search_under(&s, tree->root, rpb_box_area(rpb_box_join(root.box, box)), 0);
    return rpb_tree_make_writable(store, s.best) ? s.best : tree->root;
}

// Orders the subtrees by their centres along an axis.
static void sort_subtrees(const rpb_subtree subtrees[OVERFULL], size_t axis,
                          uint8_t order[OVERFULL])
{
    int32_t keys[OVERFULL];
    for (uint32_t i = 0; i < OVERFULL; i++) {
        float centre[4];
        rpb_f4_store(centre, rpb_box_centre(subtrees[i].box));
        keys[i] = rpb_sort_key(centre[axis], i);
    }
    for (size_t i = 0; i < OVERFULL; i++) {
        size_t rank = 0;
        for (size_t j = 0; j < OVERFULL; j++)
            rank += keys[j] < keys[i];
        order[rank] = (uint8_t)i;
    }
}

// Reorders the subtrees into the best two halves, the smaller box first, and returns its count.
static uint32_t divide_subtrees(rpb_subtree subtrees[OVERFULL])
{
    uint8_t orders[3][OVERFULL];
    uint32_t best_axis = 0, best_count = OVERFULL / 2;
    float least = INFINITY;
    bool reversed = false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        float before[OVERFULL], after[OVERFULL];
        rpb_box first = rpb_box_empty(), last = rpb_box_empty();
        sort_subtrees(subtrees, axis, orders[axis]);
        for (uint32_t count = 1; count <= OVERFULL - LEAST_HALF; count++) {
            first = rpb_box_join(first, subtrees[orders[axis][count - 1]].box);
            last = rpb_box_join(last, subtrees[orders[axis][OVERFULL - count]].box);
            before[count] = rpb_box_area(first);
            after[OVERFULL - count] = rpb_box_area(last);
        }
        for (uint32_t count = LEAST_HALF; count <= OVERFULL - LEAST_HALF; count++) {
            if (!(before[count] + after[count] < least)) continue;
            least = before[count] + after[count];
            best_axis = axis, best_count = count, reversed = after[count] < before[count];
        }
    }
    rpb_subtree given[OVERFULL];
    memcpy(given, subtrees, sizeof given);
    for (uint32_t i = 0; i < OVERFULL; i++)
        subtrees[i] = given[orders[best_axis][reversed ? OVERFULL - 1 - i : i]];
    return reversed ? OVERFULL - best_count : best_count;
}

static void fill_branch(rpb_store *store, rpb_tree *tree, rpb_ref ref, const rpb_subtree *subtrees,
                        uint32_t count)
{
    const rpb_subtree nothing = rpb_no_subtree();
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++)
        rpb_tree_attach(store, tree, rpb_ref_with(ref, lane),
                        lane < count ? subtrees[lane] : nothing);
}

// Shares a full branch's children and one more with a new branch, which it returns.
static rpb_subtree split_branch(rpb_store *store, rpb_tree *tree, rpb_ref full, rpb_subtree extra)
{
    rpb_subtree subtrees[OVERFULL] = {extra};
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++)
        subtrees[lane + 1] = rpb_branch_child(rpb_store_read(store, full), lane);
    uint32_t given = divide_subtrees(subtrees);
    rpb_ref other = rpb_branch_create(store, tree);
    fill_branch(store, tree, other, subtrees, given);
    fill_branch(store, tree, full, subtrees + given, OVERFULL - given);
    rpb_node_sort(rpb_store_edit(store, other));
    return rpb_branch_subtree(store, other);
}

static uint32_t depth_of(const rpb_store *store, rpb_ref branch)
{
    uint32_t depth = 0;
    while ((branch = ((const rpb_branch *)rpb_store_read(store, branch))->slot) != RPB_NO_REF)
        depth++;
    return depth;
}

// The height to which branches may hand children down: two more than full ones would make, unless
// the tree is lower. Beyond that, upkeep would leave ever more room for long chains.
static uint32_t ample_height(const rpb_store *store, const rpb_tree *tree)
{
    uint32_t ample = 2, height = height_of(store, tree);
    for (uint32_t rest = tree->count; rest > 0; rest /= RPB_NODE_WIDTH)
        ample++;
    return ample < height ? ample : height;
}

void rpb_tree_insert(rpb_store *store, rpb_tree *tree, rpb_ref record)
{
    rpb_subtree subtree = rpb_record_subtree(store, record);
    rpb_ref at = tree->root ? choose_branch(store, tree, subtree.box)
                            : (tree->root = rpb_branch_create(store, tree));
    uint32_t used;
    while ((used = rpb_branch_lanes(rpb_store_read(store, at))) == 0xFF) {
        uint32_t height = ample_height(store, tree);
        subtree = split_branch(store, tree, at, subtree);
        if (depth_of(store, at) + subtree.height < height) continue;

        uint32_t slot = ((const rpb_branch *)rpb_store_read(store, at))->slot;
        if (slot == RPB_NO_REF) {
            tree->root = rpb_branch_create(store, tree);
            slot = rpb_ref_with(tree->root, 0);
        }
        rpb_node_sort(rpb_store_edit(store, at));
        rpb_tree_attach(store, tree, slot, rpb_branch_subtree(store, at));
        at = rpb_slot_branch(slot);
    }
    rpb_tree_attach(store, tree, rpb_ref_with(at, rpb_lowest_bit(~used)), subtree);
    rpb_node_sort(rpb_store_edit(store, at));
    tree->count++;
    rpb_tree_settle(store, tree, at);
}
