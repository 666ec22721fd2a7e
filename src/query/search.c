// Keeps the best hit of a search, and turns it into what the caller sees.
#include "query/search.h"

// The crossing is within the line's range, so it is no farther than the best.
static bool beats_best(const rpb_search *search, const rpb_record *record, uint32_t triangle,
                       float distance)
{
    const rpb_record *best = search->best;
    if (distance < search->line.max || !best) return true;
    if (record->id != best->id) return record->id < best->id;
    if (record->part != best->part) return record->part < best->part;
    return triangle < search->triangle;
}

static void consider(rpb_search *search, const rpb_record *record, uint32_t triangle,
                     const rpb_crossing *crossing)
{
    if (!beats_best(search, record, triangle, crossing->distance)) return;
    search->best = record;
    search->triangle = triangle;
    search->crossing = *crossing;
    search->line.max = crossing->distance;
}

void rpb_search_solid(rpb_search *search, const rpb_cast_options *options, const rpb_record *record)
{
    rpb_crossing crossing;
    if (rpb_search_admits(search, options, record) &&
        rpb_cross_solid(record->shape, &record->transform, &search->line, options->inside,
                        &crossing))
        consider(search, record, RPB_NO_TRIANGLE, &crossing);
}

void rpb_search_triangle(rpb_search *search, const rpb_cast_options *options,
                         const rpb_record *record, const rpb_leaf *leaf, uint32_t lane)
{
    rpb_crossing crossing;
    const rpb_transform *transform =
        record->placement == RPB_PLACED_AS_IS ? NULL : &record->transform;
    if (!rpb_cross_triangle(leaf, lane, transform, &search->line, &crossing)) return;
    if (record->placement == RPB_PLACED_MIRRORED) crossing.flags ^= RPB_HIT_BACK_FACE;
    if (options->cull_back_faces && (crossing.flags & RPB_HIT_BACK_FACE)) return;
    consider(search, record, leaf->triangles[lane], &crossing);
}

// Where origin + t * direction cancels to zero it leaves rounding noise, which a float would show
// as 1e-17. Passing through a number 256 times the origin rounds that away.
static rpb_dvec point_on(const rpb_line *line, double t)
{
    rpb_dvec coarse = rpb_scale(line->origin, 256);
    return rpb_sub(rpb_add(rpb_along(line->origin, line->direction, t), coarse), coarse);
}

void rpb_search_report(const rpb_search *search, rpb_hit *hit)
{
    if (!search->best) {
        *hit = (rpb_hit){.flags = RPB_HIT_MISS, .distance = INFINITY, .triangle = RPB_NO_TRIANGLE};
        return;
    }
    const rpb_crossing *crossing = &search->crossing;
    *hit = (rpb_hit){.id = search->best->id,
                     .part = search->best->part,
                     .flags = crossing->flags,
                     .position = rpb_narrow(point_on(&search->line, crossing->t)),
                     .distance = crossing->distance,
                     .normal = rpb_narrow(rpb_normalize(crossing->normal)),
                     .triangle = search->triangle,
                     .u = crossing->u,
                     .v = crossing->v};
}
