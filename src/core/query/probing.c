// Checks a probe, puts it at the start of its query, and finds the pieces around it.
#include "core/query/probing.h"

rpb_probe rpb_probe_from(const rpb_shape *shape)
{
    return (rpb_probe){.shape = shape, .transform = {.x.x = 1, .y.y = 1, .z.z = 1}};
}

rpb_status rpb_probe_check(const rpb_probe *probe)
{
    if (!probe || !probe->shape) return RPB_ERROR_NULL;
    if (!rpb_shape_is_solid(probe->shape) || probe->shape->is_empty) return RPB_ERROR_ARGUMENT;
    if (!isfinite(probe->gap)) return RPB_ERROR_NOT_FINITE;
    if (probe->gap < 0) return RPB_ERROR_NEGATIVE_SIZE;
    return rpb_transform_check(&probe->transform);
}

// `anchor` is the point of the probe's space that the ray carries.
RPB_INLINE void put_at_start(rpb_probing *p, const rpb_probe *probe, rpb_dvec anchor,
                             rpb_dvec direction)
{
    const rpb_line *line = &p->visit.search.line;
    p->start = rpb_along(rpb_widen(line->origin), direction, line->min);
    p->mover.direction = direction;
    rpb_convex_set_solid(&p->mover.convex, probe->shape, &probe->transform, &anchor);
    p->mover.convex.radius += probe->gap;
    p->mover.convex.size += 2.0 * probe->gap;
    rpb_mover_complete(&p->mover, &p->start);
    rpb_volume_around(&p->mover, &p->volume);
    p->visit.volume = &p->volume;
}

bool rpb_probing_along(rpb_probing *probing, const rpb_world *world, const rpb_probe *probe,
                       const rpb_ray *ray, const rpb_cast_options *options)
{
    if (rpb_probe_check(probe) != RPB_OK || !rpb_visit_start(&probing->visit, world, ray, options))
        return false;
    const rpb_line *line = &probing->visit.search.line;
    put_at_start(probing, probe, (rpb_dvec){0, 0, 0},
                 rpb_divide(rpb_widen(line->direction), line->length));
    return true;
}

bool rpb_probing_at(rpb_probing *probing, const rpb_world *world, const rpb_probe *probe,
                    uint32_t mask, const rpb_cast_options *options, rpb_ray *here)
{
    if (rpb_probe_check(probe) != RPB_OK) return false;
    *here = rpb_ray_at(probe->transform.position, mask);
    if (!rpb_visit_start(&probing->visit, world, here, options)) return false;
    put_at_start(probing, probe, rpb_widen(here->origin), (rpb_dvec){0, 0, 0});
    return true;
}

typedef struct finder {
    rpb_visit visit;
    const rpb_probing *probing;
    rpb_piece_taker *take;
    void *context;
} finder;

static void find_triangle(rpb_visit *visit, const rpb_facet *facet)
{
    const finder *f = (const finder *)visit;
    rpb_piece piece;
    if (rpb_probing_piece(f->probing, facet, &piece) &&
        rpb_convex_complete_triangle(&piece.convex) && !f->take(f->context, &piece))
        rpb_visit_stop(visit);
}

static void find_collider(rpb_visit *visit, const rpb_record *record)
{
    const finder *f = (const finder *)visit;
    if (!rpb_shape_is_solid(record->shape)) {
        rpb_visit_triangles(visit, record);
        return;
    }
    rpb_piece piece;
    rpb_solid_piece(record, &f->probing->start, &piece);
    if (!f->take(f->context, &piece)) rpb_visit_stop(visit);
}

void rpb_find_pieces(const rpb_probing *probing, rpb_vicinity vicinity, rpb_piece_taker *take,
                     void *context)
{
    finder f = {probing->visit, probing, take, context};
    rpb_volume volume = probing->volume;
    volume.centre = rpb_add(volume.centre, vicinity.shift);
    volume.radius += vicinity.margin;
    f.visit.volume = &volume;
    f.visit.search.line.max = f.visit.search.line.min;
    f.visit.collider = find_collider;
    f.visit.triangle = find_triangle;
    if (vicinity.collider) {
        find_collider(&f.visit, vicinity.collider);
    } else {
        rpb_visit_merged_world(&f.visit);
    }
}
