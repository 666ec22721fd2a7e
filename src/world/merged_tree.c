// Builds a merged tree: takes its members' triangles into one space, and makes a mesh of them.
#include "world/merged_tree.h"

#include "base/memory.h"
#include "world/mesh_tree.h"

// An affine map in doubles.
typedef struct mapping {
    rpb_dmat linear;
    rpb_dvec offset;
} mapping;

// The triangles gathered so far.
typedef struct soup {
    rpb_vec3 *corners;
    uint32_t *numbers; // What each one's lane is to hold.
    size_t count, run_count;
    double rounding; // How far along any axis a corner may be from its true place.
} soup;

static size_t lines_for(size_t run_count)
{
    size_t bytes = sizeof(rpb_merged_tree) + run_count * sizeof(rpb_number_run);
    return (bytes + RPB_CACHE_LINE - 1) / RPB_CACHE_LINE;
}

static size_t runs_for(const rpb_shape *mesh)
{
    return (rpb_mesh_leaf_count(mesh) * RPB_LEAF_SIZE + RPB_RUN_LENGTH - 1) / RPB_RUN_LENGTH;
}

// The map from a member's space into the tree's. Raises `*rounding` to cover its images as floats.
static mapping map_into(const rpb_transform *space, const rpb_record *member, double *rounding)
{
    rpb_dmat outward = rpb_linear_part(space), rows = rpb_cofactors(&outward);
    rpb_dmat own = rpb_linear_part(&member->transform);
    double share = 1 / rpb_dot(outward.x, rows.x);
    rows = (rpb_dmat){rpb_scale(rows.x, share), rpb_scale(rows.y, share), rpb_scale(rows.z, share)};
    rpb_dvec way = rpb_sub(rpb_widen(member->transform.position), rpb_widen(space->position));
    mapping map = {{rpb_apply_transposed(&rows, own.x), rpb_apply_transposed(&rows, own.y),
                    rpb_apply_transposed(&rows, own.z)},
                   rpb_apply_transposed(&rows, way)};

    // The float rounds at the size of the result, and the doubles at that of terms which may
    // cancel.
    const rpb_bounds *bounds = &member->shape->bounds;
    rpb_dmat sizes = rpb_abs_matrix(&map.linear), own_sizes = rpb_abs_matrix(&own);
    rpb_dvec centre = rpb_bounds_centre(bounds), half = rpb_sub(rpb_widen(bounds->max), centre);
    rpb_dvec result = rpb_add(rpb_abs(rpb_add(rpb_apply(&map.linear, centre), map.offset)),
                              rpb_apply(&sizes, half));
    double terms = rpb_largest(rpb_apply(&own_sizes, rpb_bounds_extent(bounds))) + rpb_largest(way);
    double gain = rpb_largest(rows.x) + rpb_largest(rows.y) + rpb_largest(rows.z);
    *rounding = rpb_max(*rounding, 0x1p-23 * rpb_largest(result) + 0x1p-44 * gain * terms);
    return map;
}

// `map` is NULL for a member whose corners are copied as they are.
static void gather_triangles(soup *s, const rpb_shape *mesh, uint32_t first, const mapping *map)
{
    const rpb_leaf *leaves = mesh->data;
    size_t lane_count = rpb_mesh_leaf_count(mesh) * RPB_LEAF_SIZE;
    for (size_t i = 0; i < lane_count; i++) {
        const rpb_leaf *leaf = &leaves[i / RPB_LEAF_SIZE];
        uint32_t triangle = leaf->triangles[i % RPB_LEAF_SIZE];
        if (triangle & RPB_LANE_IDLE) continue;
        rpb_vec3 *corners = &s->corners[3 * s->count];
        for (int k = 0; k < 3; k++)
            corners[k] = rpb_leaf_corner(leaf, i % RPB_LEAF_SIZE, k);
        for (int k = 0; map && k < 3; k++)
            corners[k] =
                rpb_narrow(rpb_add(rpb_apply(&map->linear, rpb_widen(corners[k])), map->offset));
        s->numbers[s->count++] = first + (map ? (uint32_t)i : triangle);
    }
}

static void gather_member(soup *s, rpb_merged_tree *tree, rpb_ref ref, const rpb_record *member)
{
    const rpb_transform *space = &tree->placed.transform;
    rpb_number_run run = {.first = (uint32_t)s->run_count * RPB_RUN_LENGTH, .record = ref};
    if (rpb_transforms_equal(&member->transform, space)) {
        gather_triangles(s, member->shape, run.first, NULL);
    } else {
        mapping map = map_into(space, member, &s->rounding);
        gather_triangles(s, member->shape, run.first, &map);
        run.leaves = member->shape->data;
    }
    for (size_t i = 0; i < runs_for(member->shape); i++)
        tree->runs[s->run_count++] = run;
}

// No lane stays idle, since a triangle that rounding has flattened can still be hit.
static void number_lanes(rpb_shape *mesh, const uint32_t *numbers)
{
    rpb_leaf *leaves = mesh->data;
    for (size_t i = 0; i < rpb_mesh_leaf_count(mesh); i++)
        for (uint32_t *lane = leaves[i].triangles; lane < leaves[i].triangles + RPB_LEAF_SIZE;
             lane++)
            if (*lane != RPB_LANE_EMPTY) *lane = numbers[*lane & ~RPB_LANE_IDLE];
}

// A mere translation leaves a ray's direction exact, and so needs no margin of its own.
static void place_tree(rpb_record *placed, double rounding)
{
    rpb_record_place(placed, &placed->transform);
    for (int k = 0; k < 3; k++) {
        double own = rpb_is_translation(&placed->transform) ? 0 : placed->margin[k];
        placed->margin[k] = rpb_round_towards(own + rounding, INFINITY);
    }
    if (placed->placement == RPB_PLACED_AS_IS && rounding > 0) placed->placement = RPB_PLACED_PLAIN;
}

// Leaves the tree's shape NULL on failure.
static void make_mesh(const rpb_store *store, const rpb_ref *members, size_t count,
                      size_t triangle_count, rpb_merged_tree *tree)
{
    const rpb_allocator *allocator = &store->allocator;
    soup s = {.corners = rpb_allocate(allocator, triangle_count, 3 * sizeof *s.corners),
              .numbers = rpb_allocate(allocator, triangle_count, sizeof *s.numbers)};
    for (size_t i = 0; i < count && s.corners && s.numbers; i++)
        gather_member(&s, tree, members[i], rpb_store_read(store, members[i]));
    rpb_mesh_desc desc = {
        .allocator = allocator, .vertices = s.corners, .vertex_count = 3 * s.count};
    if (s.count > 0 && rpb_shape_mesh(&desc, &tree->placed.shape) == RPB_OK) {
        number_lanes(tree->placed.shape, s.numbers);
        tree->is_rounded = s.rounding > 0;
        place_tree(&tree->placed, s.rounding);
    }
    rpb_release(allocator, s.corners, triangle_count, 3 * sizeof *s.corners);
    rpb_release(allocator, s.numbers, triangle_count, sizeof *s.numbers);
}

rpb_merged_tree *rpb_merged_tree_build(const rpb_store *store, const rpb_ref *members, size_t count,
                                       const rpb_transform *space)
{
    uint64_t triangle_count = 0, run_count = 0;
    for (size_t i = 0; i < count; i++) {
        const rpb_record *member = rpb_store_read(store, members[i]);
        triangle_count += member->shape->triangle_count;
        run_count += runs_for(member->shape);
    }
    if (triangle_count > RPB_MAX_TRIANGLES || run_count > RPB_LANE_IDLE / RPB_RUN_LENGTH)
        return NULL;

    size_t lines = lines_for((size_t)run_count);
    rpb_merged_tree *tree = rpb_allocate(&store->allocator, lines, RPB_CACHE_LINE);
    if (!tree) return NULL;
    tree->placed = (rpb_record){.transform = *space};
    tree->run_count = (size_t)run_count;
    rpb_references_init(&tree->references);
    make_mesh(store, members, count, (size_t)triangle_count, tree);
    if (tree->placed.shape) return tree;
    rpb_release(&store->allocator, tree, lines, RPB_CACHE_LINE);
    return NULL;
}

void rpb_merged_tree_retain(rpb_merged_tree *tree)
{
    if (tree) rpb_references_add(&tree->references);
}

void rpb_merged_tree_release(rpb_merged_tree *tree)
{
    if (!tree || !rpb_references_drop(&tree->references)) return;
    rpb_shape *mesh = tree->placed.shape;
    rpb_release(&mesh->allocator, tree, lines_for(tree->run_count), RPB_CACHE_LINE);
    rpb_shape_release(mesh);
}

size_t rpb_merged_tree_bytes(const rpb_merged_tree *tree)
{
    return tree ? lines_for(tree->run_count) * RPB_CACHE_LINE + tree->placed.shape->memory : 0;
}
