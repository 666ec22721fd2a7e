// Makes a mesh shape from another's tree and new vertices. Each node and leaf keeps its offset.
#include "core/shape/mesh.h"

#include "core/bvh/ref.h"
#include "core/shape/leaf.h"

typedef struct refit {
    const rpb_mesh_desc *desc;
    const char *from;
    char *to;
    bool finite; // Whether every corner so far was.
} refit;

static rpb_box bound_leaf(const rpb_leaf *leaf)
{
    float min[3], max[3];
    RPB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        rpb_f8 a = rpb_f8_load(leaf->corners[0][axis]), b = rpb_f8_load(leaf->corners[1][axis]);
        rpb_f8 c = rpb_f8_load(leaf->corners[2][axis]);
        float lows[RPB_LEAF_SIZE], highs[RPB_LEAF_SIZE];
        rpb_f8_store(lows, rpb_f8_min3(a, b, c));
        rpb_f8_store(highs, rpb_f8_max3(a, b, c));
        rpb_f4 least = rpb_f4_min(rpb_f4_load(lows), rpb_f4_load(lows + 4));
        rpb_f4 most = rpb_f4_max(rpb_f4_load(highs), rpb_f4_load(highs + 4));
        min[axis] = rpb_f4_x(rpb_f4_min(rpb_f4_min3(least), rpb_f4_wwww(least)));
        max[axis] = rpb_f4_x(rpb_f4_max(rpb_f4_max3(most), rpb_f4_wwww(most)));
    }
    return (rpb_box){rpb_f4_set(min[0], min[1], min[2], 0), rpb_f4_set(max[0], max[1], max[2], 0)};
}

// Both return the tight box around what they wrote.
static rpb_box refit_leaf(refit *r, size_t offset)
{
    const rpb_leaf *old = (const rpb_leaf *)(r->from + offset);
    rpb_leaf *leaf = (rpb_leaf *)(r->to + offset);
    r->finite &= rpb_leaf_fill(leaf, r->desc, old->triangles);
    return bound_leaf(leaf);
}

static rpb_box refit_node(refit *r, size_t offset)
{
    rpb_node *node = (rpb_node *)(r->to + offset);
    *node = *(const rpb_node *)(r->from + offset);
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        if (rpb_ref_step(node->children[lane]) != RPB_STEP_LEAF) continue;
        const rpb_leaf *old = (const rpb_leaf *)(r->from + rpb_ref_offset(node->children[lane]));
        RPB_PREFETCH(old->triangles);
    }
    rpb_box whole = rpb_box_empty();
    for (uint32_t lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        rpb_ref child = node->children[lane];
        if (child == RPB_NO_CHILD) continue;
        rpb_box box = rpb_ref_step(child) == RPB_STEP_LEAF ? refit_leaf(r, rpb_ref_offset(child))
                                                           : refit_node(r, rpb_ref_offset(child));
        rpb_node_set_box(node, lane, rpb_box_pad(box));
        whole = rpb_box_join(whole, box);
    }
    rpb_node_sort(node);
    return whole;
}

static rpb_status check_refit(const rpb_shape *mesh, const rpb_mesh_desc *desc)
{
    if (!mesh) return RPB_ERROR_NULL;
    if (mesh->kind != &rpb_mesh_class) return RPB_ERROR_ARGUMENT;
    uint32_t count;
    rpb_status status = rpb_mesh_check(desc, &count);
    return status == RPB_OK && count != mesh->triangle_count ? RPB_ERROR_ARGUMENT : status;
}

rpb_status rpb_shape_refit(const rpb_shape *mesh, const rpb_mesh_desc *desc, rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status == RPB_OK) status = check_refit(mesh, desc);
    if (status != RPB_OK) return status;
    if (mesh->triangle_count == 0) return rpb_shape_mesh(desc, shape);

    rpb_shape *made;
    size_t header_size = (size_t)((const char *)mesh->data - (const char *)mesh);
    status = rpb_shape_create(&rpb_mesh_class, desc->allocator, mesh->memory - header_size, &made);
    if (status != RPB_OK) return status;

    refit r = {.desc = desc, .from = mesh->data, .to = made->data, .finite = true};
    rpb_box bounds = refit_node(&r, rpb_ref_offset(mesh->root));
    if (!r.finite) {
        rpb_shape_release(made);
        return RPB_ERROR_NOT_FINITE;
    }
    made->root = mesh->root;
    made->triangle_count = mesh->triangle_count;
    rpb_mesh_set_bounds(made, bounds);
    *shape = made;
    return RPB_OK;
}
