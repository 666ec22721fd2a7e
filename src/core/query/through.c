// Both ends of a ray's way through things: every crossing in a world, or one box alone.
#include "core/base/exact.h"
#include "core/query/pierce.h"

typedef struct piercer {
    rpb_visit visit;
    rpb_shortlist hits;
} piercer;

// On one collider at one distance, going in comes before coming out.
static bool crossing_precedes(const void *first, const void *second)
{
    const rpb_hit *a = first, *b = second;
    if (rpb_hit_precedes(a, b) || rpb_hit_precedes(b, a)) return rpb_hit_precedes(a, b);
    const uint32_t leaving = RPB_HIT_EXIT | RPB_HIT_BACK_FACE;
    return (a->flags & leaving) < (b->flags & leaving);
}

static void pierce_solid(piercer *p, const rpb_record *record)
{
    const rpb_line *line = &p->visit.search.line;
    rpb_inside_rule rule = p->visit.options->inside;
    rpb_crossing ends[2];
    if (!rpb_clip_to_solid(record->shape, &record->transform, line, ends)) return;
    uint32_t inside = ends[0].flags & RPB_HIT_INSIDE;
    if (inside && rule == RPB_INSIDE_SKIP) return;

    const bool wanted[2] = {!inside || rule == RPB_INSIDE_START, ends[1].flags & RPB_HIT_EXIT};
    for (int i = 0; i < 2; i++) {
        if (!wanted[i]) continue;
        rpb_hit hit;
        rpb_report_crossing(line, &ends[i], ends[i].distance, (rpb_key){record->id, record->part},
                            RPB_NO_TRIANGLE, &hit);
        hit.flags |= inside;
        rpb_name_joint(record->shape, &hit);
        rpb_shortlist_offer(&p->hits, &hit);
    }
}

static void pierce_collider(rpb_visit *visit, const rpb_record *record)
{
    if (rpb_shape_is_solid(record->shape)) {
        pierce_solid((piercer *)visit, record);
    } else {
        rpb_pierce_surface(visit, record, &((piercer *)visit)->hits);
    }
}

size_t rpb_cast_through(const rpb_world *world, const rpb_ray *ray, const rpb_cast_options *options,
                        rpb_hit *hits, size_t capacity)
{
    piercer p = {.visit = {.collider = pierce_collider},
                 .hits = {hits, sizeof *hits, hits ? capacity : 0, crossing_precedes, 0}};
    if (!rpb_visit_start(&p.visit, world, ray, options)) return 0;
    rpb_visit_world(&p.visit);
    return rpb_shortlist_finish(&p.hits);
}

static bool clip_to(const rpb_ray *ray, rpb_bounds bounds, const rpb_transform *transform,
                    rpb_hit *enter, rpb_hit *leave)
{
    rpb_search search;
    rpb_vec3 min = bounds.min, max = bounds.max;
    if (!ray || !rpb_search_start(&search, ray, 0) || !rpb_vec3_is_finite(min) ||
        !rpb_vec3_is_finite(max) || min.x > max.x || min.y > max.y || min.z > max.z)
        return false;

    const rpb_shape box = {
        .kind = &rpb_box_class,
        .bounds = bounds,
        .reach = (float)rpb_length(rpb_sub(rpb_widen(max), rpb_bounds_centre(&bounds)))};
    rpb_crossing ends[2];
    if (!rpb_clip_to_solid(&box, transform, &search.line, ends)) return false;
    if (enter)
        rpb_report_crossing(&search.line, &ends[0], ends[0].distance, (rpb_key){0}, RPB_NO_TRIANGLE,
                            enter);
    if (leave)
        rpb_report_crossing(&search.line, &ends[1], ends[1].distance, (rpb_key){0}, RPB_NO_TRIANGLE,
                            leave);
    return true;
}

bool rpb_clip_to_bounds(const rpb_ray *ray, const rpb_bounds *bounds, rpb_hit *enter,
                        rpb_hit *leave)
{
    const rpb_transform identity = rpb_identity();
    return bounds && clip_to(ray, *bounds, &identity, enter, leave);
}

bool rpb_clip_to_box(const rpb_ray *ray, rpb_vec3 size, const rpb_transform *transform,
                     rpb_hit *enter, rpb_hit *leave)
{
    if (!transform || !rpb_transform_is_finite(transform) ||
        rpb_orientation((rpb_vec3){0, 0, 0}, transform->x, transform->y, transform->z) == 0)
        return false;
    rpb_dvec half = rpb_scale(rpb_widen(size), 0.5);
    return clip_to(ray, (rpb_bounds){rpb_narrow(rpb_scale(half, -1)), rpb_narrow(half)}, transform,
                   enter, leave);
}
