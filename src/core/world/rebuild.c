// Rebuilds a tree, or a patch of it. A patch is a branch opened up, largest boxes first, into a
// bounded number of subtrees, so its cost is small wherever in the tree it is.
#include "core/base/memory.h"
#include "core/bvh/build.h"
#include "core/world/tree.h"

enum {
    WEAR_A_SUBTREE = 32, // The wear that rebuilding a patch takes away, for each subtree in it.
    LEAST_CHARGED = 64,
    UPPER_SUBTREES = RPB_PATCH_SUBTREES / 2, // In a patch that cannot reach all its colliders.
    PATCH_LEVELS = 4,                        // Enough to hold any patch.
    // Rebuilds leave room for the root to split, so that inserts rarely force another.
    REBUILT_HEIGHT = RPB_TREE_MAX_HEIGHT - 2,
};

// Some branches, opened, and the subtrees that hung from them. Every branch but a lone root has two
// children or more, so there are no more of them than subtrees.
typedef struct patch {
    rpb_box
        *boxes; // Of the subtrees, as the builder's items. It reorders these and not the subtrees.
    rpb_subtree *subtrees;
    rpb_ref *opened;
    uint32_t room, subtree_count, opened_count;
    float area; // Of the opened branches.
} patch;

static void patch_release(const rpb_allocator *allocator, const patch *p)
{
    rpb_release(allocator, p->boxes, p->room, sizeof *p->boxes);
    rpb_release(allocator, p->subtrees, p->room, sizeof *p->subtrees);
    rpb_release(allocator, p->opened, p->room, sizeof *p->opened);
}

static bool patch_create(const rpb_allocator *allocator, size_t room, patch *p)
{
    *p = (patch){.boxes = rpb_allocate(allocator, room, sizeof *p->boxes),
                 .subtrees = rpb_allocate(allocator, room, sizeof *p->subtrees),
                 .opened = rpb_allocate(allocator, room, sizeof *p->opened),
                 .room = (uint32_t)room};
    if (p->boxes && p->subtrees && p->opened) return true;
    patch_release(allocator, p);
    return false;
}

static void add_subtree(patch *p, uint32_t place, rpb_subtree subtree)
{
    p->subtrees[place] = subtree;
    p->boxes[place] = rpb_item(subtree.box, place);
}

// Replaces a subtree by its children.
static void open_subtree(const rpb_store *store, patch *p, uint32_t place)
{
    const rpb_branch *branch = rpb_store_read(store, p->subtrees[place].ref);
    p->opened[p->opened_count++] = p->subtrees[place].ref;
    p->area += rpb_box_area(p->subtrees[place].box);
    uint32_t lanes = rpb_branch_lanes(branch);
    add_subtree(p, place, rpb_branch_child(branch, rpb_lowest_bit(lanes)));
    while ((lanes &= lanes - 1) != 0)
        add_subtree(p, p->subtree_count++, rpb_branch_child(branch, rpb_lowest_bit(lanes)));
}

// Snapshots never read the marks of upkeep, so they are written even in shared blocks.
static rpb_branch *marks_of(const rpb_store *store, rpb_ref branch)
{
    return (rpb_branch *)rpb_store_read(store, branch);
}

// Returns whether any of the subtrees under the new branch is worn.
static bool store_plan(rpb_store *store, rpb_tree *tree, uint32_t slot, const patch *p,
                       const rpb_plan *plan, uint32_t index)
{
    const rpb_node *planned = &plan->nodes[index];
    rpb_ref ref = rpb_branch_create(store, tree);
    memcpy(((rpb_node *)rpb_store_edit(store, ref))->order, planned->order, sizeof planned->order);
    bool is_worn = false;
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        uint32_t child = planned->children[lane], below = rpb_ref_with(ref, lane);
        if (rpb_plan_is_node(child)) {
            is_worn |= store_plan(store, tree, below, p, plan, rpb_plan_index(child));
        } else if (rpb_plan_is_leaf(child)) {
            const rpb_subtree *subtree =
                &p->subtrees[rpb_item_number(&p->boxes[rpb_plan_index(child)])];
            rpb_tree_attach(store, tree, below, *subtree);
            is_worn |= subtree->height > 0 && marks_of(store, subtree->ref)->is_worn;
        }
    }
    rpb_tree_attach(store, tree, slot, rpb_branch_subtree(store, ref));
    return marks_of(store, ref)->is_worn = is_worn;
}

static float area_of(const rpb_plan *plan)
{
    float area = 0;
    for (uint32_t i = 0; i < plan->node_count; i++)
        area += rpb_box_area(rpb_node_bounds(&plan->nodes[i]));
    return area;
}

// Frees a patch's branches so that the lowest are taken again first. That gathers a tree into few
// blocks, each of which a history must copy. The sort is Shell's.
static void give_back_branches(rpb_store *store, rpb_tree *tree, const patch *p)
{
    rpb_ref *refs = p->opened;
    for (uint32_t gap = p->opened_count; gap > 1;) {
        gap = gap / 3 | 1;
        for (uint32_t i = gap, place; i < p->opened_count; i++) {
            rpb_ref moved = refs[i];
            for (place = i; place >= gap && refs[place - gap] < moved; place -= gap)
                refs[place] = refs[place - gap];
            refs[place] = moved;
        }
    }
    for (uint32_t i = 0; i < p->opened_count; i++)
        rpb_pool_give_back(store, &tree->branches, refs[i]);
}

// Builds over a patch's subtrees and, if `forced` or the result is better, hangs that from `slot`.
static rpb_status rebuild_patch(rpb_store *store, rpb_tree *tree, uint32_t slot, const patch *p,
                                uint32_t max_height, bool forced)
{
    rpb_plan plan;
    rpb_build_input input = {p->boxes, p->subtree_count, 0, max_height, &store->allocator};
    rpb_status status = rpb_plan_tree(&input, &plan);
    if (status != RPB_OK) return status;

    bool wanted = forced || area_of(&plan) < p->area;
    for (uint32_t i = 0; wanted && i < p->opened_count && status == RPB_OK; i++)
        if (!rpb_tree_make_writable(store, p->opened[i])) status = RPB_ERROR_OUT_OF_MEMORY;
    if (wanted && status == RPB_OK && plan.node_count > p->opened_count)
        status = rpb_pool_reserve(store, &tree->branches, plan.node_count - p->opened_count);
    if (wanted && status == RPB_OK) {
        give_back_branches(store, tree, p);
        store_plan(store, tree, slot, p, &plan, 0);
        if (slot == RPB_NO_REF && forced) tree->count = p->subtree_count;
        rpb_tree_settle(store, tree, slot != RPB_NO_REF ? rpb_slot_branch(slot) : tree->root);
    }
    rpb_plan_release(&plan, &store->allocator);
    return status;
}

rpb_status rpb_tree_rebuild(rpb_store *store, rpb_tree *tree, const rpb_ref *newcomers,
                            size_t newcomer_count)
{
    size_t total = tree->count + newcomer_count;
    if (total == 0) return RPB_OK;
    patch p;
    if (!patch_create(&store->allocator, total, &p)) return RPB_ERROR_OUT_OF_MEMORY;
    if (tree->root) add_subtree(&p, p.subtree_count++, rpb_branch_subtree(store, tree->root));
    for (uint32_t i = 0; i < p.subtree_count; i++)
        while (p.subtrees[i].height > 0)
            open_subtree(store, &p, i);
    for (size_t i = 0; i < newcomer_count; i++)
        add_subtree(&p, p.subtree_count++, rpb_record_subtree(store, newcomers[i]));
    rpb_status status = rebuild_patch(store, tree, RPB_NO_REF, &p, REBUILT_HEIGHT, true);
    if (status == RPB_OK) tree->wear = 0;
    patch_release(&store->allocator, &p);
    return status;
}

// How many colliders are under a branch, or any number above `most`.
static uint32_t count_under(const rpb_store *store, rpb_ref ref, uint32_t most)
{
    const rpb_branch *branch = rpb_store_read(store, ref);
    uint32_t inner = rpb_branch_inner_lanes(branch), count = 0;
    for (uint32_t lanes = rpb_branch_lanes(branch) & ~inner; lanes; lanes &= lanes - 1)
        count++;
    for (; inner && count <= most; inner &= inner - 1)
        count += count_under(store, branch->node.children[rpb_lowest_bit(inner)], most - count);
    return count;
}

// The first child that is worn, and that this round has not seen to; or RPB_NO_REF.
static rpb_ref first_due(const rpb_store *store, const rpb_tree *tree, const rpb_branch *branch)
{
    for (uint32_t lanes = rpb_branch_inner_lanes(branch); lanes; lanes &= lanes - 1) {
        rpb_ref ref = branch->node.children[rpb_lowest_bit(lanes)];
        const rpb_branch *child = rpb_store_read(store, ref);
        if (child->is_worn && child->renewed_in != tree->round) return ref;
    }
    return RPB_NO_REF;
}

// Picks the round's next branch to patch, and says how many lie above it and how many colliders
// under it. One that has too many for a patch comes after its children. Taking turns keeps a tree
// half as old as picking at random would.
static rpb_ref choose_patch(const rpb_store *store, rpb_tree *tree, uint32_t *depth,
                            uint32_t *count)
{
    rpb_ref at = tree->root;
    if (marks_of(store, at)->renewed_in == tree->round) tree->round++;
    for (*depth = 0; (*count = count_under(store, at, RPB_PATCH_SUBTREES)) > RPB_PATCH_SUBTREES;
         ++*depth) {
        rpb_ref due = first_due(store, tree, rpb_store_read(store, at));
        if (due == RPB_NO_REF) break;
        at = due;
    }
    marks_of(store, at)->renewed_in = tree->round;
    return at;
}

// Opens subtrees while there is room, in rounds of nearly equal areas, the largest first.
static void open_patch(const rpb_store *store, patch *p)
{
    enum { MOST_ROUNDS = 32 };
    float least = 0.7f * rpb_box_area(p->subtrees[0].box);
    for (int round = 1; round <= MOST_ROUNDS && least >= 0; round++) {
        float next = -1;
        for (uint32_t i = 0; i < p->subtree_count; i++) {
            while (p->subtrees[i].height > 0) {
                float area = rpb_box_area(p->subtrees[i].box);
                if (area < least) {
                    next = area > next ? area : next;
                    break;
                }
                if (p->subtree_count + RPB_NODE_WIDTH > p->room) return;
                open_subtree(store, p, i);
            }
        }
        least = 0.7f * next;
    }
}

// Returns how many subtrees it worked on.
static uint32_t renew_patch(rpb_store *store, rpb_tree *tree)
{
    uint32_t depth, count, tallest = 0;
    rpb_ref top = choose_patch(store, tree, &depth, &count);
    uint32_t room = count > RPB_PATCH_SUBTREES ? UPPER_SUBTREES : count;
    patch p;
    if (!patch_create(&store->allocator, room + RPB_NODE_WIDTH, &p)) return room;
    add_subtree(&p, p.subtree_count++, rpb_branch_subtree(store, top));
    open_patch(store, &p);
    for (uint32_t i = 0; i < p.subtree_count; i++)
        tallest = p.subtrees[i].height > tallest ? p.subtrees[i].height : tallest;
    uint32_t slot = ((const rpb_branch *)rpb_store_read(store, top))->slot;
    if (tallest == 0) marks_of(store, top)->is_worn = false;
    if (p.opened_count > 0 && depth + tallest + PATCH_LEVELS <= REBUILT_HEIGHT)
        (void)rebuild_patch(store, tree, slot, &p, REBUILT_HEIGHT - depth - tallest, false);
    patch_release(&store->allocator, &p);
    return p.subtree_count < room ? p.subtree_count : room;
}

void rpb_tree_upkeep(rpb_store *store, rpb_tree *tree)
{
    if (tree->count <= RPB_NODE_WIDTH) tree->wear = 0;
    uint32_t room = tree->count < RPB_PATCH_SUBTREES ? tree->count : RPB_PATCH_SUBTREES;
    room = room < LEAST_CHARGED ? LEAST_CHARGED : room;
    while (tree->wear >= room * WEAR_A_SUBTREE) {
        uint32_t work = renew_patch(store, tree);
        tree->wear -= (work < LEAST_CHARGED ? LEAST_CHARGED : work) * WEAR_A_SUBTREE;
    }
}
