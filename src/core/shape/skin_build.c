// Groups a skin's triangles by place and by joint, and lays out their tree with its weights.
#include "core/shape/skin_build.h"

#include "core/base/memory.h"
#include "core/bvh/build.h"
#include "core/shape/mesh.h"
#include "core/shape/skin_fit.h"
#include "core/shape/skin_weights.h"

enum { UNIT = 32 }; // Of the offsets that a ref can hold.

typedef struct builder {
    const rpb_skin_desc *desc;
    rpb_allocator allocator;
    rpb_skin_weights weights;
    uint32_t triangle_count, leaves_made;
    rpb_box *items;
    rpb_plan plan;
    uint32_t *slots;  // For each binding, its place in `listed` plus one; or 0.
    uint32_t *listed; // The bindings of the node or leaf that is being made.
    uint32_t listed_count;
    rpb_skin_tree *tree; // It moves as it grows.
    size_t units, unit_room;
} builder;

static const rpb_model_influence *influences_at(const builder *b, size_t triangle, size_t corner)
{
    size_t vertex = rpb_mesh_index(&b->desc->mesh, 3 * triangle + corner);
    return b->weights.influences + vertex * b->weights.stride;
}

// The binding with the greatest weight on any of a triangle's corners.
static uint32_t main_binding(const builder *b, uint32_t triangle)
{
    rpb_model_influence main = {0};
    for (size_t corner = 0; corner < 3; corner++) {
        const rpb_model_influence *influences = influences_at(b, triangle, corner);
        for (size_t k = 0; k < b->weights.stride; k++)
            if (influences[k].weight > main.weight) main = influences[k];
    }
    return main.joint;
}

// Legs that touch when bound part in a stride. So the tree is planned for an exploded figure, in
// which the triangles of each joint have moved away from the others.
static rpb_status explode(builder *b, rpb_box *clusters)
{
    for (uint32_t i = 0; i < b->weights.binding_count; i++)
        clusters[i] = rpb_box_empty();
    for (uint32_t i = 0; i < b->triangle_count; i++) {
        rpb_box box = rpb_box_empty(), *cluster = &clusters[main_binding(b, i)];
        for (size_t k = 0; k < 3; k++) {
            rpb_vec3 corner = rpb_mesh_corner(&b->desc->mesh, i, k);
            if (!rpb_vec3_is_finite(corner)) return RPB_ERROR_NOT_FINITE;
            rpb_f4 point = rpb_f4_set(corner.x, corner.y, corner.z, 0);
            box = rpb_box_join(box, (rpb_box){point, point});
        }
        b->items[i] = box;
        *cluster = rpb_box_join(*cluster, box);
    }
    for (uint32_t i = 0; i < b->triangle_count; i++) {
        rpb_f4 shift = rpb_box_centre(clusters[main_binding(b, i)]);
        rpb_box box = {rpb_f4_add(b->items[i].min, shift), rpb_f4_add(b->items[i].max, shift)};
        if (rpb_f4_x(rpb_f4_max3(rpb_f4_abs(rpb_box_centre(box)))) > 2 * RPB_SKIN_RANGE)
            return RPB_ERROR_LIMIT;
        b->items[i] = rpb_item(rpb_box_pad(box), i);
    }
    return RPB_OK;
}

static rpb_status plan_tree(builder *b)
{
    rpb_box *clusters = rpb_allocate(&b->allocator, b->weights.binding_count, sizeof *clusters);
    rpb_status status = clusters ? explode(b, clusters) : RPB_ERROR_OUT_OF_MEMORY;
    rpb_release(&b->allocator, clusters, b->weights.binding_count, sizeof *clusters);
    rpb_build_input input = {b->items, b->triangle_count, RPB_LEAF_SHIFT, RPB_MESH_MAX_HEIGHT,
                             &b->allocator};
    rpb_plan plan;
    if (status == RPB_OK) status = rpb_plan_tree(&input, &plan);
    if (status == RPB_OK) b->plan = plan;
    return status;
}

// Appends zeros to the tree.
static rpb_status append(builder *b, uint64_t size, rpb_step step, rpb_ref *ref)
{
    uint64_t units = b->units + (size + UNIT - 1) / UNIT;
    if (units > RPB_REF_RANGE / UNIT) return RPB_ERROR_LIMIT;
    char *bytes = rpb_grow(&b->allocator, b->tree, &b->unit_room, (size_t)units, UNIT);
    if (!bytes) return RPB_ERROR_OUT_OF_MEMORY;
    memset(bytes + b->units * UNIT, 0, ((size_t)units - b->units) * UNIT);
    *ref = rpb_ref_make((uint64_t)b->units * UNIT, step);
    b->tree = (rpb_skin_tree *)bytes;
    b->units = (size_t)units;
    return RPB_OK;
}

static void start_list(builder *b)
{
    while (b->listed_count > 0)
        b->slots[b->listed[--b->listed_count]] = 0;
}

static void list_binding(builder *b, uint32_t binding)
{
    if (!b->slots[binding]) b->listed[b->listed_count++] = binding;
    b->slots[binding] = 1;
}

static int compare_bindings(const void *first, const void *second)
{
    return (int)*(const uint32_t *)first - (int)*(const uint32_t *)second;
}

static void finish_list(builder *b)
{
    qsort(b->listed, b->listed_count, sizeof *b->listed, compare_bindings);
    for (uint32_t i = 0; i < b->listed_count; i++)
        b->slots[b->listed[i]] = i + 1;
}

// Lists a triangle's bindings or, given a leaf, writes their weights.
static void take_triangle(builder *b, uint32_t triangle, rpb_skin_leaf *leaf, uint32_t lane)
{
    for (size_t corner = 0; corner < 3; corner++) {
        const rpb_model_influence *i = influences_at(b, triangle, corner);
        size_t stored = b->desc->is_mirrored ? (3 - corner) % 3 : corner;
        for (const rpb_model_influence *end = i + b->weights.stride; i < end && i->weight > 0;
             i++) {
            if (!leaf) list_binding(b, i->joint);
            if (leaf) leaf->joints[b->slots[i->joint] - 1].at[stored][lane] = i->weight;
        }
    }
}

static rpb_status make_leaf(builder *b, const rpb_box *items, uint32_t count, rpb_ref *ref)
{
    start_list(b);
    for (uint32_t lane = 0; lane < count; lane++)
        take_triangle(b, rpb_item_number(&items[lane]), NULL, lane);
    finish_list(b);
    rpb_status status = append(
        b, sizeof(rpb_skin_leaf) + b->listed_count * sizeof(rpb_joint_weights), RPB_STEP_LEAF, ref);
    if (status != RPB_OK) return status;

    rpb_skin_leaf *leaf = rpb_skin_item(b->tree, *ref);
    leaf->number = b->leaves_made++;
    leaf->joint_count = b->listed_count;
    rpb_skin_leaf_refs(b->tree)[leaf->number] = *ref;
    for (uint32_t i = 0; i < b->listed_count; i++)
        leaf->joints[i].binding = b->listed[i];
    for (uint32_t lane = 0; lane < RPB_LEAF_SIZE; lane++) {
        uint32_t triangle = rpb_item_number(&items[lane < count ? lane : 0]);
        take_triangle(b, triangle, leaf, lane);
        leaf->bound.triangles[lane] = lane < count ? triangle : RPB_LANE_EMPTY;
        if (lane < count) rpb_skin_places(b->tree)[triangle] = leaf->number * RPB_LEAF_SIZE + lane;
    }
    return RPB_OK;
}

// One of a child's joints, with the least weight that it has there; false past the last.
static bool read_joint(const builder *b, rpb_ref child, uint32_t index, rpb_model_influence *least)
{
    const rpb_skin_leaf *leaf = rpb_skin_item(b->tree, child);
    const rpb_skin_node *node = rpb_skin_item(b->tree, child);
    bool is_leaf = rpb_ref_step(child) == RPB_STEP_LEAF;
    if (child == RPB_NO_CHILD || index >= (is_leaf ? leaf->joint_count : node->joint_count))
        return false;
    double weight = 1;
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        for (int k = 0; is_leaf && k < 3; k++)
            weight = rpb_min(weight, leaf->joints[index].at[k][lane]);
        if (!is_leaf && node->lanes >> lane & 1)
            weight = rpb_min(weight, node->joints[index].least_weight[lane]);
    }
    least->joint = is_leaf ? leaf->joints[index].binding : node->joints[index].binding;
    least->weight = (float)weight;
    return true;
}

static void take_child(const builder *b, rpb_ref child, rpb_skin_node *node, uint32_t lane)
{
    for (uint32_t i = 0; i < node->joint_count; i++)
        node->joints[i].absence[lane] = RPB_ABSENT;
    double free_weight = 1;
    rpb_model_influence least;
    for (uint32_t i = 0; read_joint(b, child, i, &least); i++) {
        rpb_joint_boxes *joint = &node->joints[b->slots[least.joint] - 1];
        joint->absence[lane] = 0;
        free_weight -= joint->least_weight[lane] = least.weight;
    }
    node->free_weight[lane] = (float)rpb_max(free_weight, 0);
    node->children[lane] = child;
    node->lanes |= (uint32_t)(child != RPB_NO_CHILD) << lane;
}

// It recurses no deeper than the tree is tall.
static rpb_status make_node(builder *b, const rpb_node *planned, rpb_ref *ref)
{
    rpb_ref children[RPB_NODE_WIDTH];
    rpb_status status = RPB_OK;
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        uint32_t child = children[lane] = planned->children[lane], index = rpb_plan_index(child);
        if (rpb_plan_is_node(child)) status = make_node(b, &b->plan.nodes[index], &children[lane]);
        if (rpb_plan_is_leaf(child))
            status = make_leaf(b, &b->items[index], rpb_plan_leaf_size(child), &children[lane]);
        if (status != RPB_OK) return status;
    }
    start_list(b);
    rpb_model_influence least;
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++)
        for (uint32_t i = 0; read_joint(b, children[lane], i, &least); i++)
            list_binding(b, least.joint);
    finish_list(b);
    status = append(b, sizeof(rpb_skin_node) + b->listed_count * sizeof(rpb_joint_boxes),
                    RPB_STEP_NODE, ref);
    if (status != RPB_OK) return status;

    rpb_skin_node *node = rpb_skin_item(b->tree, *ref);
    node->joint_count = b->listed_count;
    for (uint32_t i = 0; i < b->listed_count; i++)
        node->joints[i].binding = b->listed[i];
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++)
        take_child(b, children[lane], node, lane);
    return RPB_OK;
}

static rpb_status lay_out(builder *b)
{
    uint32_t binding_count = b->weights.binding_count;
    uint64_t lists = binding_count * sizeof(rpb_binding) +
                     ((uint64_t)b->plan.leaf_count + b->triangle_count) * sizeof(uint32_t);
    rpb_ref root = RPB_NO_REF, header;
    rpb_status status = append(b, sizeof(rpb_skin_tree) + lists, RPB_STEP_NONE, &header);
    if (status != RPB_OK) return status;
    // A box rounds a few times for each level of the tree and each weight, and needs padding too.
    *b->tree = (rpb_skin_tree){.binding_count = binding_count,
                               .leaf_count = b->plan.leaf_count,
                               .triangle_count = b->triangle_count,
                               .is_mirrored = b->desc->is_mirrored,
                               .rounding = 0x1p-24f * (float)(128 + 8 * b->weights.stride)};
    for (uint32_t i = 0; i < binding_count; i++) {
        const rpb_model_joint *joint = &b->weights.bindings[i];
        rpb_skin_bindings(b->tree)[i] =
            (rpb_binding){.inverse_bind = rpb_rows_of(&joint->inverse_bind), .joint = joint->node};
        if (joint->node >= b->tree->joints_needed) b->tree->joints_needed = joint->node + 1;
    }
    if (b->triangle_count > 0) status = make_node(b, b->plan.nodes, &root);
    b->tree->root = root;
    b->tree->memory = b->units * UNIT;
    return status;
}

static rpb_status build(builder *b, rpb_skin_tree **tree)
{
    size_t slot_count = 2 * (size_t)b->weights.binding_count;
    b->items = rpb_allocate(&b->allocator, b->triangle_count, sizeof *b->items);
    b->slots = rpb_allocate(&b->allocator, slot_count, sizeof *b->slots);
    rpb_status status = b->items && b->slots ? RPB_OK : RPB_ERROR_OUT_OF_MEMORY;
    if (status == RPB_OK && b->triangle_count > 0) status = plan_tree(b);
    if (status == RPB_OK) {
        memset(b->slots, 0, slot_count * sizeof *b->slots);
        b->listed = b->slots + b->weights.binding_count;
        status = lay_out(b);
    }
    if (status == RPB_OK) status = rpb_skin_tree_refit(b->tree, &b->desc->mesh, tree);
    rpb_plan_release(&b->plan, &b->allocator);
    rpb_release(&b->allocator, b->tree, b->unit_room, UNIT);
    rpb_release(&b->allocator, b->slots, slot_count, sizeof *b->slots);
    rpb_release(&b->allocator, b->items, b->triangle_count, sizeof *b->items);
    return status;
}

rpb_status rpb_skin_tree_build(const rpb_skin_desc *desc, bool keeps_weights, rpb_skin_tree **tree)
{
    builder b = {.desc = desc};
    rpb_status status = rpb_allocator_choose(desc->mesh.allocator, &b.allocator);
    if (status == RPB_OK) status = rpb_mesh_check(&desc->mesh, &b.triangle_count);
    if (status != RPB_OK) return status;
    status = rpb_skin_weights_make(desc, b.triangle_count, keeps_weights, &b.allocator, &b.weights);
    if (status == RPB_OK) status = build(&b, tree);
    rpb_skin_weights_release(&b.weights, &b.allocator);
    return status;
}

rpb_status rpb_skin_tree_refit(const rpb_skin_tree *original, const rpb_mesh_desc *mesh,
                               rpb_skin_tree **tree)
{
    rpb_allocator allocator;
    rpb_status status = rpb_allocator_choose(mesh->allocator, &allocator);
    if (status != RPB_OK) return status;
    rpb_skin_tree *made = rpb_allocate(&allocator, original->memory / UNIT, UNIT);
    if (!made) return RPB_ERROR_OUT_OF_MEMORY;
    // Other threads may be counting the original's references.
    memcpy(made, original, offsetof(rpb_skin_tree, references));
    memcpy(made + 1, original + 1, original->memory - sizeof *made);
    rpb_references_init(&made->references);
    made->allocator = allocator;
    made->memory = original->memory;
    status = rpb_skin_tree_fit(made, mesh);
    if (status == RPB_OK) {
        *tree = made;
    } else {
        rpb_skin_tree_release(made);
    }
    return status;
}

void rpb_skin_tree_release(rpb_skin_tree *tree)
{
    if (!tree || !rpb_references_drop(&tree->references)) return;
    rpb_allocator allocator = tree->allocator;
    rpb_release(&allocator, tree, tree->memory / UNIT, UNIT);
}
