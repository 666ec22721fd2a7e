// Builds a merged tree: takes its members' triangles into one space, and makes a mesh of them.
#include "core/world/merged_tree.h"

#include "core/base/memory.h"
#include "core/bvh/split.h"
#include "core/shape/mesh.h"
#include "core/world/place.h"

// An affine map in doubles.
typedef struct mapping {
    rpb_dmat linear;
    rpb_dvec offset;
} mapping;

// Where a run's triangles are read from while the tree is built. Until they are in its leaves,
// every run counts the lanes of its member's mesh.
typedef struct source {
    const rpb_leaf *leaves;
    mapping map; // Only for a member whose corners are rounded.
} source;

typedef struct merger {
    rpb_merged_tree *tree;
    source *sources; // For each run.
    size_t run_count;
    rpb_box *items;
    uint32_t item_count;
    rpb_box bounds;
    double rounding; // How far along any axis a corner may be from its true place.
} merger;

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
    rpb_dmat outward = rpb_linear_part(space), cofactors = rpb_cofactors(&outward);
    rpb_dmat rows = rpb_inverse_rows(&cofactors, rpb_dot(outward.x, cofactors.x));
    rpb_dmat own = rpb_linear_part(&member->transform);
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

// Gives a triangle's corners in the tree's space, and returns the number that its lane is to hold.
RPB_INLINE uint32_t read_triangle(const merger *m, uint32_t place, rpb_vec3 corners[3])
{
    const rpb_number_run *run = &m->tree->runs[place / RPB_RUN_LENGTH];
    const source *from = &m->sources[place / RPB_RUN_LENGTH];
    const rpb_leaf *leaf = &from->leaves[(place - run->first) / RPB_LEAF_SIZE];
    RPB_UNROLL
    for (int k = 0; k < 3; k++)
        corners[k] = rpb_leaf_corner(leaf, place % RPB_LEAF_SIZE, k);
    if (!run->leaves) return run->first + leaf->triangles[place % RPB_LEAF_SIZE];
    for (int k = 0; k < 3; k++)
        corners[k] = rpb_narrow(
            rpb_add(rpb_apply(&from->map.linear, rpb_widen(corners[k])), from->map.offset));
    return place;
}

static void add_item(merger *m, uint32_t place)
{
    rpb_vec3 corners[3];
    read_triangle(m, place, corners);
    rpb_box box = rpb_box_empty();
    RPB_UNROLL
    for (int k = 0; k < 3; k++) {
        rpb_f4 point = rpb_f4_set(corners[k].x, corners[k].y, corners[k].z, 0);
        box = rpb_box_join(box, (rpb_box){point, point});
    }
    m->bounds = rpb_box_join(m->bounds, box);
    m->items[m->item_count++] = rpb_item(rpb_box_pad(box), place);
}

static void add_member(merger *m, rpb_ref ref, const rpb_record *member)
{
    const rpb_transform *space = &m->tree->placed.transform;
    rpb_number_run run = {.first = (uint32_t)m->run_count * RPB_RUN_LENGTH, .record = ref};
    source from = {.leaves = member->shape->data};
    if (!rpb_transforms_equal(&member->transform, space)) {
        from.map = map_into(space, member, &m->rounding);
        run.leaves = from.leaves;
    }
    for (size_t i = 0; i < runs_for(member->shape); i++) {
        m->tree->runs[m->run_count] = run;
        m->sources[m->run_count++] = from;
    }
    for (uint32_t i = 0; i < rpb_mesh_leaf_count(member->shape) * RPB_LEAF_SIZE; i++)
        if (!(from.leaves[i / RPB_LEAF_SIZE].triangles[i % RPB_LEAF_SIZE] & RPB_LANE_IDLE))
            add_item(m, run.first + i);
}

// No lane is idle, since a triangle that rounding has flattened can still be hit.
static void fill_leaf(const void *m, const rpb_box *items, uint32_t count, rpb_leaf *leaf)
{
    for (uint32_t lane = 0; lane < RPB_LEAF_SIZE; lane++) {
        uint32_t used = lane < count;
        rpb_vec3 corners[3];
        uint32_t number = read_triangle(m, rpb_item_number(&items[lane * used]), corners);
        leaf->triangles[lane] = number | RPB_LANE_EMPTY * !used;
        RPB_UNROLL
        for (int k = 0; k < 3; k++) {
            leaf->corners[k][0][lane] = corners[k].x;
            leaf->corners[k][1][lane] = corners[k].y;
            leaf->corners[k][2][lane] = corners[k].z;
        }
    }
}

// A mere translation leaves a ray's direction exact, and so needs no margin of its own.
static void place_tree(rpb_merged_tree *tree, double rounding)
{
    rpb_record *placed = &tree->placed;
    rpb_record_place(placed, &placed->transform);
    tree->is_only_moved = rpb_is_translation(&placed->transform);
    tree->is_rounded = rounding > 0;
    rpb_invert_placement(placed, &tree->inverse);
    for (float *margin = tree->inverse.margin; margin < tree->inverse.margin + 3; margin++)
        *margin = rpb_round_towards(rounding + (tree->is_only_moved ? 0 : *margin), INFINITY);
    if (placed->placement == RPB_PLACED_AS_IS && rounding > 0) placed->placement = RPB_PLACED_PLAIN;
}

// Leaves the tree's shape NULL on failure.
static void make_mesh(const rpb_store *store, const rpb_ref *members, size_t count,
                      size_t triangle_count, rpb_merged_tree *tree)
{
    const rpb_allocator *allocator = &store->allocator;
    merger m = {.tree = tree,
                .sources = rpb_allocate(allocator, tree->run_count, sizeof *m.sources),
                .items = rpb_allocate(allocator, triangle_count, sizeof *m.items),
                .bounds = rpb_box_empty()};
    for (size_t i = 0; i < count && m.sources && m.items; i++)
        add_member(&m, members[i], rpb_store_read(store, members[i]));
    if (m.item_count > 0 && rpb_mesh_build(m.items, m.item_count, fill_leaf, &m, allocator,
                                           &tree->placed.shape) == RPB_OK) {
        rpb_mesh_set_bounds(tree->placed.shape, m.bounds);
        place_tree(tree, m.rounding);
    }
    rpb_release(allocator, m.sources, tree->run_count, sizeof *m.sources);
    rpb_release(allocator, m.items, triangle_count, sizeof *m.items);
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
    if (triangle_count > RPB_MAX_TRIANGLES || run_count * RPB_RUN_LENGTH > RPB_ITEM_NUMBERS)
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

rpb_merged_tree *rpb_merged_tree_copy(const rpb_merged_tree *tree)
{
    rpb_merged_tree *copy =
        rpb_allocate(&tree->placed.shape->allocator, lines_for(tree->run_count), RPB_CACHE_LINE);
    if (!copy) return NULL;
    *copy = (rpb_merged_tree){tree->placed, tree->inverse, .is_only_moved = tree->is_only_moved,
                              .is_rounded = tree->is_rounded, .run_count = tree->run_count};
    memcpy(copy->runs, tree->runs, tree->run_count * sizeof *tree->runs);
    rpb_references_init(&copy->references);
    rpb_shape_retain(copy->placed.shape);
    return copy;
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
