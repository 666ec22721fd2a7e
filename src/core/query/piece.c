// Ranks meetings, and turns a contact into a hit.
#include "core/query/piece.h"

bool rpb_is_deeper(const rpb_meeting *a, const rpb_meeting *b)
{
    // Within a float's rounding, and a touch's, two are as deep.
    const rpb_contact *own = &a->impact.contact, *other = &b->impact.contact;
    float own_gap = a->impact.depth > 0 || own->distance > 0 ? (float)own->distance : 0;
    float other_gap = b->impact.depth > 0 || other->distance > 0 ? (float)other->distance : 0;
    if (own_gap != other_gap) return own_gap < other_gap;
    bool is_face = rpb_is_face_normal(&a->piece.convex, own->normal);
    if (is_face != rpb_is_face_normal(&b->piece.convex, other->normal)) return is_face;
    return rpb_piece_precedes(&a->piece, &b->piece);
}

// What is left of a zero by rounding would show in a float as 1e-17. Passing through a larger
// number rounds it away.
RPB_INLINE float tidy(double value, double larger)
{
    return rpb_saturate((value + larger) - larger);
}

RPB_INLINE rpb_vec3 tidy_vector(rpb_dvec v, double larger)
{
    return (rpb_vec3){tidy(v.x, larger), tidy(v.y, larger), tidy(v.z, larger)};
}

RPB_INLINE void find_weights(const rpb_convex *triangle, rpb_dvec point, rpb_hit *hit)
{
    const rpb_dvec *p = triangle->points;
    rpb_dvec e1 = rpb_sub(p[1], p[0]), e2 = rpb_sub(p[2], p[0]), offset = rpb_sub(point, p[0]);
    rpb_dvec normal = rpb_cross(e1, e2);
    double share = 1 / rpb_dot(normal, normal);
    double u = rpb_min(rpb_max(rpb_dot(rpb_cross(offset, e2), normal) * share, 0), 1);
    double v = rpb_min(rpb_max(rpb_dot(rpb_cross(e1, offset), normal) * share, 0), 1 - u);
    hit->u = tidy(u, 0x1p10);
    hit->v = tidy(v, 0x1p10);
}

void rpb_write_hit(const rpb_piece *piece, const rpb_contact *contact, const rpb_dvec *origin,
                   rpb_hit *hit)
{
    double magnitude = rpb_largest(*origin) + rpb_largest(contact->point) + piece->convex.size;
    // Sizes far beyond the promised range can overflow even doubles, and leave no normal.
    rpb_dvec normal = rpb_has_direction(contact->normal) ? contact->normal : (rpb_dvec){0, 1, 0};
    *hit = (rpb_hit){.id = piece->key.id,
                     .part = piece->key.part,
                     .triangle = piece->triangle,
                     .joint = RPB_NO_JOINT};
    hit->position = tidy_vector(rpb_add(*origin, contact->point), 16 * magnitude);
    hit->normal = tidy_vector(normal, 0x1p20);
    if (piece->triangle != RPB_NO_TRIANGLE) {
        if (rpb_dot(normal, piece->convex.front) < -0x1p-30) hit->flags = RPB_HIT_BACK_FACE;
        find_weights(&piece->convex, contact->point, hit);
    }
    rpb_name_joint(piece->shape, hit);
}
