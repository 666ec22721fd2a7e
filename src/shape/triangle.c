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

typedef struct exact_triangle {
    rpb_exact_vec corners[3], direction, a, normal;
    rpb_exact slope, weights[3]; // Of the corners, each times the slope.
} exact_triangle;

// False if the ray's line does not touch the triangle.
static bool weigh(const rpb_leaf *leaf, size_t lane, const rpb_transform *transform,
                  const rpb_line *line, exact_triangle *t)
{
    rpb_exact_vec origin, e1, e2, moment;
    for (int i = 0; i < 3; i++)
        place_exactly(&t->corners[i], rpb_leaf_corner(leaf, lane, i), transform);
    rpb_exact_vec_set(&t->direction, line->direction);
    rpb_exact_vec_sub(&e1, &t->corners[1], &t->corners[0]);
    rpb_exact_vec_sub(&e2, &t->corners[2], &t->corners[0]);
    rpb_exact_cross(&t->normal, &e1, &e2);
    rpb_exact_dot(&t->slope, &t->normal, &t->direction);
    if (t->slope.sign == 0) return false;

    rpb_exact rest;
    rpb_exact_vec_set(&origin, line->origin);
    rpb_exact_vec_sub(&t->a, &t->corners[0], &origin);
    rpb_exact_cross(&moment, &t->a, &t->direction);
    rpb_exact_dot(&t->weights[1], &moment, &e2);
    rpb_exact_dot(&t->weights[2], &moment, &e1);
    t->weights[2].sign = -t->weights[2].sign;
    rpb_exact_sub(&rest, &t->slope, &t->weights[1]);
    rpb_exact_sub(&t->weights[0], &rest, &t->weights[2]);
    for (int i = 0; i < 3; i++)
        if (t->weights[i].sign == -t->slope.sign) return false;
    return true;
}

bool rpb_measure_triangle_exactly(const rpb_leaf *leaf, size_t lane, const rpb_transform *transform,
                                  const rpb_line *line, rpb_crossing *volumes)
{
    exact_triangle t;
    if (!weigh(leaf, lane, transform, line, &t)) return false;

    // The normal is rescaled so that it can be squared whatever its size.
    rpb_exact volume;
    rpb_exact_dot(&volume, &t.normal, &t.a);
    rpb_dvec normal = rpb_rescale(rpb_exact_vec_round(&t.normal));
    *volumes = (rpb_crossing){.normal = {normal.x, normal.y, normal.z},
                              .t = rpb_exact_round(&volume),
                              .u = rpb_exact_round(&t.weights[1]),
                              .v = rpb_exact_round(&t.weights[2]),
                              .weight = rpb_exact_round(&t.slope)};
    return true;
}

// Moving the origin by (e, e^2, e^3), for a vanishing e, changes the weight across from an edge by
// the first component of direction x edge that is not zero (Edelsbrunner and Muecke 1990,
// "Simulation of Simplicity").
bool rpb_triangle_keeps_ray(const rpb_leaf *leaf, size_t lane, const rpb_transform *transform,
                            const rpb_line *line)
{
    exact_triangle t;
    if (!weigh(leaf, lane, transform, line, &t)) return false;
    for (int i = 0; i < 3; i++) {
        if (t.weights[i].sign != 0) continue;
        rpb_exact_vec edge, change;
        rpb_exact_vec_sub(&edge, &t.corners[(i + 2) % 3], &t.corners[(i + 1) % 3]);
        rpb_exact_cross(&change, &t.direction, &edge);
        int sign = 0;
        for (int k = 0; k < 3 && sign == 0; k++)
            sign = change.axis[k].sign;
        if (sign != t.slope.sign) return false;
    }
    return true;
}
