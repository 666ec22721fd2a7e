// Lists the faces of triangles and boxes, and feels for those of other solids with rays.
#include "core/shape/faces.h"

static int list_faces(const rpb_convex *piece, rpb_dvec faces[RPB_MOST_FACES])
{
    faces[0] = piece->front;
    if (!piece->shape || piece->shape->kind != &rpb_box_class) return rpb_is_triangle(piece);
    rpb_dmat sides = rpb_cofactors(&piece->linear);
    faces[0] = rpb_normalize_or_zero(sides.x);
    faces[1] = rpb_normalize_or_zero(sides.y);
    faces[2] = rpb_normalize_or_zero(sides.z);
    return 3;
}

bool rpb_is_face_normal(const rpb_convex *piece, rpb_dvec normal)
{
    rpb_dvec faces[RPB_MOST_FACES];
    for (int i = list_faces(piece, faces); i-- > 0;)
        if (fabs(rpb_dot(faces[i], normal)) > 1 - 0x1p-24) return true;
    return false;
}

// The normal where a line enters a solid, or zero.
static rpb_dvec normal_along(const rpb_convex *solid, rpb_dvec through, rpb_dvec direction)
{
    rpb_dmat cofactors = rpb_cofactors(&solid->linear);
    rpb_dmat rows = rpb_inverse_rows(&cofactors, rpb_dot(solid->linear.x, cofactors.x));
    rpb_local_ray ray = {rpb_apply_transposed(&rows, rpb_sub(through, solid->position)),
                         rpb_apply_transposed(&rows, direction), 1};
    rpb_chord chord = {.enter = -INFINITY, .leave = INFINITY};
    if (!rpb_has_direction(ray.direction) ||
        !solid->shape->kind->solid.clip(solid->shape, &ray, &chord))
        return (rpb_dvec){0, 0, 0};
    rpb_dvec normal = rpb_apply(&rows, chord.enter_normal);
    return rpb_has_direction(normal) ? rpb_normalize(rpb_rescale(normal)) : (rpb_dvec){0, 0, 0};
}

// Lines along the normal, on six sides of the point, enter by the faces around it.
int rpb_faces_near(const rpb_convex *piece, const rpb_contact *contact,
                   rpb_dvec faces[RPB_MOST_FACES])
{
    static const double ring[6][2] = {{1, 0},  {-0.5, 0.866}, {-0.5, -0.866},
                                      {-1, 0}, {0.5, -0.866}, {0.5, 0.866}};
    int count = list_faces(piece, faces);
    if (count > 0 || !piece->shape || piece->shape->kind->type == RPB_SHAPE_CONVEX) return count;
    rpb_dvec normal = contact->normal;
    rpb_dvec u = rpb_scale(rpb_normalize_or_zero(rpb_cross(normal, (rpb_dvec){0.36, 0.48, 0.8})),
                           0x1p-20 * piece->size);
    rpb_dvec v = rpb_cross(normal, u);
    for (int i = 0; i < 6 && count < RPB_MOST_FACES; i++) {
        rpb_dvec through = rpb_along(rpb_along(contact->point, u, ring[i][0]), v, ring[i][1]);
        rpb_dvec face = normal_along(piece, through, rpb_scale(normal, -1));
        bool is_new = rpb_largest(face) > 0;
        for (int k = 0; k < count; k++)
            is_new &= rpb_dot(faces[k], face) < 1 - 0x1p-24;
        if (is_new) faces[count++] = face;
        if (rpb_dot(face, normal) > 1 - 0x1p-24) break;
    }
    return count;
}
