// Finds triangles by the region that they are in: a probe, or a frustum.
#include "core/base/shortlist.h"
#include "core/query/probing.h"

typedef struct lister {
    rpb_probing probing;
    rpb_shortlist keys;
} lister;

static bool list_piece(void *context, const rpb_piece *piece)
{
    lister *l = context;
    if (rpb_touches_piece(&l->probing.mover, &piece->convex))
        rpb_shortlist_offer(&l->keys,
                            &(rpb_triangle_key){piece->key.id, piece->key.part, piece->triangle});
    return true;
}

static void list_collider(rpb_visit *visit, const rpb_record *record)
{
    lister *l = (lister *)visit;
    if (!rpb_shape_is_solid(record->shape))
        rpb_find_pieces(&l->probing, (rpb_vicinity){.collider = record}, list_piece, l);
}

size_t rpb_overlap_triangles(const rpb_world *world, const rpb_probe *probe, uint32_t mask,
                             const rpb_cast_options *options, rpb_triangle_key *keys,
                             size_t capacity)
{
    lister l;
    rpb_ray here;
    if (!rpb_probing_at(&l.probing, world, probe, mask, options, &here)) return 0;
    l.keys = (rpb_shortlist){keys, sizeof *keys, keys ? capacity : 0, rpb_triangle_precedes, 0};
    l.probing.visit.collider = list_collider;
    rpb_visit_world(&l.probing.visit);
    return rpb_shortlist_finish(&l.keys);
}

// A frustum in the space that is searched. Its offsets take in the rounding of the way there.
typedef struct local_frustum {
    rpb_dvec normals[RPB_FRUSTUM_PLANES];
    double offsets[RPB_FRUSTUM_PLANES];
} local_frustum;

typedef struct gatherer {
    rpb_visit visit;
    const rpb_frustum *frustum;
    rpb_triangle_taker *take;
    void *context;
} gatherer;

typedef struct surface_gatherer {
    rpb_surface_query query;
    const gatherer *whole;
    const rpb_record *record;
} surface_gatherer;

static rpb_dvec normal_of(const double plane[4])
{
    return (rpb_dvec){plane[0], plane[1], plane[2]};
}

// Drops each box whose farthest corner along a plane's normal is still behind it.
static uint32_t cull_boxes(const void *context, const void *planes, uint32_t lanes)
{
    const local_frustum *local = context;
    const float(*sides)[2][RPB_NODE_WIDTH] = (const float(*)[2][RPB_NODE_WIDTH])planes;
    for (int i = 0; i < RPB_FRUSTUM_PLANES; i++) {
        rpb_dvec n = local->normals[i];
        for (uint32_t left = lanes; left; left &= left - 1) {
            uint32_t lane = rpb_lowest_bit(left);
            rpb_dvec corner = {sides[0][n.x > 0][lane], sides[1][n.y > 0][lane],
                               sides[2][n.z > 0][lane]};
            if (rpb_dot(n, corner) + local->offsets[i] < 0) lanes ^= 1u << lane;
        }
    }
    return lanes;
}

// For a space that `transform` places, in which no coordinate is beyond `extent`.
static void aim(const gatherer *g, const rpb_transform *transform, rpb_dvec extent,
                local_frustum *local, rpb_reach *reach)
{
    rpb_dmat linear = rpb_linear_part(transform), sizes = rpb_abs_matrix(&linear);
    rpb_dvec position = rpb_widen(transform->position);
    double size = rpb_largest(rpb_apply(&sizes, extent)) + rpb_largest(position);
    for (int i = 0; i < RPB_FRUSTUM_PLANES; i++) {
        const double *plane = g->frustum->planes[i];
        rpb_dvec normal = normal_of(plane);
        double rounding = 0x1p-44 * (rpb_largest(normal) * size + fabs(plane[3]));
        local->normals[i] = rpb_apply_transposed(&linear, normal);
        local->offsets[i] = rpb_dot(normal, position) + plane[3] + rounding;
    }
    *reach = (rpb_reach){
        .line = &g->visit.search.line, .kind = RPB_REACH_TEST, .test = {cull_boxes, local}};
}

static bool is_culled(const rpb_frustum *frustum, const rpb_dvec corners[3])
{
    for (int i = 0; i < RPB_FRUSTUM_PLANES; i++) {
        const double *plane = frustum->planes[i];
        int k = 0;
        while (k < 3 && rpb_dot(normal_of(plane), corners[k]) + plane[3] < 0)
            k++;
        if (k == 3) return true;
    }
    return false;
}

static void gather_leaf(rpb_surface_query *query, const rpb_leaf *leaf, uint32_t number)
{
    (void)number;
    const surface_gatherer *s = (const surface_gatherer *)query;
    const rpb_record *record = s->record;
    for (uint32_t lane = 0; lane < RPB_LEAF_SIZE; lane++) {
        if (leaf->triangles[lane] & RPB_LANE_IDLE) continue;
        rpb_convex placed;
        rpb_convex_place_triangle(&placed, leaf, lane, &record->transform, &(rpb_dvec){0, 0, 0});
        if (rpb_largest(placed.front) == 0 || is_culled(s->whole->frustum, placed.points)) continue;
        if (record->placement == RPB_PLACED_MIRRORED) placed.front = rpb_scale(placed.front, -1);
        rpb_world_triangle triangle = {.key = {record->id, record->part, leaf->triangles[lane]}};
        memcpy(triangle.corners, placed.points, sizeof triangle.corners);
        memcpy(triangle.front, &placed.front, sizeof triangle.front);
        s->whole->take(s->whole->context, &triangle);
    }
}

static void gather_collider(rpb_visit *visit, const rpb_record *record)
{
    const rpb_shape *shape = record->shape;
    if (rpb_shape_is_solid(shape)) return;
    surface_gatherer s = {{.share = record->share, .take = gather_leaf}, (gatherer *)visit, record};
    local_frustum local;
    aim(s.whole, &record->transform, rpb_bounds_extent(&shape->bounds), &local, &s.query.reach);
    shape->kind->surface.find_near(shape, &s.query);
}

rpb_status rpb_gather_triangles(const rpb_world *world, const rpb_frustum *frustum, uint32_t mask,
                                const rpb_cast_options *options, rpb_triangle_taker *take,
                                void *context)
{
    if (!world || !frustum || !take) return RPB_ERROR_NULL;
    for (int i = 0; i < 4 * RPB_FRUSTUM_PLANES; i++)
        if (!isfinite(frustum->planes[i / 4][i % 4])) return RPB_ERROR_NOT_FINITE;
    gatherer g = {{.collider = gather_collider}, frustum, take, context};
    rpb_ray nowhere = rpb_ray_at((rpb_vec3){0, 0, 0}, mask);
    if (!rpb_visit_start(&g.visit, world, &nowhere, options)) return RPB_ERROR_ARGUMENT;

    // The padding of the world's boxes covers the rounding of their own coordinates.
    rpb_transform identity = rpb_identity();
    local_frustum local;
    rpb_reach reach;
    aim(&g, &identity, (rpb_dvec){0, 0, 0}, &local, &reach);
    rpb_visit_within(&g.visit, &reach);
    return RPB_OK;
}
