// Takes a query into each space that it visits, walks the world's trees, and asks each surface for
// the triangles within reach.
#include "core/query/visit.h"

#include "core/query/cull.h"
#include "core/shape/surface.h"
#include "core/world/passage.h"

bool rpb_visit_start(rpb_visit *visit, const rpb_world *world, const rpb_ray *ray,
                     const rpb_cast_options *options)
{
    visit->world = world;
    visit->options = rpb_usable_options(options);
    return world && ray && visit->options && rpb_search_start(&visit->search, ray, 0);
}

// Widens a ray in some space by the probe's box there. `rows` take the world's directions to it.
static rough_ray thicken(const rpb_visit *visit, rough_ray ray, const rpb_dvec rows[3])
{
    const rpb_convex *probe = visit->probe;
    if (!probe) return ray;
    float middle[4] = {0}, half[4] = {0};
    double grown =
        probe->radius + visit->padding + 0x1p-17 * (probe->size + rpb_largest(probe->inner));
    for (int k = 0; k < 3; k++) {
        double high = rpb_dot(rows[k], rpb_convex_support(probe, rows[k]));
        double low = rpb_dot(rows[k], rpb_convex_support(probe, rpb_scale(rows[k], -1)));
        middle[k] = (float)(0.5 * (high + low));
        half[k] = (float)(0.5 * (high - low) + grown * rpb_length(rows[k]));
    }
    return (rough_ray){rpb_f4_add(ray.origin, rpb_f4_load(middle)), ray.direction,
                       rpb_f4_add(ray.slack, rpb_f4_load(half))};
}

// These two take a query into a collider's space, or with no record leave it in the world's.
static rough_ray ray_in(const rpb_visit *visit, const rpb_record *record)
{
    const rpb_line *line = &visit->search.line;
    rpb_f4 origin = rpb_f4_load(&line->origin);
    rpb_f4 direction = rpb_d3_narrow(rpb_d3_scale(rpb_d3_read(&line->direction), 1 / line->length));
    if (!record || record->placement == RPB_PLACED_AS_IS)
        return thicken(visit, rough_world_ray(origin, direction),
                       (const rpb_dvec[]){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    const float *m = record->inverse;
    return thicken(visit, rough_local_ray(record, origin, direction),
                   (const rpb_dvec[]){{m[0], m[3], m[6]}, {m[1], m[4], m[7]}, {m[2], m[5], m[8]}});
}

static rpb_rough_point point_in(const rpb_visit *visit, const rpb_record *record)
{
    rpb_f4 origin = rpb_f4_load(&visit->search.line.origin), zero = rpb_f4_splat(0);
    rough_ray at = record ? rough_local_ray(record, origin, zero) : rough_world_ray(origin, zero);
    rpb_rough_point point = {.shrink = 1, .across = {1, 1, 1}};
    rpb_f4_store(point.position, at.origin);
    rpb_f4_store(point.slack, at.slack);
    if (!record) return point;

    // Gershgorin's bound on how much the inverse can stretch, which is tight for an even scale.
    const float *m = record->inverse;
    const rpb_dmat rows = {{m[0], m[3], m[6]}, {m[1], m[4], m[7]}, {m[2], m[5], m[8]}};
    const rpb_dvec each[3] = {rows.x, rows.y, rows.z};
    double most = DBL_MIN;
    for (int k = 0; k < 3; k++) {
        rpb_dvec products = rpb_abs(rpb_apply_transposed(&rows, each[k]));
        most = rpb_max(most, products.x + products.y + products.z);
        point.across[k] = (float)rpb_min(1 / rpb_length(each[k]), FLT_MAX);
    }
    point.shrink = (float)rpb_min(1 / sqrt(most), FLT_MAX);
    return point;
}

static bool takes_part(const rpb_visit *visit, const rpb_record *record)
{
    return (record->layers & visit->search.ray->mask) &&
           rpb_search_admits(&visit->search, visit->options, record);
}

typedef struct surface_visit {
    rpb_surface_query query;
    rpb_visit *visit;
    const rpb_record *record;
    bool is_bare_ray; // If so, the kernels' test of triangles applies, with `aim`.
    leaf_aim aim;
} surface_visit;

// Finds the triangle that a lane stands for: its own, unless it is in the merged tree. False if it
// takes no part.
static bool find_facet(const surface_visit *s, const rpb_leaf *leaf, uint32_t lane,
                       rpb_facet *facet)
{
    const rpb_world *world = s->visit->world;
    const rpb_merged_tree *merged = world->merge.tree;
    *facet = rpb_facet_at(s->record, leaf, lane);
    if (!merged || s->record != &merged->placed) return true;
    return rpb_merged_facet(merged, world->store.table, world->share, leaf, lane, facet) &&
           takes_part(s->visit, facet->record);
}

static void visit_leaf(rpb_surface_query *query, const rpb_leaf *leaf, uint32_t number)
{
    const surface_visit *s = (const surface_visit *)query;
    const rpb_line *line = query->reach.line;
    float planes[3][2][RPB_LEAF_SIZE];
    uint32_t lanes = rpb_leaf_boxes(leaf, planes);
    if (s->is_bare_ray) lanes = judge_leaf(leaf, &s->aim, line->min, line->max).possible;
    s->visit->leaf_number = number;
    rpb_near_boxes boxes = rpb_find_near_boxes(&query->reach, planes, lanes);
    for (uint32_t lane; rpb_take_nearest_box(&query->reach, &boxes, &lane);) {
        rpb_facet facet;
        if (find_facet(s, leaf, lane, &facet)) s->visit->triangle(s->visit, &facet);
    }
}

void rpb_visit_triangles(rpb_visit *visit, const rpb_record *record)
{
    surface_visit s = {.query = {.reach.line = &visit->search.line, .take = visit_leaf},
                       .visit = visit,
                       .record = record};
    if (visit->is_around_origin) {
        s.query.reach.is_around_point = true;
        s.query.reach.point = point_in(visit, record);
    } else {
        // The triangles' own boxes are not padded as a tree's are, so the ray is, for the largest.
        rough_ray ray = ray_in(visit, record);
        float size = (float)rpb_largest(rpb_bounds_extent(&record->shape->bounds));
        ray.slack = rpb_f4_add(ray.slack, rpb_f4_splat(size * RPB_BOX_PADDING));
        aim_at_boxes(&s.query.reach.ray, ray);
        s.is_bare_ray = !visit->probe;
        if (s.is_bare_ray) aim_at_leaves(&s.aim, ray);
    }
    record->shape->kind->surface.find_near(record->shape, &s.query);
}

static void visit_collider(rpb_visit *visit, const rpb_record *record)
{
    rpb_record placed;
    if (!(record->layers & visit->search.ray->mask)) return;
    if (record->course != RPB_COURSE_FIXED) {
        if (!rpb_passage_at(record, visit->world->share, &placed)) return;
        record = &placed;
    }
    if (takes_part(visit, record)) visit->collider(visit, record);
}

// It recurses no deeper than the tree is tall.
static void visit_subtree(rpb_visit *visit, const rpb_reach *reach, rpb_ref ref)
{
    if (rpb_ref_step(ref) == RPB_STEP_NONE) return;
    const void *item = rpb_store_read(&visit->world->store, ref);
    if (rpb_ref_step(ref) != RPB_STEP_BRANCH) {
        visit_collider(visit, item);
        return;
    }
    const rpb_branch *branch = item;
    uint32_t lanes = rpb_branch_lanes_on(branch, visit->search.ray->mask);
    rpb_near_boxes boxes = rpb_find_near_boxes(reach, branch->node.planes, lanes);
    for (uint32_t lane; rpb_take_nearest_box(reach, &boxes, &lane);)
        visit_subtree(visit, reach, branch->node.children[lane]);
}

// Visits the trees whose first refs are listed, up to RPB_NO_REF.
static void visit_trees(rpb_visit *visit, const rpb_ref *refs)
{
    if (*refs == RPB_NO_REF) return;
    rpb_reach reach = {.line = &visit->search.line, .is_around_point = visit->is_around_origin};
    if (reach.is_around_point) {
        reach.point = point_in(visit, NULL);
    } else {
        aim_at_boxes(&reach.ray, ray_in(visit, NULL));
    }
    for (; *refs && reach.line->max >= 0; refs++)
        visit_subtree(visit, &reach, *refs);
}

void rpb_visit_world(rpb_visit *visit)
{
    visit_trees(visit, visit->world->entries);
}

void rpb_visit_merged_world(rpb_visit *visit)
{
    const rpb_world *world = visit->world;
    const rpb_merged_tree *merged = rpb_merged_tree_for(&world->merge, visit->search.ray->mask);
    if (merged) rpb_visit_triangles(visit, &merged->placed);
    visit_trees(visit, merged ? world->roots_beside : world->entries);
}
