// The triangle mesh: builds its tree, and walks it for a surface query.
#include "core/shape/mesh.h"

#include "core/base/memory.h"
#include "core/bvh/build.h"
#include "core/shape/surface.h"

// It recurses no deeper than the tree is tall.
static void find_under(const char *data, rpb_ref ref, rpb_surface_query *query)
{
    size_t offset = rpb_ref_offset(ref);
    const void *item = data + offset;
    if (rpb_ref_step(ref) == RPB_STEP_LEAF)
        query->take(query, item, (uint32_t)(offset / sizeof(rpb_leaf)));
    if (rpb_ref_step(ref) != RPB_STEP_NODE) return;
    const rpb_node *node = item;
    rpb_near_boxes boxes;
    rpb_find_near_boxes(&query->reach, node->planes, 0xFF, &boxes);
    for (uint32_t lane; rpb_take_nearest_box(&query->reach, &boxes, &lane);)
        find_under(data, node->children[lane], query);
}

static void find_near(const rpb_shape *shape, rpb_surface_query *query)
{
    find_under(shape->data, shape->root, query);
}

static const rpb_leaf *get_leaf(const rpb_shape *shape, double share, uint32_t number,
                                rpb_leaf *room)
{
    (void)share;
    (void)room;
    return (const rpb_leaf *)shape->data + number;
}

const rpb_shape_class rpb_mesh_class = {RPB_SHAPE_MESH, RPB_FAMILY_SURFACE,
                                        .surface = {find_near, get_leaf, NULL}};

static rpb_status bound_triangles(const rpb_mesh_desc *desc, uint32_t count,
                                  rpb_box *restrict items, rpb_box *bounds)
{
    rpb_box whole = rpb_box_empty();
    rpb_f4 zero = rpb_f4_splat(0), poison = zero;
    for (uint32_t i = 0; i < count; i++) {
        rpb_box box = rpb_box_empty();
        RPB_UNROLL
        for (size_t k = 0; k < 3; k++) {
            rpb_vec3 corner = rpb_mesh_corner(desc, i, k);
            rpb_f4 point = rpb_f4_set(corner.x, corner.y, corner.z, 0);
            box = rpb_box_join(box, (rpb_box){point, point});
            poison = rpb_f4_add(poison, rpb_f4_mul(point, zero)); // NaN unless it is finite.
        }
        whole = rpb_box_join(whole, box);
        items[i] = rpb_item(rpb_box_pad(box), i);
    }
    *bounds = whole;
    return rpb_f4_at_most(poison, zero) == 15 ? RPB_OK : RPB_ERROR_NOT_FINITE;
}

static void fill_from_desc(const void *desc, const rpb_box *items, uint32_t count, rpb_leaf *leaf)
{
    uint32_t triangles[RPB_LEAF_SIZE];
    for (uint32_t lane = 0; lane < RPB_LEAF_SIZE; lane++) {
        uint32_t used = lane < count;
        triangles[lane] = rpb_item_number(&items[lane * used]) | RPB_LANE_EMPTY * !used;
    }
    rpb_leaf_fill(leaf, desc, triangles);
}

// Copies a plan into a shape's data, turning its children into refs.
static void lay_out(rpb_shape *shape, const rpb_plan *plan, const rpb_box *items,
                    rpb_leaf_filler *fill, const void *context)
{
    rpb_leaf *leaves = shape->data;
    rpb_node *nodes = (rpb_node *)(leaves + plan->leaf_count);
    uint64_t nodes_offset = (uint64_t)plan->leaf_count * sizeof *leaves, leaf_count = 0;
    for (uint32_t i = 0; i < plan->node_count; i++) {
        nodes[i] = plan->nodes[i];
        for (int lane = 0; lane < RPB_NODE_WIDTH; lane++) {
            uint32_t *child = &nodes[i].children[lane];
            size_t index = rpb_plan_index(*child);
            if (rpb_plan_is_node(*child)) {
                *child = rpb_ref_make(nodes_offset + index * sizeof *nodes, RPB_STEP_NODE);
            } else if (rpb_plan_is_leaf(*child)) {
                fill(context, &items[index], rpb_plan_leaf_size(*child), &leaves[leaf_count]);
                *child = rpb_ref_make(leaf_count++ * sizeof *leaves, RPB_STEP_LEAF);
            }
        }
    }
    shape->root = rpb_ref_make(nodes_offset, RPB_STEP_NODE);
}

// Raises `*farthest` to the square of any greater distance from `centre` to a leaf's corner.
static void reach_leaf(const rpb_leaf *leaf, rpb_dvec centre, double *farthest)
{
    double squares[RPB_LEAF_SIZE] = {0};
    for (int k = 0; k < 3; k++) {
        for (size_t lane = 0; lane < RPB_LEAF_SIZE; lane++) {
            rpb_dvec offset = rpb_sub(rpb_widen(rpb_leaf_corner(leaf, lane, k)), centre);
            squares[lane] = rpb_max(squares[lane], rpb_dot(offset, offset));
        }
    }
    for (size_t lane = 0; lane < RPB_LEAF_SIZE; lane++)
        *farthest = rpb_max(*farthest, squares[lane]);
}

// Likewise for all that is under a ref, skipping the boxes that lie wholly nearer.
static void reach_under(const char *data, rpb_ref ref, rpb_dvec centre, double *farthest)
{
    const void *item = data + rpb_ref_offset(ref);
    if (rpb_ref_step(ref) == RPB_STEP_LEAF) reach_leaf(item, centre, farthest);
    if (rpb_ref_step(ref) != RPB_STEP_NODE) return;
    const rpb_node *node = item;
    const float(*p)[2][RPB_NODE_WIDTH] = node->planes;
    for (int lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        rpb_dvec corner = {rpb_max(centre.x - p[0][0][lane], p[0][1][lane] - centre.x),
                           rpb_max(centre.y - p[1][0][lane], p[1][1][lane] - centre.y),
                           rpb_max(centre.z - p[2][0][lane], p[2][1][lane] - centre.z)};
        if (rpb_dot(corner, corner) > *farthest)
            reach_under(data, node->children[lane], centre, farthest);
    }
}

void rpb_mesh_set_bounds(rpb_shape *shape, rpb_box bounds)
{
    shape->bounds = rpb_box_bounds(bounds);
    double farthest = 0;
    reach_under(shape->data, shape->root, rpb_bounds_centre(&shape->bounds), &farthest);
    shape->reach = (float)sqrt(farthest);
}

rpb_status rpb_mesh_build(rpb_box *items, uint32_t count, rpb_leaf_filler *fill,
                          const void *context, const rpb_allocator *allocator, rpb_shape **shape)
{
    rpb_plan plan;
    rpb_build_input input = {items, count, RPB_LEAF_SHIFT, RPB_MESH_MAX_HEIGHT, allocator};
    rpb_status status = rpb_plan_tree(&input, &plan);
    if (status != RPB_OK) return status;

    uint64_t size =
        (uint64_t)plan.leaf_count * sizeof(rpb_leaf) + (uint64_t)plan.node_count * sizeof(rpb_node);
    status = size > RPB_REF_RANGE
                 ? RPB_ERROR_LIMIT
                 : rpb_shape_create_version(&rpb_mesh_class, allocator, size, NULL, shape);
    if (status == RPB_OK) {
        (*shape)->triangle_count = count;
        lay_out(*shape, &plan, items, fill, context);
    }
    rpb_plan_release(&plan, allocator);
    return status;
}

rpb_status rpb_shape_mesh(const rpb_mesh_desc *desc, rpb_shape **shape)
{
    rpb_allocator allocator;
    uint32_t count;
    rpb_status status = rpb_shape_check_desc(desc, shape);
    if (status == RPB_OK) status = rpb_allocator_choose(desc->allocator, &allocator);
    if (status == RPB_OK) status = rpb_mesh_check(desc, &count);
    if (status != RPB_OK) return status;

    if (count == 0) {
        status = rpb_shape_create(&rpb_mesh_class, &allocator, 0, shape);
        if (status != RPB_OK) return status;
        (*shape)->bounds = rpb_empty_bounds();
        (*shape)->is_empty = true;
        return RPB_OK;
    }
    rpb_box bounds, *items = rpb_allocate(&allocator, count, sizeof *items);
    if (!items) return RPB_ERROR_OUT_OF_MEMORY;
    status = bound_triangles(desc, count, items, &bounds);
    if (status == RPB_OK)
        status = rpb_mesh_build(items, count, fill_from_desc, desc, &allocator, shape);
    if (status == RPB_OK) rpb_mesh_set_bounds(*shape, bounds);
    rpb_release(&allocator, items, count, sizeof *items);
    return status;
}
