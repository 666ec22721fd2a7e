// Builds a binary tree with escape links.
#include "kits/trace/packed_tree.h"

// Below this depth splits are even, so that the recursion is bounded.
enum { MOST_FREE_DEPTH = 48 };

typedef struct builder {
    rpb_box *items;
    rpb_packed_node *nodes;
    uint32_t node_count, leaf_shift;
} builder;

static rpb_box build(builder *b, uint32_t start, uint32_t count, uint32_t depth)
{
    rpb_packed_node *node = &b->nodes[b->node_count++];
    rpb_box *items = b->items + start, box = rpb_box_empty();
    bool is_leaf = count <= 1u << b->leaf_shift;
    if (is_leaf) {
        for (uint32_t i = 0; i < count; i++)
            box = rpb_box_join(box, items[i]);
    } else {
        uint32_t first =
            depth < MOST_FREE_DEPTH ? rpb_split_cheapest(items, count, b->leaf_shift) : 0;
        if (first == 0) first = rpb_split_evenly(items, count, b->leaf_shift);
        box = build(b, start, first, depth + 1);
        box = rpb_box_join(box, build(b, start + first, count - first, depth + 1));
    }
    rpb_bounds bounds = rpb_box_bounds(box);
    *node = (rpb_packed_node){.min = bounds.min,
                              .start = is_leaf ? (float)start : 0,
                              .max = bounds.max,
                              .count = is_leaf ? (float)count : 0,
                              .escape = (float)b->node_count};
    return box;
}

uint32_t rpb_write_tree(rpb_box *items, uint32_t count, uint32_t leaf_shift, rpb_packed_node *nodes)
{
    builder b = {items, nodes, 0, leaf_shift};
    if (count > 0) build(&b, 0, count, 0);
    return b.node_count;
}
