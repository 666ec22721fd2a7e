// The ray-triangle test in exact arithmetic, for rays through an edge or along a plane.
#include "shape/triangle.h"

#include "base/exact.h"

static void place_exactly(rpb_exact_vec *result, rpb_vec3 corner, const rpb_transform *transform)
{
    if (!transform) {
        rpb_exact_vec_set(result, corner);
        return;
    }
    const rpb_vec3 x = transform->x, y = transform->y, z = transform->z;
    const rpb_vec3 rows[3] = {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
    rpb_exact_vec local, position, row;
    rpb_exact_vec_set(&local, corner);
    rpb_exact_vec_set(&position, transform->position);
    for (int k = 0; k < 3; k++) {
        rpb_exact turned;
        rpb_exact_vec_set(&row, rows[k]);
        rpb_exact_dot(&turned, &row, &local);
        rpb_exact_add(&result->axis[k], &turned, &position.axis[k]);
    }
}

bool rpb_measure_triangle_exactly(const rpb_leaf *leaf, size_t lane, const rpb_transform *transform,
                                  const rpb_line *line, rpb_crossing *volumes)
{
    rpb_exact_vec corners[3], origin, direction, a, e1, e2, normal, moment;
    rpb_exact slope, t, u, minus_v, rest, w;
    for (int i = 0; i < 3; i++)
        place_exactly(&corners[i], rpb_leaf_corner(leaf, lane, i), transform);
    rpb_exact_vec_set(&direction, line->direction);
    rpb_exact_vec_sub(&e1, &corners[1], &corners[0]);
    rpb_exact_vec_sub(&e2, &corners[2], &corners[0]);
    rpb_exact_cross(&normal, &e1, &e2);
    rpb_exact_dot(&slope, &normal, &direction);
    if (slope.sign == 0) return false;

    rpb_exact_vec_set(&origin, line->origin);
    rpb_exact_vec_sub(&a, &corners[0], &origin);
    rpb_exact_cross(&moment, &a, &direction);
    rpb_exact_dot(&u, &moment, &e2);
    rpb_exact_dot(&minus_v, &moment, &e1);
    rpb_exact_sub(&rest, &slope, &u);
    rpb_exact_add(&w, &rest, &minus_v);
    if (u.sign == -slope.sign || minus_v.sign == slope.sign || w.sign == -slope.sign) return false;

    // Scaled by a power of two, so that the normal can be squared whatever its size.
    rpb_exact_dot(&t, &normal, &a);
    rpb_dvec rounded = rpb_rescale(rpb_exact_vec_round(&normal));
    *volumes = (rpb_crossing){.normal = {rounded.x, rounded.y, rounded.z},
                              .t = rpb_exact_round(&t),
                              .u = rpb_exact_round(&u),
                              .v = -rpb_exact_round(&minus_v),
                              .weight = rpb_exact_round(&slope)};
    return true;
}
