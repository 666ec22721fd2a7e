// A probe is a ray whose slack takes in the probe's box, so the casts' box tests serve it as they
// are.
#include "core/query/visit.h"

#include "core/query/cull.h"
#include "core/query/stack.h"

// One tree being visited: the world's, or with a record, that mesh's.
typedef struct tour {
    rpb_visit *visit;
    const rpb_record *record;
    box_aim aim;
    leaf_aim leaves; // In a mesh, if there is no probe.
} tour;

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

// A bit for each box that the ray meets within its range, and where it enters each.
static uint32_t meet_boxes(const tour *t, const void *planes, float distances[RPB_NODE_WIDTH])
{
    const rpb_line *line = &t->visit->search.line;
    box_spans spans = cross_boxes(planes, &t->aim, line->min, line->max);
    rpb_f8_store(distances, spans.enter);
    return rpb_f8_at_most(spans.enter, spans.leave);
}

static bool is_wanted(const rpb_visit *visit, float distance)
{
    return !visit->is_done && distance <= visit->search.line.max;
}

static void visit_leaf(const tour *t, const rpb_leaf *leaf)
{
    float planes[3][2][RPB_LEAF_SIZE], distances[RPB_LEAF_SIZE];
    const rpb_line *line = &t->visit->search.line;
    uint32_t lanes = rpb_bound_leaf(leaf, planes);
    if (!t->visit->probe) lanes = judge_leaf(leaf, &t->leaves, line->min, line->max).possible;
    for (lanes &= meet_boxes(t, planes, distances); lanes; lanes &= lanes - 1) {
        uint32_t lane = rpb_lowest_bit(lanes);
        rpb_facet facet;
        if (is_wanted(t->visit, distances[lane]) &&
            rpb_visit_facet(t->visit, t->record, leaf, lane, &facet))
            t->visit->triangle(t->visit, &facet);
    }
}

// It recurses no deeper than a tree is tall.
static void visit_ref(const tour *t, rpb_ref ref)
{
    rpb_step step = rpb_ref_step(ref);
    if (step == RPB_STEP_NONE) return;
    const void *item = rpb_visit_item(t->visit, t->record, ref);
    if (step == RPB_STEP_LEAF) {
        visit_leaf(t, item);
    } else if (step != RPB_STEP_BRANCH && step != RPB_STEP_NODE) {
        rpb_record room;
        const rpb_record *record = rpb_visit_admit(t->visit, item, &room);
        if (record) t->visit->collider(t->visit, record);
    } else {
        const rpb_node *node = item;
        float distances[RPB_NODE_WIDTH];
        uint32_t met =
            meet_boxes(t, node->planes, distances) & rpb_visit_lanes(t->visit, step, node);
        uint64_t waiting = order_for(node, &t->aim.facing) & in_every_byte(met);
        for (; waiting; waiting &= waiting - 1) {
            uint32_t lane = rpb_lowest_bit(waiting) % RPB_NODE_WIDTH;
            if (is_wanted(t->visit, distances[lane])) visit_ref(t, node->children[lane]);
        }
    }
}

// Visits the trees whose first refs are listed, up to RPB_NO_REF.
static void visit_trees(rpb_visit *visit, const rpb_ref *refs)
{
    if (*refs == RPB_NO_REF) return;
    tour t = {.visit = visit};
    aim_at_boxes(&t.aim, ray_in(visit, NULL));
    for (; *refs && !visit->is_done; refs++)
        visit_ref(&t, *refs);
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

void rpb_visit_triangles(rpb_visit *visit, const rpb_record *record)
{
    // The triangles' own boxes are not padded as a tree's are, so the ray is, for the largest.
    rough_ray ray = ray_in(visit, record);
    float size = (float)rpb_largest(rpb_bounds_extent(&record->shape->bounds));
    ray.slack = rpb_f4_add(ray.slack, rpb_f4_splat(size * RPB_BOX_PADDING));
    tour t = {.visit = visit, .record = record};
    aim_at_boxes(&t.aim, ray);
    if (!visit->probe) aim_at_leaves(&t.leaves, ray);
    visit_ref(&t, record->shape->root);
}
