// The nearest hits of a packet's rays, found side by side. Rays from one origin share most of the
// test against a triangle, and the rest is done for several at once: by the operations of
// shape/triangle.h, in their order, and so with the same bits. A ray whose result is within the
// error bound, or is a tie, goes through search.h alone.
#pragma once

#include "core/query/beam.h"
#include "core/query/search_solid.h"

// What some rays have hit, and what their hits have in common.
typedef struct face {
    rpb_f4 normal;
    const rpb_record *record;
    uint32_t triangle, flags;
} face;

// A face for a miss, then one for each ray alone, then those that rays share.
enum { NO_FACE, OWN_FACES, SHARED_FACES = OWN_FACES + BEAM_RAYS, FACE_COUNT = 4 * BEAM_RAYS };

enum { DN_BITS = (1 << RPB_DN_LANES) - 1 };

typedef struct packet_search {
    _Alignas(64) float mins[BEAM_RAYS], maxes[BEAM_RAYS]; // A max falls to the best hit's distance.
    double directions[3][BEAM_RAYS], lengths[BEAM_RAYS];
    double t[BEAM_RAYS], u[BEAM_RAYS], v[BEAM_RAYS], weights[BEAM_RAYS]; // As a crossing's.
    double chosen[BEAM_RAYS]; // The index of each ray's face.
    const rpb_ray *rays;
    size_t first; // The index of the first ray in its batch.
    const rpb_cast_options *options;
    uint32_t layers; // That any of the rays sees.
    bool are_alike;  // If so, a collider is there for every ray or for none.
    size_t face_count;
    face faces[FACE_COUNT];
} packet_search;

// A vector for each of several rays.
typedef struct dvectors {
    rpb_dn x, y, z;
} dvectors;

RPB_INLINE dvectors dvectors_splat(rpb_d3 v)
{
    double each[4];
    rpb_d3_store(each, v);
    return (dvectors){rpb_dn_splat(each[0]), rpb_dn_splat(each[1]), rpb_dn_splat(each[2])};
}

RPB_INLINE rpb_dn dvectors_dot(dvectors a, dvectors b)
{
    return rpb_dn_add(rpb_dn_add(rpb_dn_mul(a.x, b.x), rpb_dn_mul(a.y, b.y)), rpb_dn_mul(a.z, b.z));
}

RPB_INLINE dvectors dvectors_cross(dvectors a, dvectors b)
{
    return (dvectors){rpb_dn_sub(rpb_dn_mul(a.y, b.z), rpb_dn_mul(a.z, b.y)),
                      rpb_dn_sub(rpb_dn_mul(a.z, b.x), rpb_dn_mul(a.x, b.z)),
                      rpb_dn_sub(rpb_dn_mul(a.x, b.y), rpb_dn_mul(a.y, b.x))};
}

RPB_INLINE dvectors directions_from(const packet_search *s, size_t i)
{
    return (dvectors){rpb_dn_load(s->directions[0] + i), rpb_dn_load(s->directions[1] + i),
                      rpb_dn_load(s->directions[2] + i)};
}

// False also if the origin is not finite.
RPB_INLINE bool share_origin(const rpb_ray *a, const rpb_ray *b)
{
    rpb_f4 gap = rpb_f4_abs(rpb_f4_sub(rpb_f4_load(&a->origin), rpb_f4_load(&b->origin)));
    return (rpb_f4_at_most(gap, rpb_f4_splat(0)) & 7) == 7;
}

// Lays the rays side by side. Returns false unless they share an origin, and their flags are valid.
RPB_INLINE bool gather_rays(packet_search *s, float directions[3][BEAM_RAYS])
{
    const rpb_ray *rays = s->rays;
    uint32_t flags = 0, other_layers = 0;
    for (size_t i = 0; i < BEAM_RAYS; i++) {
        if (RPB_RARELY(!share_origin(rays, &rays[i]))) return false;
        directions[0][i] = rays[i].direction.x;
        directions[1][i] = rays[i].direction.y;
        directions[2][i] = rays[i].direction.z;
        s->mins[i] = rays[i].min_distance;
        s->maxes[i] = rays[i].max_distance;
        flags |= rays[i].flags;
        other_layers |= rays[i].mask ^ rays->mask;
    }
    s->layers = rays->mask | other_layers;
    s->are_alike = !flags && !other_layers && !s->options->predicate;
    return (flags & ~(uint32_t)RPB_RAY_IGNORE_ID) == 0;
}

// Starts a search for each ray from `first` on, and gives their unit directions. Returns false
// unless they are all valid, and share an origin.
RPB_INLINE bool start_packet_search(packet_search *s, const rpb_ray *rays, size_t first,
                                    float units[3][BEAM_RAYS])
{
    s->rays = rays + first;
    s->first = first;
    s->faces[NO_FACE] = (face){.record = NULL};
    s->face_count = SHARED_FACES;
    if (!gather_rays(s, units)) return false;

    uint32_t valid = DN_BITS;
    for (size_t i = 0; i < BEAM_RAYS; i += RPB_DN_LANES) {
        dvectors d = {rpb_dn_widen(units[0] + i), rpb_dn_widen(units[1] + i),
                      rpb_dn_widen(units[2] + i)};
        rpb_dn length = rpb_dn_sqrt(dvectors_dot(d, d)), zero = rpb_dn_splat(0);
        rpb_dn shrink = rpb_dn_div(rpb_dn_splat(1), length);
        const rpb_dn axes[3] = {d.x, d.y, d.z};
        RPB_UNROLL
        for (size_t axis = 0; axis < 3; axis++) {
            rpb_dn_store(s->directions[axis] + i, axes[axis]);
            rpb_dn_narrow(units[axis] + i, rpb_dn_mul(axes[axis], shrink));
        }
        rpb_dn min = rpb_dn_widen(s->mins + i), max = rpb_dn_widen(s->maxes + i);
        valid &= rpb_dn_less(zero, length) & rpb_dn_less(zero, shrink) & rpb_dn_at_most(zero, min) &
                 rpb_dn_at_most(min, max) & rpb_dn_at_most(min, rpb_dn_splat(FLT_MAX));
        rpb_dn_narrow(s->maxes + i, rpb_dn_min(rpb_dn_splat(FLT_MAX), max));
        rpb_dn_store(s->lengths + i, length);
        rpb_dn_store(s->chosen + i, rpb_dn_splat(NO_FACE));
    }
    return valid == DN_BITS;
}

// A bit for each ray that a collider is there for.
RPB_INLINE uint32_t rays_admitting(const packet_search *s, const rpb_record *record)
{
    uint32_t admitted = 0;
    for (size_t i = 0; i < (s->are_alike ? 1 : BEAM_RAYS); i++) {
        const rpb_ray *ray = &s->rays[i];
        if ((record->layers & ray->mask) && rpb_ray_admits(ray, s->first + i, s->options, record))
            admitted |= 1u << i;
    }
    return s->are_alike ? 0 - admitted : admitted;
}

// Takes each of some rays through search.h, at a triangle; or at a solid, if the facet has no leaf.
RPB_NOINLINE void search_apart(packet_search *s, uint32_t rays, const rpb_facet *facet)
{
    const rpb_record *record = facet->record;
    for (; rays; rays &= rays - 1) {
        size_t i = rpb_lowest_bit(rays);
        const rpb_ray *ray = &s->rays[i];
        const face *best = &s->faces[(int)s->chosen[i]];
        rpb_search search;
        search.line =
            (rpb_line){ray->origin, s->mins[i], ray->direction, s->maxes[i], s->lengths[i]};
        search.ray = ray;
        search.index = s->first + i;
        search.moment = RPB_PRESENT;
        search.best = best->record;
        search.triangle = best->triangle;
        if (facet->leaf) rpb_search_triangle(&search, s->options, *facet);
        if (!facet->leaf) search_solid(&search, s->options, record);
        if (search.best == best->record && search.triangle == best->triangle) continue;

        const rpb_crossing *found = &search.crossing;
        s->faces[OWN_FACES + i] = (face){rpb_unit_normal(rpb_d3_load(found->normal)), record,
                                         search.triangle, found->flags};
        s->chosen[i] = (double)(OWN_FACES + i);
        s->maxes[i] = search.line.max;
        s->t[i] = found->t;
        s->u[i] = found->u;
        s->v[i] = found->v;
        s->weights[i] = found->weight;
    }
}

// A triangle, signed so that a ray which hits it has volumes above zero.
typedef struct shared_triangle {
    dvectors a, normal, to_u, to_v;
    rpb_dn t;
    rpb_dn error_bound, least_slope; // For a unit direction, and twice what triangle.h asks.
    rpb_dn face;
} shared_triangle;

// Bits for rays.
typedef struct outcome {
    uint32_t hit, unsure;
} outcome;

RPB_INLINE void update_lanes(double *values, uint32_t lanes, rpb_dn value)
{
    rpb_dn_store(values, rpb_dn_choose(lanes, value, rpb_dn_load(values)));
}

// Crosses a triangle with some of the rays from `i` on.
RPB_INLINE outcome cross_together(packet_search *s, size_t i, uint32_t lanes,
                                  const shared_triangle *p)
{
    dvectors direction = directions_from(s, i), moment = dvectors_cross(p->a, direction);
    rpb_dn slope = dvectors_dot(p->normal, direction), length = rpb_dn_load(s->lengths + i);
    rpb_dn u = dvectors_dot(moment, p->to_u), v = dvectors_dot(moment, p->to_v);
    rpb_dn least = rpb_dn_min(rpb_dn_min(u, v), rpb_dn_sub(rpb_dn_sub(slope, u), v));
    rpb_dn error_bound = rpb_dn_mul(p->error_bound, length), t = rpb_dn_div(p->t, slope);
    rpb_dn distance = rpb_dn_round(rpb_dn_mul(t, length)), max = rpb_dn_widen(s->maxes + i);

    uint32_t inside =
        rpb_dn_less(error_bound, least) & rpb_dn_less(rpb_dn_mul(p->least_slope, length), slope);
    uint32_t outside = rpb_dn_less(rpb_dn_add(least, error_bound), rpb_dn_splat(0));
    uint32_t nearer = rpb_dn_less(distance, max), farther = rpb_dn_less(max, distance);
    uint32_t hit = lanes & inside & nearer & rpb_dn_at_most(rpb_dn_widen(s->mins + i), distance);
    rpb_dn_narrow(s->maxes + i, rpb_dn_choose(hit, distance, max));
    update_lanes(s->t + i, hit, t);
    update_lanes(s->u + i, hit, u);
    update_lanes(s->v + i, hit, v);
    update_lanes(s->weights + i, hit, slope);
    update_lanes(s->chosen + i, hit, p->face);
    return (outcome){hit, lanes & ~outside & ~(inside & (nearer | farther))};
}

// Does what rpb_search_triangle does, for each of some rays.
RPB_INLINE void search_together(packet_search *s, uint32_t rays, const rpb_facet *facet)
{
    const rpb_record *record = facet->record;
    rpb_placed_triangle p = rpb_place_triangle(
        facet->leaf, facet->lane, rpb_record_transform(record), rpb_d3_read(&s->rays->origin));
    rpb_d3 normal = rpb_d3_cross(p.e1, p.e2);
    double t = rpb_d3_dot(normal, p.a), side = copysign(1, t),
           area_size = p.edge_size * p.edge_size;
    if (RPB_RARELY(fabs(t) <= 2 * RPB_VOLUME_ACCURATE * area_size * p.a_size ||
                   s->face_count == FACE_COUNT)) {
        search_apart(s, rays, facet);
        return;
    }
    bool is_back = (t > 0) != (record->placement == RPB_PLACED_MIRRORED);
    if (s->options->cull_back_faces && is_back) return;

    const shared_triangle shared = {
        .a = dvectors_splat(p.a),
        .normal = dvectors_splat(rpb_d3_scale(normal, side)),
        .to_u = dvectors_splat(rpb_d3_scale(p.e2, side)),
        .to_v = dvectors_splat(rpb_d3_scale(p.e1, -side)),
        .t = rpb_dn_splat(fabs(t)),
        .error_bound = rpb_dn_splat(2 * RPB_VOLUME_SURE * p.edge_size * (p.a_size + p.edge_size)),
        .least_slope = rpb_dn_splat(2 * RPB_VOLUME_ACCURATE * area_size),
        .face = rpb_dn_splat((double)s->face_count)};
    s->faces[s->face_count] = (face){rpb_unit_normal(rpb_d3_scale(normal, -side)), record,
                                     facet->triangle, is_back ? RPB_HIT_BACK_FACE : 0};
    outcome all = {0, 0};
    while (rays) {
        uint32_t i = rpb_lowest_bit(rays) / RPB_DN_LANES * RPB_DN_LANES;
        outcome some = cross_together(s, i, rays >> i & DN_BITS, &shared);
        all = (outcome){all.hit | some.hit << i, all.unsure | some.unsure << i};
        rays &= ~((uint32_t)DN_BITS << i);
    }
    s->face_count += all.hit != 0;
    if (RPB_RARELY(all.unsure)) search_apart(s, all.unsure, facet);
}

// Writes each ray's best hit, or a miss, and returns how many hit.
RPB_INLINE size_t report_packet_search(const packet_search *s, rpb_hit *restrict hits)
{
    rpb_d3 origin = rpb_d3_read(&s->rays->origin);
    size_t hit_count = BEAM_RAYS;
    for (size_t i = 0; i < BEAM_RAYS; i++) {
        const face *best = &s->faces[(int)s->chosen[i]];
        if (!best->record) {
            rpb_write_miss(&hits[i]);
            hit_count--;
            continue;
        }
        rpb_crossing crossing = {.t = s->t[i], .u = s->u[i], .v = s->v[i], .weight = s->weights[i]};
        rpb_report_point(origin, rpb_d3_read(&s->rays[i].direction), &crossing, s->maxes[i],
                         &hits[i]);
        rpb_report_face((rpb_key){best->record->id, best->record->part}, best->triangle,
                        best->flags, best->normal, &hits[i]);
        rpb_name_joint(best->record->shape, &hits[i]);
    }
    return hit_count;
}
