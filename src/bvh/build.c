// Builds a binary tree, then collapses it into wide nodes at the least cost, by the dynamic
// programme of Ylitie, Karras and Laine 2017, "Efficient Incoherent Ray Traversal on GPUs Through
// Compressed Wide BVHs".
#include "bvh/build.h"

#include "base/memory.h"

// A wide node can always take this many binary levels, which is how heights are guaranteed.
enum { LEVELS_A_NODE = 3 };

// A node of the binary tree. Its first child comes next in the array.
typedef struct fork {
    rpb_box box;
    uint32_t link;  // The second child, or for a leaf what its parent's lane will hold.
    uint8_t height; // 0 for a leaf.
    // Given i + 1 lanes, how many go to the first child; 0 to take one lane as a node. Entry 0 is
    // for when this is a node, and shares out its own lanes.
    uint8_t share[RPB_NODE_WIDTH];
} fork;

// The least area of nodes with which a subtree fits in i + 1 lanes of its parent.
typedef struct costs {
    float within[RPB_NODE_WIDTH];
} costs;

typedef struct builder {
    const rpb_build_input *input;
    fork *forks;
    size_t fork_capacity;
    uint32_t fork_count;
    rpb_plan *plan;
} builder;

static void share_lanes(fork *parent, const costs *first, const costs *second, costs *best)
{
    for (int i = 1; i < RPB_NODE_WIDTH; i++) {
        float least = first->within[0] + second->within[i - 1];
        int share = 1;
        for (int k = 2; k <= i; k++) {
            float cost = first->within[k - 1] + second->within[i - k];
            share += (k - share) & -(int)(cost < least);
            least = cost < least ? cost : least;
        }
        best->within[i] = least;
        parent->share[i] = (uint8_t)share;
    }
    parent->share[0] = parent->share[RPB_NODE_WIDTH - 1];
    best->within[0] = best->within[RPB_NODE_WIDTH - 1] + rpb_box_area(parent->box);
    for (int i = 1; i < RPB_NODE_WIDTH; i++) {
        bool whole = best->within[0] < best->within[i];
        best->within[i] = whole ? best->within[0] : best->within[i];
        parent->share[i] = whole ? 0 : parent->share[i];
    }
}

// Whether `count` items would still fit under `levels` binary levels if split evenly.
static bool fits(const builder *b, uint32_t count, uint32_t levels)
{
    return levels >= 32 || (count - 1) >> b->input->leaf_shift >> levels == 0;
}

static bool divide(builder *b, uint32_t first, uint32_t count, uint32_t levels, costs *best)
{
    fork *forks = rpb_grow(b->input->allocator, b->forks, &b->fork_capacity,
                           (size_t)b->fork_count + 1, sizeof *forks);
    if (!forks) return false;
    b->forks = forks;
    uint32_t self = b->fork_count++, shift = b->input->leaf_shift;
    rpb_box *items = b->input->items + first;

    if (count <= 1u << shift) {
        forks[self] = (fork){.box = items[0], .link = first << 5 | (count - 1) << 2 | 2};
        for (uint32_t i = 1; i < count; i++)
            forks[self].box = rpb_box_join(forks[self].box, items[i]);
        *best = (costs){{0}};
        b->plan->leaf_count++;
        return true;
    }

    uint32_t middle = count == 2 ? 1 : 0;
    if (middle == 0 && fits(b, count, levels - 1)) middle = rpb_split_cheapest(items, count, shift);
    if (middle == 0) middle = rpb_split_evenly(items, count, shift);
    costs first_costs, second_costs;
    if (!divide(b, first, middle, levels - 1, &first_costs)) return false;
    uint32_t link = b->fork_count;
    if (!divide(b, first + middle, count - middle, levels - 1, &second_costs)) return false;

    const fork *left = &b->forks[self + 1], *right = &b->forks[link];
    int tallest = left->height > right->height ? left->height : right->height;
    b->forks[self] = (fork){rpb_box_join(left->box, right->box), link, (uint8_t)(tallest + 1), {0}};
    share_lanes(&b->forks[self], &first_costs, &second_costs, best);
    return true;
}

typedef struct brood {
    uint32_t forks[RPB_NODE_WIDTH];
    uint32_t count;
} brood;

// Lists the forks under `self` that fill `lanes` lanes, `share` of them from its first child.
static void gather(const fork *forks, uint32_t self, uint32_t lanes, uint32_t share, bool evenly,
                   brood *children)
{
    if (forks[self].height == 0 || share == 0) {
        children->forks[children->count++] = self;
        return;
    }
    const uint32_t halves[2] = {self + 1, forks[self].link}, rooms[2] = {share, lanes - share};
    for (int i = 0; i < 2; i++) {
        uint32_t room = rooms[i];
        uint32_t next = evenly || room == 1 ? room / 2 : forks[halves[i]].share[room - 1];
        gather(forks, halves[i], room, next, evenly, children);
    }
}

// The cheapest children, unless one of them would then not fit in the height that is left.
static brood choose_children(const fork *forks, uint32_t self, uint32_t height_left)
{
    brood cheapest = {.count = 0}, even = {.count = 0};
    gather(forks, self, RPB_NODE_WIDTH, forks[self].share[0], false, &cheapest);
    bool too_tall = false;
    for (uint32_t i = 0; i < cheapest.count; i++)
        too_tall |= forks[cheapest.forks[i]].height > LEVELS_A_NODE * (height_left - 1);
    if (!too_tall) return cheapest;
    gather(forks, self, RPB_NODE_WIDTH, RPB_NODE_WIDTH / 2, true, &even);
    return even;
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
    brood children = choose_children(b->forks, self, height_left);
    for (uint32_t lane = 0; lane < children.count; lane++) {
        const fork *child = &b->forks[children.forks[lane]];
        rpb_node_set_box(&node, lane, child->box);
        node.children[lane] = child->height == 0 ? child->link : plan->node_count << 5 | 1;
        if (child->height > 0 && !collapse(b, children.forks[lane], height_left - 1)) return false;
    }
    rpb_node_sort(&node);
    plan->nodes[index] = node;
    return true;
}

rpb_status rpb_plan_tree(const rpb_build_input *input, rpb_plan *plan)
{
    *plan = (rpb_plan){0};
    builder b = {.input = input, .plan = plan};

    // First guesses at the sizes, which spare most of the copying as the arrays grow.
    size_t leaves = (input->count >> input->leaf_shift) + 1;
    b.forks = rpb_grow(input->allocator, NULL, &b.fork_capacity,
                       (input->leaf_shift ? 3 : 2) * leaves, sizeof *b.forks);
    costs best;
    bool built = b.forks && divide(&b, 0, input->count, LEVELS_A_NODE * input->max_height, &best);
    if (built) {
        plan->nodes = rpb_grow(input->allocator, NULL, &plan->capacity, plan->leaf_count / 4,
                               sizeof *plan->nodes);
        built = plan->nodes && collapse(&b, 0, input->max_height);
    }
    rpb_release(input->allocator, b.forks, b.fork_capacity, sizeof *b.forks);
    if (!built) rpb_plan_release(plan, input->allocator);
    return built ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
}

void rpb_plan_release(rpb_plan *plan, const rpb_allocator *allocator)
{
    rpb_release(allocator, plan->nodes, plan->capacity, sizeof *plan->nodes);
    *plan = (rpb_plan){0};
}
