// Turns a contact into a hit.
#include "core/query/piece.h"

// What is left of a zero by rounding would show in a float as 1e-17. Passing through a larger
// number rounds it away.
static rpb_vec3 tidy(rpb_dvec v, double larger)
{
    rpb_dvec coarse = {larger, larger, larger};
    v = rpb_sub(rpb_add(v, coarse), coarse);
    return (rpb_vec3){rpb_saturate(v.x), rpb_saturate(v.y), rpb_saturate(v.z)};
}

static void find_weights(const rpb_convex *triangle, rpb_dvec point, rpb_hit *hit)
{
    const rpb_dvec *p = triangle->points;
    rpb_dvec e1 = rpb_sub(p[1], p[0]), e2 = rpb_sub(p[2], p[0]), offset = rpb_sub(point, p[0]);
    rpb_dvec normal = rpb_cross(e1, e2);
    double share = 1 / rpb_dot(normal, normal);
    double u = rpb_min(rpb_max(rpb_dot(rpb_cross(offset, e2), normal) * share, 0), 1);
    double v = rpb_min(rpb_max(rpb_dot(rpb_cross(e1, offset), normal) * share, 0), 1 - u);
    rpb_vec3 weights = tidy((rpb_dvec){u, v, 0}, 0x1p10);
    hit->u = weights.x;
    hit->v = weights.y;
}

rpb_hit rpb_contact_hit(const rpb_piece *piece, const rpb_contact *contact, rpb_dvec origin)
{
    double magnitude = rpb_largest(origin) + rpb_largest(contact->point) + piece->convex.size;
    // Sizes far beyond the promised range can overflow even doubles, and leave no normal.
    rpb_dvec normal = rpb_has_direction(contact->normal) ? contact->normal : (rpb_dvec){0, 1, 0};
    rpb_hit hit = {.id = piece->record->id,
                   .part = piece->record->part,
                   .position = tidy(rpb_add(origin, contact->point), 16 * magnitude),
                   .normal = tidy(normal, 0x1p20),
                   .triangle = piece->triangle};
    if (piece->triangle == RPB_NO_TRIANGLE) return hit;
    if (rpb_dot(normal, piece->front) < -0x1p-30) hit.flags = RPB_HIT_BACK_FACE;
    find_weights(&piece->convex, contact->point, &hit);
    return hit;
}
