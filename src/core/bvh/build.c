// Builds a binary tree, then collapses it into wide nodes at the least cost, by the dynamic
// programme of Ylitie, Karras and Laine 2017, "Efficient Incoherent Ray Traversal on GPUs Through
// Compressed Wide BVHs".
#include "core/bvh/build.h"

#include "core/base/memory.h"

// A wide node can always take this many binary levels, which is how heights are guaranteed.
enum { LEVELS_A_NODE = 3 };

// So few items nearly always end up in one node, however they are split.
enum { FEW_ITEMS = 6 };

// What a leaf and a node cost beyond their own areas, in areas of a typical item. This packs the
// small ones, which few rays meet, more tightly.
#define LEAF_CHARGE 1.0f
#define NODE_CHARGE 8.0f

// The same for a node over colliders. They have space between them, so this is in shares of the
// whole tree's area.
#define BRANCH_CHARGE 3.0f

// The least cost of the nodes with which a subtree fits in i + 1 lanes of its parent.
typedef struct costs {
    float within[RPB_NODE_WIDTH];
} costs;

// A node of the binary tree. Its first child comes next in the array.
typedef struct binary_node {
    rpb_box box;
    costs best;
    uint32_t link;   // The second child, or for a leaf what its parent's lane will hold.
    uint32_t height; // 0 for a leaf.
    uint32_t item_count;
    float item_area; // Of their boxes, summed.
} binary_node;

typedef struct builder {
    const rpb_build_input *input;
    binary_node *binaries;
    size_t binary_capacity;
    uint32_t binary_count;
    rpb_plan *plan;
    float leaf_charge, node_charge;
} builder;

// Roughly the geometric mean of some of the items' areas, as a float's bits follow its logarithm.
static float typical_area(const rpb_box *items, uint32_t count)
{
    uint32_t stride = count / 1024 + 1, seen = 0, bits;
    uint64_t sum = 0;
    do {
        float area = rpb_box_area(items[(size_t)seen * stride]);
        memcpy(&bits, &area, sizeof bits);
        sum += bits;
    } while (++seen < count / stride);
    bits = (uint32_t)(sum / seen);
    float typical;
    memcpy(&typical, &bits, sizeof typical);
    return typical;
}

static float share_of_area(const rpb_box *items, uint32_t count)
{
    rpb_box whole = items[0];
    for (uint32_t i = 1; i < count; i++)
        whole = rpb_box_join(whole, items[i]);
    return rpb_box_area(whole) / (float)count;
}

// The least cost of fitting two subtrees in i + 1 lanes, for each i from 1.
static costs join_costs(const costs *first, const costs *second)
{
    // The first takes k + 1 lanes in row k. Infinity rules out leaving none for the second.
    float padded[2 * RPB_NODE_WIDTH];
    rpb_f8_store(padded, rpb_f8_splat(INFINITY));
    rpb_f8_store(padded + RPB_NODE_WIDTH, rpb_f8_load(second->within));
    rpb_f8 least = rpb_f8_splat(INFINITY);
    RPB_UNROLL
    for (int k = 0; k < RPB_NODE_WIDTH - 1; k++) {
        rpb_f8 rest = rpb_f8_load(padded + RPB_NODE_WIDTH - 1 - k);
        least = rpb_f8_min(rpb_f8_add(rpb_f8_splat(first->within[k]), rest), least);
    }
    costs joined;
    rpb_f8_store(joined.within, least);
    return joined;
}

// The costs of a subtree, which may also take a single lane as a node.
static costs binary_costs(const costs *first, const costs *second, float node_cost)
{
    costs best = join_costs(first, second);
    rpb_f8 as_node = rpb_f8_splat(best.within[RPB_NODE_WIDTH - 1] + node_cost);
    rpb_f8_store(best.within, rpb_f8_min(as_node, rpb_f8_load(best.within)));
    return best;
}

// Whether `count` items would still fit under `levels` binary levels if split evenly.
static bool fits(const builder *b, uint32_t count, uint32_t levels)
{
    return levels >= 32 || (count - 1) >> b->input->leaf_shift >> levels == 0;
}

// Reorders some items, and returns how many of them go to the first child.
static uint32_t split(const builder *b, rpb_box *items, uint32_t count, uint32_t levels)
{
    if (count == 2) return 1;
    uint32_t shift = b->input->leaf_shift, middle = 0;
    if (fits(b, count, levels - 1))
        middle = count <= FEW_ITEMS ? rpb_split_midway(items, count)
                                    : rpb_split_with_charge(items, count, shift, b->leaf_charge);
    return middle ? middle : rpb_split_evenly(items, count, shift);
}

// `first` is the place of these items among all.
static binary_node binary_leaf(const rpb_box *items, uint32_t first, uint32_t count)
{
    binary_node leaf = {
        .box = items[0], .link = first << 5 | (count - 1) << 2 | 2, .item_count = count};
    for (uint32_t i = 0; i < count; i++) {
        leaf.box = rpb_box_join(leaf.box, items[i]);
        leaf.item_area += rpb_box_area(items[i]);
    }
    return leaf;
}

static bool divide(builder *b, uint32_t first, uint32_t count, uint32_t levels)
{
    binary_node *binaries = rpb_grow(b->input->allocator, b->binaries, &b->binary_capacity,
                                     (size_t)b->binary_count + 1, sizeof *binaries);
    if (!binaries) return false;
    b->binaries = binaries;
    uint32_t self = b->binary_count++, shift = b->input->leaf_shift;
    rpb_box *items = b->input->items + first;

    if (count <= 1u << shift) {
        binaries[self] = binary_leaf(items, first, count);
        b->plan->leaf_count++;
        return true;
    }

    uint32_t middle = split(b, items, count, levels);
    if (!divide(b, first, middle, levels - 1)) return false;
    uint32_t link = b->binary_count;
    if (!divide(b, first + middle, count - middle, levels - 1)) return false;

    const binary_node *left = &b->binaries[self + 1], *right = &b->binaries[link];
    rpb_box box = rpb_box_join(left->box, right->box);
    float node_cost = rpb_box_area(box) + b->node_charge;
    uint32_t tallest = left->height > right->height ? left->height : right->height;
    b->binaries[self] = (binary_node){.box = box,
                                      .best = binary_costs(&left->best, &right->best, node_cost),
                                      .link = link,
                                      .height = tallest + 1,
                                      .item_count = count,
                                      .item_area = left->item_area + right->item_area};
    return true;
}

typedef struct child_list {
    uint32_t binaries[RPB_NODE_WIDTH];
    uint32_t count;
} child_list;

// How many of two or more lanes should go to a binary node's first child, or 0 if it is cheaper as
// a node in one of them. One that has every lane is a node already.
static uint32_t cheapest_share(const binary_node *binaries, uint32_t self, uint32_t lanes)
{
    const float *first = binaries[self + 1].best.within,
                *second = binaries[binaries[self].link].best.within;
    uint32_t share = 1;
    float least = first[0] + second[lanes - 2];
    for (uint32_t k = 2; k < lanes; k++) {
        float cost = first[k - 1] + second[lanes - k - 1];
        share += (k - share) & -(uint32_t)(cost < least);
        least = cost < least ? cost : least;
    }
    return lanes < RPB_NODE_WIDTH && binaries[self].best.within[0] < least ? 0 : share;
}

// Lists the binary nodes at or under `self` that fill `lanes` lanes.
static void gather(const binary_node *binaries, uint32_t self, uint32_t lanes, bool evenly,
                   child_list *children)
{
    uint32_t share = 0;
    if (binaries[self].height > 0 && lanes > 1)
        share = evenly ? lanes / 2 : cheapest_share(binaries, self, lanes);
    if (share == 0) {
        children->binaries[children->count++] = self;
        return;
    }
    gather(binaries, self + 1, share, evenly, children);
    gather(binaries, binaries[self].link, lanes - share, evenly, children);
}

// The cheapest children, unless one of them would then not fit in the height that is left.
static child_list choose_children(const binary_node *binaries, uint32_t self, uint32_t height_left)
{
    child_list cheapest = {.count = 0}, even = {.count = 0};
    gather(binaries, self, RPB_NODE_WIDTH, false, &cheapest);
    bool too_tall = false;
    for (uint32_t i = 0; i < cheapest.count; i++)
        too_tall |= binaries[cheapest.binaries[i]].height > LEVELS_A_NODE * (height_left - 1);
    if (!too_tall) return cheapest;
    gather(binaries, self, RPB_NODE_WIDTH, true, &even);
    return even;
}

// An any-hit ray takes a node's lanes in order. So the first go to the children that are likeliest
// to stop it for the least work: those with much area in few triangles.
static child_list best_occluders_first(const binary_node *binaries, child_list children)
{
    int32_t keys[RPB_NODE_WIDTH] = {0};
    for (uint32_t i = 0; i < children.count; i++) {
        const binary_node *child = &binaries[children.binaries[i]];
        keys[i] = rpb_sort_key(child->item_area / sqrtf((float)child->item_count), i);
    }
    child_list sorted = {.count = children.count};
    for (uint32_t i = 0; i < children.count; i++) {
        uint32_t rank = 0;
        for (uint32_t j = 0; j < children.count; j++)
            rank += keys[j] > keys[i];
        sorted.binaries[rank] = children.binaries[i];
    }
    return sorted;
}

static bool collapse(builder *b, uint32_t self, uint32_t height_left)
{
    rpb_plan *plan = b->plan;
    rpb_node *nodes = rpb_grow(b->input->allocator, plan->nodes, &plan->capacity,
                               (size_t)plan->node_count + 1, sizeof *nodes);
    if (!nodes) return false;
    plan->nodes = nodes;
    uint32_t index = plan->node_count++;

    rpb_node node;
    rpb_node_clear(&node);
    child_list children = choose_children(b->binaries, self, height_left);
    if (b->input->leaf_shift > 0) children = best_occluders_first(b->binaries, children);
    for (uint32_t lane = 0; lane < children.count; lane++) {
        const binary_node *child = &b->binaries[children.binaries[lane]];
        rpb_node_set_box(&node, lane, child->box);
        node.children[lane] = child->height == 0 ? child->link : plan->node_count << 5 | 1;
        if (child->height > 0 && !collapse(b, children.binaries[lane], height_left - 1))
            return false;
    }
    rpb_node_sort(&node);
    plan->nodes[index] = node;
    return true;
}

rpb_status rpb_plan_tree(const rpb_build_input *input, rpb_plan *plan)
{
    *plan = (rpb_plan){0};
    builder b = {.input = input, .plan = plan};
    if (input->leaf_shift > 0) {
        float area = typical_area(input->items, input->count);
        b.leaf_charge = LEAF_CHARGE * area;
        b.node_charge = NODE_CHARGE * area;
    } else {
        b.node_charge = BRANCH_CHARGE * share_of_area(input->items, input->count);
    }

    // First guesses at the sizes, which spare most of the copying as the arrays grow.
    size_t leaves = (input->count >> input->leaf_shift) + 1;
    b.binaries = rpb_grow(input->allocator, NULL, &b.binary_capacity,
                          (input->leaf_shift ? 3 : 2) * leaves, sizeof *b.binaries);
    bool built = b.binaries && divide(&b, 0, input->count, LEVELS_A_NODE * input->max_height);
    if (built) {
        plan->nodes = rpb_grow(input->allocator, NULL, &plan->capacity, plan->leaf_count / 4,
                               sizeof *plan->nodes);
        built = plan->nodes && collapse(&b, 0, input->max_height);
    }
    rpb_release(input->allocator, b.binaries, b.binary_capacity, sizeof *b.binaries);
    if (!built) rpb_plan_release(plan, input->allocator);
    return built ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
}

void rpb_plan_release(rpb_plan *plan, const rpb_allocator *allocator)
{
    rpb_release(allocator, plan->nodes, plan->capacity, sizeof *plan->nodes);
    *plan = (rpb_plan){0};
}
