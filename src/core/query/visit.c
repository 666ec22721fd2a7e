// Walks the world's trees, and asks each surface for the triangles within reach.
#include "core/query/visit.h"

#include "core/query/cull.h"
#include "core/query/kernel.h"
#include "core/query/reach.h"
#include "core/world/passage.h"

bool rpb_visit_start(rpb_visit *visit, const rpb_world *world, const rpb_ray *ray,
                     const rpb_cast_options *options)
{
    visit->world = world;
    visit->volume = NULL;
    visit->is_around_origin = false;
    visit->options = rpb_usable_options(options);
    if (!world || !ray || !visit->options || !rpb_search_start(&visit->search, ray, 0))
        return false;
    visit->search.moment = world->moment;
    return true;
}

static bool is_bare_ray(const rpb_visit *visit)
{
    return !visit->volume && !visit->is_around_origin;
}

static void aim_reach(const rpb_visit *visit, const rpb_record *record,
                      const rpb_merged_tree *merged, rpb_reach *reach)
{
    const rpb_line *line = &visit->search.line;
    if (visit->is_around_origin) {
        rpb_reach_from_point(reach, line, record, merged);
    } else if (visit->volume) {
        rpb_reach_with_volume(reach, line, visit->volume, record, merged);
    } else {
        rpb_reach_along_ray(reach, line, rpb_ray_into(line, record, merged));
    }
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
    const rpb_merged_tree *merged; // If that is the surface.
    rpb_screen *screen;
    leaf_aim aim; // Of a bare ray, to which the kernels' test of triangles applies.
} surface_visit;

// Finds the triangle that a lane stands for: its own, unless it is in the merged tree. False if it
// takes no part.
static bool find_facet(const surface_visit *s, const rpb_leaf *leaf, uint32_t lane,
                       rpb_facet *facet)
{
    const rpb_world *world = s->visit->world;
    *facet = rpb_facet_at(s->record, leaf, lane);
    return !s->merged || (rpb_merged_facet(s->merged, world->store.blocks, leaf, lane, facet) &&
                          takes_part(s->visit, facet->record));
}

static void screen_by_boxes(const surface_visit *s, const rpb_leaf *leaf, rpb_near_boxes *near)
{
    const rpb_line *line = s->query.reach.line;
    float planes[3][2][RPB_LEAF_SIZE];
    uint32_t lanes = rpb_leaf_boxes(leaf, planes);
    if (is_bare_ray(s->visit)) {
        lanes = judge_leaf(leaf, &s->aim, line->min, line->max).possible;
        rpb_find_near_boxes(&s->query.reach, planes, lanes, near);
    } else {
        *near = (rpb_near_boxes){.lanes = lanes}; // It is too large for floats to rule any out.
    }
}

// The nearest comes first, and leaves few of the others within reach.
static void visit_lanes(rpb_surface_query *query, const rpb_leaf *leaf, rpb_near_boxes *near)
{
    const surface_visit *s = (const surface_visit *)query;
    for (uint32_t next = rpb_nearest_lanes(near); next; next = near->lanes) {
        uint32_t lane = rpb_lowest_bit(next);
        rpb_facet facet;
        near->lanes ^= 1u << lane;
        s->visit->nearest = near->distances[lane];
        if (near->distances[lane] <= query->reach.line->max && find_facet(s, leaf, lane, &facet))
            s->visit->triangle(s->visit, &facet);
    }
}

static void visit_leaf(rpb_surface_query *query, const rpb_leaf *leaf, uint32_t number)
{
    const surface_visit *s = (const surface_visit *)query;
    rpb_near_boxes near;
    if (query->reach.has_frame) {
        s->screen(leaf, &query->reach, &near);
    } else {
        screen_by_boxes(s, leaf, &near);
    }
    s->visit->leaf_number = number;
    if (near.lanes) visit_lanes(query, leaf, &near);
}

static void visit_surface(rpb_visit *visit, const rpb_record *record, const rpb_merged_tree *merged)
{
    const rpb_kernel *kernel = rpb_kernel_of(visit->world);
    surface_visit s;
    s.query.take = visit_leaf;
    s.query.share = record->share;
    s.visit = visit;
    s.record = record;
    s.merged = merged;
    s.screen = visit->is_around_origin ? kernel->screen_point : kernel->screen_volume;
    if (is_bare_ray(visit)) {
        // The triangles' own boxes are not padded as a tree's are, so the ray is, for the largest.
        rough_ray ray = rpb_ray_into(&visit->search.line, record, merged);
        float size = (float)rpb_largest(rpb_bounds_extent(&record->shape->bounds));
        ray.slack = rpb_f4_add(ray.slack, rpb_f4_splat(size * RPB_BOX_PADDING));
        rpb_reach_along_ray(&s.query.reach, &visit->search.line, ray);
        aim_at_leaves(&s.aim, ray);
    } else {
        aim_reach(visit, record, merged, &s.query.reach);
    }
    bool is_plain = s.query.reach.kind == RPB_REACH_RAY && s.query.reach.has_frame;
    if (!is_plain || !kernel->carry(record->shape, &s.query, visit_lanes))
        record->shape->kind->surface.find_near(record->shape, &s.query);
}

void rpb_visit_triangles(rpb_visit *visit, const rpb_record *record)
{
    visit_surface(visit, record, NULL);
}

static void visit_collider(rpb_visit *visit, const rpb_record *record)
{
    rpb_record placed;
    if (!(record->layers & visit->search.ray->mask)) return;
    record = rpb_record_at(record, visit->search.moment, &placed);
    if (record && takes_part(visit, record)) visit->collider(visit, record);
}

// It recurses no deeper than the tree is tall.
static void visit_subtree(rpb_visit *visit, const rpb_reach *reach, const rpb_store *store,
                          rpb_ref ref)
{
    if (rpb_ref_step(ref) == RPB_STEP_NONE) return;
    const void *item = rpb_store_read(store, ref);
    if (rpb_ref_step(ref) != RPB_STEP_BRANCH) {
        visit_collider(visit, item);
        return;
    }
    const rpb_branch *branch = item;
    uint32_t lanes = rpb_branch_lanes_on(branch, visit->search.ray->mask);
    rpb_near_boxes boxes;
    rpb_find_near_boxes(reach, branch->node.planes, lanes, &boxes);
    for (uint32_t lane; rpb_take_nearest_box(reach, &boxes, &lane);)
        visit_subtree(visit, reach, store, branch->node.children[lane]);
}

// Visits the trees whose first refs are listed, up to RPB_NO_REF, and then the rest of the chain.
static void visit_chain(rpb_visit *visit, const rpb_reach *reach, const rpb_ref *refs)
{
    for (const rpb_world *world = visit->world;; refs = world->entries) {
        for (; *refs && reach->line->max >= 0; refs++)
            visit_subtree(visit, reach, &world->store, *refs);
        if ((world = world->next) == NULL) return;
    }
}

static void visit_trees(rpb_visit *visit, const rpb_ref *refs)
{
    const rpb_world *world = visit->world;
    if (*refs == RPB_NO_REF && !world->next) return;
    if (!world->next && rpb_ref_step(*refs) != RPB_STEP_BRANCH && refs[1] == RPB_NO_REF) {
        // A lone collider has no box to test.
        if (visit->search.line.max >= 0)
            visit_collider(visit, rpb_store_read(&world->store, *refs));
        return;
    }
    rpb_reach reach;
    aim_reach(visit, NULL, NULL, &reach);
    visit_chain(visit, &reach, refs);
}

void rpb_visit_within(rpb_visit *visit, const rpb_reach *reach)
{
    visit_chain(visit, reach, visit->world->entries);
}

void rpb_visit_world(rpb_visit *visit)
{
    visit_trees(visit, visit->world->entries);
}

void rpb_visit_merged_world(rpb_visit *visit)
{
    const rpb_world *world = visit->world;
    const rpb_merged_tree *merged = rpb_merged_tree_for(&world->merge, visit->search.ray->mask);
    if (merged) visit_surface(visit, &merged->placed, merged);
    visit_trees(visit, merged ? world->roots_beside : world->entries);
}
