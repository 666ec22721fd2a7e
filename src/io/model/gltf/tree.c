// Checks that a glTF file's nodes form trees, and walks those of its scene, parents first.
#include "io/model/gltf/gltf.h"

#include <inttypes.h>

// What is known of one of the file's nodes.
typedef struct entry {
    uint32_t parent;
    uint32_t path_child; // The way back down, during a climb.
    bool is_listed;      // As a root of the scene.
    bool is_climbed, is_settled;
    uint32_t depth;        // From 1 at a root of the scene; 0 outside the scene.
    uint32_t first, count; // Its nodes in the model: itself and its instances, or none.
} entry;

// The nodes of the scene, parents first.
typedef RPB_LIST(uint32_t) node_order;

static rpb_status link_children(rpb_gltf *gltf, entry *entries, uint32_t parent)
{
    const json_t *node = rpb_gltf_visit(gltf, RPB_GLTF_NODE, parent), *children;
    if (!json_is_object(node)) return rpb_fail_format(gltf->reader, "it must be an object");
    RPB_TRY(rpb_gltf_array(gltf, node, "children", &children));
    for (size_t i = 0; i < json_array_size(children); i++) {
        uint32_t child;
        RPB_TRY(
            rpb_gltf_index(gltf, json_array_get(children, i), "children", RPB_GLTF_NODE, &child));
        uint32_t other = entries[child].parent;
        entries[child].parent = parent;
        if (other == RPB_MODEL_NONE || other == parent) continue;
        // A node that holds its own ancestor is better described as a cycle.
        uint32_t above = parent;
        for (size_t n = rpb_gltf_count(gltf, RPB_GLTF_NODE); n && above != RPB_MODEL_NONE; n--)
            above = above == child ? child : entries[above].parent;
        rpb_gltf_visit(gltf, RPB_GLTF_NODE, child);
        return rpb_fail_format(gltf->reader,
                               "it has two parents, nodes %" PRIu32 " and %" PRIu32 "%s", other,
                               parent, above == child ? ", and is in a cycle" : "");
    }
    return RPB_OK;
}

// The scene is the one that the file names, or its first, or else every root.
static rpb_status list_roots(rpb_gltf *gltf, entry *entries, uint32_t count)
{
    gltf->reader->place = (rpb_place){0};
    if (rpb_gltf_count(gltf, RPB_GLTF_SCENE) == 0) {
        for (uint32_t i = 0; i < count; i++)
            entries[i].is_listed = entries[i].parent == RPB_MODEL_NONE;
        return RPB_OK;
    }
    uint32_t index = 0;
    const json_t *chosen = json_object_get(gltf->root, "scene"), *roots;
    if (chosen) RPB_TRY(rpb_gltf_index(gltf, chosen, "scene", RPB_GLTF_SCENE, &index));
    RPB_TRY(rpb_gltf_array(gltf, rpb_gltf_visit(gltf, RPB_GLTF_SCENE, index), "nodes", &roots));
    for (size_t i = 0; i < json_array_size(roots); i++) {
        RPB_TRY(rpb_gltf_index(gltf, json_array_get(roots, i), "nodes", RPB_GLTF_NODE, &index));
        entries[index].is_listed = true;
    }
    return RPB_OK;
}

// Lists a node, if it is in the scene, once its parent is settled.
static rpb_status settle(rpb_gltf *gltf, entry *entries, uint32_t index, node_order *order)
{
    entry *node = &entries[index];
    const entry *parent = node->parent == RPB_MODEL_NONE ? NULL : &entries[node->parent];
    node->is_settled = true;
    if (parent && node->is_listed) {
        rpb_gltf_visit(gltf, RPB_GLTF_NODE, index);
        return rpb_fail_format(gltf->reader, "it has two parents, the scene and node %" PRIu32,
                               node->parent);
    }
    if (parent ? parent->depth == 0 : !node->is_listed) return RPB_OK;
    node->depth = parent ? parent->depth + 1 : 1;
    uint32_t limit = gltf->reader->options.max_node_depth;
    if (node->depth > limit) {
        rpb_gltf_visit(gltf, RPB_GLTF_NODE, index);
        return rpb_fail(gltf->reader, RPB_ERROR_LIMIT, "nodes nested more than %" PRIu32 " deep",
                        limit);
    }
    RPB_APPEND(gltf->reader, *order, index);
    return RPB_OK;
}

// Climbs from a node to the first ancestor that is settled, then settles each on the way down.
static rpb_status settle_with_ancestors(rpb_gltf *gltf, entry *entries, uint32_t index,
                                        node_order *order)
{
    uint32_t top = RPB_MODEL_NONE;
    for (; index != RPB_MODEL_NONE && !entries[index].is_settled; index = entries[index].parent) {
        if (entries[index].is_climbed) {
            rpb_gltf_visit(gltf, RPB_GLTF_NODE, index);
            return rpb_fail_format(gltf->reader, "it is its own ancestor: the nodes form a cycle");
        }
        entries[index].is_climbed = true;
        entries[index].path_child = top;
        top = index;
    }
    for (; top != RPB_MODEL_NONE; top = entries[top].path_child)
        RPB_TRY(settle(gltf, entries, top, order));
    return RPB_OK;
}

static rpb_status check_totals(rpb_gltf *gltf, const node_order *order)
{
    rpb_gltf_census census = {0};
    for (size_t i = 0; i < order->count; i++)
        RPB_TRY(rpb_gltf_count_node(gltf, order->items[i], &census));
    return RPB_OK;
}

static rpb_status add_in_order(rpb_gltf *gltf, entry *entries, const node_order *order)
{
    for (size_t i = 0; i < order->count; i++) {
        entry *node = &entries[order->items[i]];
        uint32_t parent = node->depth > 1 ? entries[node->parent].first : RPB_MODEL_NONE;
        node->first = (uint32_t)gltf->builder->storage.nodes.count;
        RPB_TRY(rpb_gltf_add_node(gltf, order->items[i], parent));
        node->count = (uint32_t)gltf->builder->storage.nodes.count - node->first;
    }
    return RPB_OK;
}

// Points a joint at the model's node. One that is outside the scene is added, with its ancestors.
static rpb_status link_joint(rpb_gltf *gltf, entry *entries, rpb_model_joint *joint)
{
    const uint32_t *in_model = gltf->nodes.items;
    uint32_t top = RPB_MODEL_NONE;
    for (uint32_t i = joint->node; i != RPB_MODEL_NONE && in_model[i] == RPB_MODEL_NONE;
         i = entries[i].parent) {
        entries[i].path_child = top;
        top = i;
    }
    for (; top != RPB_MODEL_NONE; top = entries[top].path_child) {
        uint32_t parent = entries[top].parent;
        RPB_TRY(rpb_gltf_add_bare_node(gltf, top,
                                       parent == RPB_MODEL_NONE ? parent : in_model[parent]));
    }
    joint->node = in_model[joint->node];
    return RPB_OK;
}

static rpb_status add_trees(rpb_gltf *gltf, entry *entries, uint32_t count, node_order *order)
{
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (entry){.parent = RPB_MODEL_NONE};
    for (uint32_t i = 0; i < count; i++)
        RPB_TRY(link_children(gltf, entries, i));
    RPB_TRY(list_roots(gltf, entries, count));
    for (uint32_t i = 0; i < count; i++)
        RPB_TRY(settle_with_ancestors(gltf, entries, i, order));
    RPB_TRY(check_totals(gltf, order));
    RPB_TRY(add_in_order(gltf, entries, order));
    for (size_t i = 0; i < gltf->builder->storage.joints.count; i++)
        RPB_TRY(link_joint(gltf, entries, &gltf->builder->storage.joints.items[i]));

    // Parts follow the file's order, which the model's nodes need not.
    rpb_model_node *nodes = gltf->builder->storage.nodes.items;
    for (uint32_t i = 0, part = 0; i < count; i++)
        for (uint32_t n = entries[i].first; n < entries[i].first + entries[i].count; n++)
            if (nodes[n].mesh != RPB_MODEL_NONE) nodes[n].part = part++;
    return RPB_OK;
}

rpb_status rpb_gltf_add_nodes(rpb_gltf *gltf)
{
    size_t count = rpb_gltf_count(gltf, RPB_GLTF_NODE);
    RPB_TRY(rpb_builder_check_nodes(gltf->builder, count));
    entry *entries = rpb_allocate(&gltf->reader->allocator, count, sizeof *entries);
    if (!entries) return rpb_fail_memory(gltf->reader);
    node_order order = {0};
    rpb_status status = add_trees(gltf, entries, (uint32_t)count, &order);
    RPB_RELEASE(&gltf->reader->allocator, order);
    rpb_release(&gltf->reader->allocator, entries, count, sizeof *entries);
    return status;
}
