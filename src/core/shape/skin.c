// The skin: a shared tree, with the matrices of one pose or the way between two.
#include "core/shape/skin.h"

#include "core/base/memory.h"
#include "core/shape/skin_build.h"
#include "core/shape/skin_query.h"

static void release_parts(rpb_shape *shape)
{
    rpb_skin *skin = shape->data;
    rpb_skin_tree_release(skin->tree);
    rpb_pose_release(skin->pose);
    if (!skin->has_way) return;
    rpb_shape_release(rpb_way_of(skin)->from);
    rpb_shape_release(rpb_way_of(skin)->to);
}

static void visit_parts(const rpb_shape *shape, const rpb_shape *except, rpb_block_visitor *visit,
                        void *context)
{
    const rpb_skin *skin = shape->data;
    const rpb_skin *other = except && rpb_shape_is_skin(except) ? except->data : NULL;
    const rpb_skin_way *way = rpb_way_of(skin);
    if (way) {
        rpb_shape_visit_blocks(way->from, except, visit, context);
        if (way->to != except) visit(context, way->to, way->to->memory);
        return;
    }
    if (!other || other->tree != skin->tree) visit(context, skin->tree, skin->tree->memory);
    if (skin->pose && (!other || other->pose != skin->pose))
        visit(context, skin->pose, skin->pose->memory);
}

static const rpb_shape_class skin_class = {
    RPB_SHAPE_SKIN, RPB_FAMILY_SURFACE,
    .surface = {rpb_skin_find_near, rpb_skin_get_leaf, rpb_skin_find_bounds},
    .finish = release_parts, .visit_shared = visit_parts};

// `original` is the version that it follows from, or NULL.
static rpb_status create(rpb_skin_tree *tree, size_t tail_size, const rpb_shape *original,
                         rpb_shape **shape)
{
    rpb_shape *made;
    rpb_status status = rpb_shape_create_version(&skin_class, &tree->allocator,
                                                 sizeof(rpb_skin) + tail_size, original, &made);
    if (status != RPB_OK) return status;
    rpb_references_add(&tree->references);
    *(rpb_skin *)made->data = (rpb_skin){.tree = tree};
    made->triangle_count = tree->triangle_count;
    made->is_mirrored = tree->is_mirrored;
    made->is_empty = tree->triangle_count == 0;
    made->root = made->is_empty ? RPB_NO_REF : RPB_STEP_UNSTORED;
    made->has_joints = true;
    made->bounds = rpb_empty_bounds();
    *shape = made;
    return RPB_OK;
}

static void set_bounds(rpb_shape *shape, rpb_box box)
{
    shape->bounds = rpb_box_bounds(box);
    shape->reach =
        (float)rpb_length(rpb_sub(rpb_widen(shape->bounds.max), rpb_bounds_centre(&shape->bounds)));
}

// Returns the largest term in any vertex, which is not finite if a matrix is not.
static double find_matrices(rpb_skin *skin)
{
    const rpb_rows identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const rpb_binding *bindings = rpb_skin_bindings(skin->tree);
    rpb_f4 largest = rpb_f4_splat(0), sum = largest;
    for (uint32_t i = 0; i < skin->tree->binding_count; i++) {
        rpb_rows *m = &rpb_skin_matrices(skin)[i];
        *m = identity;
        if (skin->pose)
            rpb_rows_multiply(&skin->pose->placed[bindings[i].joint], &bindings[i].inverse_bind, m);
        for (int k = 0; k < 3; k++) {
            largest = rpb_f4_max(largest, rpb_f4_abs(rpb_f4_load(m->at[k])));
            sum = rpb_f4_add(sum, rpb_f4_scale(rpb_f4_load(m->at[k]), 0));
        }
    }
    float row[4];
    rpb_f4_store(row, rpb_f4_add(largest, sum));
    return rpb_dot((rpb_dvec){row[0], row[1], row[2]}, rpb_widen(skin->tree->extent)) + row[3];
}

static float margin_for(const rpb_skin_tree *tree, double largest_term)
{
    return (float)(largest_term * tree->rounding) + 0x1p-110f;
}

static rpb_status create_posed(rpb_skin_tree *tree, const rpb_pose *pose, const rpb_shape *original,
                               rpb_shape **shape)
{
    rpb_shape *made;
    rpb_status status = create(tree, tree->binding_count * sizeof(rpb_rows), original, &made);
    if (status != RPB_OK) return status;
    rpb_skin *skin = made->data;
    skin->pose = rpb_pose_retain((rpb_pose *)pose);
    double largest_term = find_matrices(skin);
    if (!(largest_term <= RPB_SKIN_RANGE)) {
        rpb_shape_release(made);
        return RPB_ERROR_LIMIT;
    }
    skin->margin = margin_for(tree, largest_term);
    if (!made->is_empty) {
        rpb_skin_view view = rpb_view_pose(skin);
        rpb_skin_boxes(&view, rpb_skin_item(tree, tree->root), skin->root);
        set_bounds(made, rpb_planes_bounds(skin->root));
    }
    *shape = made;
    return RPB_OK;
}

rpb_status rpb_skin_make(const rpb_skin_desc *desc, bool keeps_weights, rpb_shape **shape)
{
    rpb_skin_tree *tree = NULL;
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status == RPB_OK) status = rpb_skin_tree_build(desc, keeps_weights, &tree);
    if (status == RPB_OK) status = create_posed(tree, NULL, NULL, shape);
    rpb_skin_tree_release(tree);
    return status;
}

rpb_status rpb_shape_skin(const rpb_skin_desc *desc, rpb_shape **shape)
{
    return rpb_skin_make(desc, false, shape);
}

rpb_status rpb_skin_refit(const rpb_shape *skin, const rpb_mesh_desc *desc, rpb_shape **shape)
{
    rpb_skin_tree *tree = NULL;
    rpb_status status = rpb_skin_tree_refit(rpb_skin_of(skin)->tree, desc, &tree);
    if (status == RPB_OK) status = create_posed(tree, rpb_skin_of(skin)->pose, skin, shape);
    rpb_skin_tree_release(tree);
    return status;
}

rpb_status rpb_skin_pose(const rpb_shape *skin, const rpb_pose *pose, rpb_shape **shape)
{
    rpb_status status = rpb_shape_check_desc(skin, shape);
    if (status != RPB_OK || !pose) return RPB_ERROR_NULL;
    if (!rpb_shape_is_skin(skin)) return RPB_ERROR_ARGUMENT;
    rpb_skin_tree *tree = rpb_skin_of(skin)->tree;
    return pose->count < tree->joints_needed ? RPB_ERROR_INDEX
                                             : create_posed(tree, pose, skin, shape);
}

// Bounds all the way between two poses. Returns RPB_ERROR_LIMIT if floats could overflow on it.
static rpb_status bound_way(rpb_shape *shape)
{
    rpb_skin *skin = shape->data;
    rpb_skin_way *way = rpb_way_of(skin);
    const rpb_skin *from = way->from->data, *to = way->to->data;
    rpb_sway *sways = rpb_allocate(&shape->allocator, from->pose->count, sizeof *sways);
    if (!sways) return RPB_ERROR_OUT_OF_MEMORY;
    rpb_find_sways(from->pose, to->pose, sways);
    double stray = 0, largest_term = 0, total = 0;
    for (uint32_t i = 0; i < from->pose->count; i++)
        total += (double)sways[i].gain + sways[i].distance + sways[i].bend + sways[i].drift;
    for (uint32_t i = 0; i < skin->tree->binding_count; i++) {
        const rpb_binding *binding = &rpb_skin_bindings(skin->tree)[i];
        const rpb_sway *sway = &sways[binding->joint];
        stray = rpb_max(stray, rpb_sway_stray(sway, binding->radius));
        largest_term = rpb_max(largest_term, (double)sway->gain * binding->size + sway->distance);
    }
    rpb_release(&shape->allocator, sways, from->pose->count, sizeof *sways);
    if (!(total + stray + largest_term <= RPB_SKIN_RANGE)) return RPB_ERROR_LIMIT;

    skin->margin = margin_for(skin->tree, largest_term);
    way->stray = (float)stray + 2 * skin->margin;
    memcpy(skin->root, from->root, sizeof skin->root);
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++)
            rpb_f8_store(
                way->root_change[axis][side],
                rpb_f8_sub(rpb_f8_load(to->root[axis][side]), rpb_f8_load(from->root[axis][side])));
    rpb_box box = rpb_box_join(rpb_planes_bounds(from->root), rpb_planes_bounds(to->root));
    if (!shape->is_empty) set_bounds(shape, rpb_box_grow(box, way->stray));
    return RPB_OK;
}

rpb_shape *rpb_skin_between(rpb_shape *from, rpb_shape *to)
{
    const rpb_skin *start = from->data, *end = to->data;
    if (!rpb_poses_blend(start->pose, end->pose)) return rpb_shape_retain(from);
    rpb_shape *made;
    if (create(start->tree, sizeof(rpb_skin_way), from, &made) != RPB_OK) return NULL;
    ((rpb_skin *)made->data)->has_way = true;
    rpb_skin_way *way = rpb_way_of(made->data);
    *way = (rpb_skin_way){.from = rpb_shape_retain(from),
                          .poses = rpb_pair_poses(start->pose, end->pose)};
    rpb_status status = RPB_OK;
    if (start->tree == end->tree) {
        way->to = rpb_shape_retain(to);
    } else {
        status = create_posed(start->tree, end->pose, from, &way->to);
    }
    if (status == RPB_OK) status = bound_way(made);
    if (status == RPB_OK) return made;
    rpb_shape_release(made);
    return status == RPB_ERROR_LIMIT ? rpb_shape_retain(from) : NULL;
}

bool rpb_skin_get_joint(const rpb_shape *shape, double share, uint32_t joint,
                        rpb_transform *transform)
{
    const rpb_skin *skin = shape->data;
    const rpb_skin_way *way = rpb_way_of(skin);
    if (!way || share == 0)
        return rpb_pose_get_joint((way ? rpb_skin_of(way->from) : skin)->pose, joint, transform) ==
               RPB_OK;
    if (joint >= way->poses.count) return false;
    rpb_pose_blender blender;
    rpb_blender_start(&blender, way->poses, share);
    *transform = rpb_rows_transform(rpb_blender_place(&blender, joint));
    return true;
}
