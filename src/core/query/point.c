// What is at a point, and what is nearest to it.
#include "rayprobe/sweep.h"

#include "core/base/shortlist.h"
#include "core/query/cull.h"
#include "core/query/piece.h"

// A ray of no length is inside a solid, or enters it at once, just if the solid holds its origin.
static bool holds_point(const rpb_visit *visit, const rpb_record *record)
{
    rpb_line line = visit->search.line;
    rpb_crossing crossing;
    line.max = 0;
    return record->shape->kind->clip &&
           rpb_cross_solid(record->shape, &record->transform, &line, RPB_INSIDE_START, &crossing);
}

typedef struct census {
    rpb_visit visit;
    rpb_shortlist keys;
} census;

static void count_if_holding(rpb_visit *visit, const rpb_record *record)
{
    if (holds_point(visit, record))
        rpb_shortlist_offer(&((census *)visit)->keys, &(rpb_key){record->id, record->part});
}

size_t rpb_find_containing(const rpb_world *world, rpb_vec3 point, uint32_t mask,
                           const rpb_cast_options *options, rpb_key *keys, size_t capacity)
{
    census c = {{.collider = count_if_holding},
                {keys, sizeof *keys, keys ? capacity : 0, rpb_key_precedes, 0}};
    rpb_ray here = rpb_ray_at(point, mask);
    if (!rpb_visit_start(&c.visit, world, &here, options)) return 0;
    rpb_visit_world(&c.visit);
    return rpb_shortlist_finish(&c.keys);
}

// The search for the nearest has no direction to follow, so it orders boxes by their distance.
typedef struct seeker {
    rpb_visit visit; // The end of its line's range is the distance to beat.
    rpb_dvec point;
    bool has_hit;
    rpb_hit hit;
} seeker;

// The point in one tree's space: the world's, or with a record, that mesh's.
typedef struct standpoint {
    const rpb_record *record;
    float point[4], slack[4];
    float shrink;    // No distance there is shorter in the world than this share of it,
    float across[3]; // nor any gap along one axis than this share.
} standpoint;

static void measure_piece(seeker *s, const rpb_piece *piece, bool is_inside)
{
    rpb_convex point = rpb_convex_of_point((rpb_dvec){0, 0, 0});
    rpb_pair pair = rpb_pair_of(&point, &piece->convex);
    rpb_contact contact = rpb_measure_pair(&pair, piece->front);
    float distance = is_inside ? 0 : (float)rpb_max(contact.distance, 0);
    if (!(distance <= s->visit.search.line.max)) return;

    rpb_hit hit = rpb_contact_hit(piece, &contact, s->point);
    hit.distance = distance;
    if (is_inside) {
        hit.flags = RPB_HIT_INSIDE;
        hit.position = rpb_narrow(s->point);
        hit.depth = rpb_saturate(rpb_max(-contact.distance, 0));
    }
    bool is_behind = rpb_hit_precedes(&s->hit, &hit) ||
                     (!rpb_hit_precedes(&hit, &s->hit) && s->hit.triangle < hit.triangle);
    if (s->has_hit && is_behind) return;
    s->hit = hit;
    s->has_hit = true;
    s->visit.search.line.max = distance;
}

static standpoint stand_in(const seeker *s, const rpb_record *record)
{
    rpb_f4 point = rpb_f4_load(&s->visit.search.line.origin), zero = rpb_f4_splat(0);
    rough_ray at = record ? rough_local_ray(record, point, zero) : rough_world_ray(point, zero);
    standpoint here = {.record = record, .shrink = 1, .across = {1, 1, 1}};
    rpb_f4_store(here.point, at.origin);
    rpb_f4_store(here.slack, at.slack);
    if (!record) return here;

    // Gershgorin's bound on how much the inverse can stretch, which is tight for an even scale.
    const float *m = record->inverse;
    const rpb_dmat rows = {{m[0], m[3], m[6]}, {m[1], m[4], m[7]}, {m[2], m[5], m[8]}};
    const rpb_dvec each[3] = {rows.x, rows.y, rows.z};
    double most = DBL_MIN;
    for (int k = 0; k < 3; k++) {
        rpb_dvec products = rpb_abs(rpb_apply_transposed(&rows, each[k]));
        most = rpb_max(most, products.x + products.y + products.z);
        here.across[k] = (float)rpb_min(1 / rpb_length(each[k]), FLT_MAX);
    }
    here.shrink = (float)rpb_min(1 / sqrt(most), FLT_MAX);
    return here;
}

// For each of eight boxes, a distance in the world that nothing in it is nearer than.
static void bound_distances(const standpoint *here, const float planes[3][2][RPB_NODE_WIDTH],
                            float distances[RPB_NODE_WIDTH])
{
    for (int lane = 0; lane < RPB_NODE_WIDTH; lane++) {
        double squared = 0, widest = 0;
        for (int k = 0; k < 3; k++) {
            double gap = rpb_max((double)planes[k][0][lane] - here->point[k],
                                 (double)here->point[k] - planes[k][1][lane]);
            gap = rpb_max(gap - here->slack[k], 0);
            squared += gap * gap;
            widest = rpb_max(widest, gap * here->across[k]);
        }
        double least = rpb_max(sqrt(squared) * here->shrink, widest) * (1 - RPB_BOX_PADDING);
        distances[lane] = (float)rpb_min(least, FLT_MAX);
    }
}

// Takes the nearest of `*lanes` that could still hold the answer; false if there is none.
static bool take_nearest(const seeker *s, const float distances[RPB_NODE_WIDTH], uint32_t *lanes,
                         uint32_t *lane)
{
    if (*lanes == 0) return false;
    *lane = rpb_lowest_bit(*lanes);
    for (uint32_t rest = *lanes; rest; rest &= rest - 1)
        if (distances[rpb_lowest_bit(rest)] < distances[*lane]) *lane = rpb_lowest_bit(rest);
    *lanes ^= 1u << *lane;
    return distances[*lane] <= s->visit.search.line.max;
}

static void seek_in_leaf(seeker *s, const standpoint *here, const rpb_leaf *leaf)
{
    rpb_node boxes;
    float distances[RPB_LEAF_SIZE];
    uint32_t lanes = rpb_bound_leaf(leaf, boxes.planes), lane;
    bound_distances(here, ((const rpb_node *)&boxes)->planes, distances);
    while (take_nearest(s, distances, &lanes, &lane)) {
        rpb_facet facet;
        rpb_piece piece;
        if (rpb_visit_facet(&s->visit, here->record, leaf, lane, &facet) &&
            rpb_triangle_piece(&facet, s->point, &piece))
            measure_piece(s, &piece, false);
    }
}

// It recurses no deeper than a world's tree and a mesh's are tall.
static void seek(seeker *s, const standpoint *here, rpb_ref ref)
{
    rpb_step step = rpb_ref_step(ref);
    if (step == RPB_STEP_NONE) return;
    const void *item = rpb_visit_item(&s->visit, here->record, ref);
    if (here->record && step == RPB_STEP_LEAF) {
        seek_in_leaf(s, here, item);
    } else if (step == RPB_STEP_BRANCH || step == RPB_STEP_NODE) {
        const rpb_node *node = item;
        float distances[RPB_NODE_WIDTH];
        bound_distances(here, node->planes, distances);
        uint32_t lanes = rpb_visit_lanes(&s->visit, step, node), lane;
        while (take_nearest(s, distances, &lanes, &lane))
            seek(s, here, node->children[lane]);
    } else {
        rpb_record room;
        const rpb_record *record = rpb_visit_admit(&s->visit, item, &room);
        if (!record) return;
        if (rpb_shape_step(record->shape) == RPB_STEP_MESH) {
            standpoint within = stand_in(s, record);
            seek(s, &within, record->shape->root);
        } else {
            rpb_piece piece = rpb_solid_piece(record, s->point);
            measure_piece(s, &piece, holds_point(&s->visit, record));
        }
    }
}

bool rpb_find_closest(const rpb_world *world, rpb_vec3 point, float max_distance, uint32_t mask,
                      const rpb_cast_options *options, rpb_hit *hit)
{
    seeker s = {.point = rpb_widen(point)};
    rpb_ray here = rpb_ray_at(point, mask);
    here.max_distance = max_distance;
    if (!rpb_visit_start(&s.visit, world, &here, options)) return false;
    const rpb_merged_tree *merged = rpb_merged_tree_for(&world->merge, mask);
    if (merged) {
        standpoint within = stand_in(&s, &merged->placed);
        seek(&s, &within, merged->placed.shape->root);
    }
    standpoint in_world = stand_in(&s, NULL);
    for (const rpb_ref *ref = merged ? world->roots_beside : world->entries; *ref; ref++)
        seek(&s, &in_world, *ref);
    if (s.has_hit && hit) *hit = s.hit;
    return s.has_hit;
}
