// Makes a mesh shape from another's tree and new vertices. Each node and leaf keeps its offset.
#include "core/shape/mesh.h"
#include "core/shape/skin.h"

typedef struct refit {
    const rpb_mesh_desc *desc;
    const char *from;
    char *to;
    bool finite; // Whether every corner so far was.
} refit;

// Both return the tight box around what they wrote.
static rpb_box refit_leaf(refit *r, size_t offset)
{
    const rpb_leaf *old = (const rpb_leaf *)(r->from + offset);
    rpb_leaf *leaf = (rpb_leaf *)(r->to + offset);
    r->finite &= rpb_leaf_fill(leaf, r->desc, old->triangles);
    float planes[3][2][RPB_LEAF_SIZE];
    rpb_leaf_boxes(leaf, planes);
    return rpb_planes_bounds(planes);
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
    if (mesh->kind != &rpb_mesh_class && !rpb_shape_is_skin(mesh)) return RPB_ERROR_ARGUMENT;
    uint32_t count;
    rpb_status status = rpb_mesh_check(desc, &count);
    return status == RPB_OK && count != mesh->triangle_count ? RPB_ERROR_ARGUMENT : status;
}

rpb_status rpb_shape_refit(const rpb_shape *mesh, const rpb_mesh_desc *desc, rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status == RPB_OK) status = check_refit(mesh, desc);
    if (status != RPB_OK) return status;
    if (rpb_shape_is_skin(mesh)) return rpb_skin_refit(mesh, desc, shape);
    if (mesh->triangle_count == 0) return rpb_shape_mesh(desc, shape);

    rpb_shape *made;
    size_t size = rpb_shape_detached(mesh)->memory - RPB_SHAPE_HEADER_SIZE;
    status = rpb_shape_create_version(&rpb_mesh_class, desc->allocator, size, mesh, &made);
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
