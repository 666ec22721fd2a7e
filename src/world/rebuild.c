// Rebuilds a tree, or a patch of it. A patch is a branch opened up, largest boxes first, into a
// bounded number of twigs, so its cost is small wherever in the tree it is.
#include "world/branch.h"

#include "base/memory.h"
#include "bvh/build.h"

enum {
    PATCH_TWIGS = 128,
    PATCH_WEAR = 4096, // What one patch pays off.
    // Rebuilds leave room for the root to split, so that inserts rarely force another.
    REBUILT_HEIGHT = RPB_TREE_MAX_HEIGHT - 2,
};

// Some branches, opened, and the twigs that hung from them. Every branch but a lone root has two
// children or more, so there are no more of them than twigs.
typedef struct patch {
    rpb_box *boxes; // Of the twigs, as the builder's items. It reorders these and not the twigs.
    rpb_twig *twigs;
    rpb_ref *opened;
    uint32_t twig_count, opened_count;
    float area; // Of the opened branches.
} patch;

static void add_twig(patch *p, uint32_t place, rpb_twig twig)
{
    p->twigs[place] = twig;
    p->boxes[place] = rpb_item(twig.box, place);
}

// Replaces a twig by its children.
static void open_twig(const rpb_store *store, patch *p, uint32_t place)
{
    const rpb_branch *branch = rpb_store_read(store, p->twigs[place].ref);
    p->opened[p->opened_count++] = p->twigs[place].ref;
    p->area += rpb_box_area(p->twigs[place].box);
    uint32_t lanes = rpb_branch_lanes(branch);
    add_twig(p, place, rpb_branch_child(branch, rpb_lowest_bit(lanes)));
    while ((lanes &= lanes - 1) != 0)
        add_twig(p, p->twig_count++, rpb_branch_child(branch, rpb_lowest_bit(lanes)));
}

static void plant(rpb_store *store, rpb_tree *tree, uint32_t slot, const patch *p,
                  const rpb_plan *plan, uint32_t index)
{
    const rpb_node *planned = &plan->nodes[index];
    rpb_ref ref = rpb_branch_create(store, tree);
    memcpy(((rpb_node *)rpb_store_edit(store, ref))->order, planned->order, sizeof planned->order);
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        uint32_t child = planned->children[lane], below = rpb_ref_with(ref, lane);
        if (rpb_plan_is_node(child)) {
            plant(store, tree, below, p, plan, rpb_plan_index(child));
        } else if (rpb_plan_is_leaf(child)) {
            uint32_t twig = rpb_item_number(&p->boxes[rpb_plan_index(child)]);
            rpb_tree_attach(store, tree, below, p->twigs[twig]);
        }
    }
    rpb_tree_attach(store, tree, slot, rpb_branch_twig(store, ref));
}

static float area_of(const rpb_plan *plan)
{
    float area = 0;
    for (uint32_t i = 0; i < plan->node_count; i++)
        area += rpb_box_area(rpb_node_bounds(&plan->nodes[i]));
    return area;
}

// Builds over a patch's twigs and, if `forced` or the result is better, hangs that from `slot`.
static rpb_status regrow(rpb_store *store, rpb_tree *tree, uint32_t slot, const patch *p,
                         uint32_t max_height, bool forced)
{
    rpb_plan plan;
    rpb_build_input input = {p->boxes, p->twig_count, 0, max_height, &store->allocator};
    rpb_status status = rpb_plan_tree(&input, &plan);
    if (status != RPB_OK) return status;

    bool wanted = forced || area_of(&plan) < p->area;
    if (wanted && plan.node_count > p->opened_count)
        status = rpb_pool_reserve(store, &tree->branches, plan.node_count - p->opened_count);
    if (wanted && status == RPB_OK) {
        for (uint32_t i = p->opened_count; i > 0; i--)
            rpb_pool_give_back(store, &tree->branches, p->opened[i - 1]);
        plant(store, tree, slot, p, &plan, 0);
        if (slot == RPB_NO_REF && forced) tree->count = p->twig_count;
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
    patch p = {.boxes = rpb_allocate(&store->allocator, total, sizeof *p.boxes),
               .twigs = rpb_allocate(&store->allocator, total, sizeof *p.twigs),
               .opened = rpb_allocate(&store->allocator, total, sizeof *p.opened)};
    rpb_status status = RPB_ERROR_OUT_OF_MEMORY;
    if (p.boxes && p.twigs && p.opened) {
        if (tree->root) add_twig(&p, p.twig_count++, rpb_branch_twig(store, tree->root));
        for (uint32_t i = 0; i < p.twig_count; i++)
            while (p.twigs[i].height > 0)
                open_twig(store, &p, i);
        for (size_t i = 0; i < newcomer_count; i++) {
            rpb_box box = rpb_record_box(rpb_store_read(store, newcomers[i]));
            add_twig(&p, p.twig_count++, (rpb_twig){box, newcomers[i], 0});
        }
        status = regrow(store, tree, RPB_NO_REF, &p, REBUILT_HEIGHT, true);
    }
    if (status == RPB_OK) tree->wear = 0;
    rpb_release(&store->allocator, p.boxes, total, sizeof *p.boxes);
    rpb_release(&store->allocator, p.twigs, total, sizeof *p.twigs);
    rpb_release(&store->allocator, p.opened, total, sizeof *p.opened);
    return status;
}

static uint32_t roll(rpb_tree *tree, uint32_t sides)
{
    tree->seed = tree->seed * 1664525 + 1013904223;
    return (uint32_t)((uint64_t)tree->seed * sides >> 32);
}

// Picks a branch to patch, and says how many lie above it. Most are low in the tree, where motion
// spoils boxes soonest.
static rpb_ref choose_patch(const rpb_store *store, rpb_tree *tree, uint32_t *depth)
{
    uint32_t height = 2;
    while (height < RPB_TREE_MAX_HEIGHT && roll(tree, 2) == 0)
        height++;
    rpb_ref at = tree->root;
    for (*depth = 0;; ++*depth) {
        const rpb_branch *branch = rpb_store_read(store, at);
        rpb_ref tall_enough[RPB_NODE_WIDTH];
        uint32_t count = 0;
        for (int lane = 0; lane < RPB_NODE_WIDTH; lane++)
            if (branch->heights[lane] >= height) tall_enough[count++] = branch->node.children[lane];
        if (count == 0) return at;
        at = tall_enough[roll(tree, count)];
    }
}

// The largest twig that can be opened, or `twig_count` if there is none.
static uint32_t largest_branch(const patch *p)
{
    uint32_t largest = p->twig_count;
    float most = -1;
    for (uint32_t i = 0; i < p->twig_count; i++) {
        float area = p->twigs[i].height > 0 ? rpb_box_area(p->twigs[i].box) : -1;
        if (area > most) most = area, largest = i;
    }
    return largest;
}

static void renew_patch(rpb_store *store, rpb_tree *tree)
{
    rpb_box boxes[PATCH_TWIGS];
    rpb_twig twigs[PATCH_TWIGS];
    rpb_ref opened[PATCH_TWIGS];
    patch p = {boxes, twigs, opened, .twig_count = 1};
    uint32_t depth, tallest = 0, next = 0;
    rpb_ref top = choose_patch(store, tree, &depth);
    add_twig(&p, 0, rpb_branch_twig(store, top));
    for (; next < p.twig_count && p.twig_count + RPB_NODE_WIDTH <= PATCH_TWIGS;
         next = largest_branch(&p))
        open_twig(store, &p, next);
    for (uint32_t i = 0; i < p.twig_count; i++)
        tallest = twigs[i].height > tallest ? twigs[i].height : tallest;

    // Three levels hold any patch. Where there is no room for them, it is left as it is.
    if (depth + tallest + 3 > REBUILT_HEIGHT) return;
    uint32_t slot = ((const rpb_branch *)rpb_store_read(store, top))->slot;
    (void)regrow(store, tree, slot, &p, REBUILT_HEIGHT - depth - tallest, false);
}

void rpb_tree_upkeep(rpb_store *store, rpb_tree *tree)
{
    for (; tree->wear >= PATCH_WEAR; tree->wear -= PATCH_WEAR)
        if (tree->count > RPB_NODE_WIDTH) renew_patch(store, tree);
}
