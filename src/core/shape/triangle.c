// The ray-triangle test in exact arithmetic, for rays through an edge or along a plane.
#include "core/shape/triangle.h"

#include "core/base/exact.h"

// A corner relative to the ray's origin.
static void place_exactly(rpb_exact_vec *result, rpb_vec3 corner, const rpb_transform *transform,
                          rpb_vec3 origin)
{
    rpb_dvec terms[5] = {rpb_scale(rpb_widen(origin), -1), rpb_widen(corner)};
    if (transform) {
        terms[1] = rpb_widen(transform->position);
        terms[2] = rpb_scale(rpb_widen(transform->x), corner.x);
        terms[3] = rpb_scale(rpb_widen(transform->y), corner.y);
        terms[4] = rpb_scale(rpb_widen(transform->z), corner.z);
    }
    rpb_exact_sum(result, terms, transform ? 5 : 2);
}

typedef struct exact_triangle {
    rpb_exact_vec corners[3], direction;
    double weights[3]; // Of the corners, each times the slope.
} exact_triangle;

// False if the ray's line does not touch the triangle. The weights add up to the slope.
static bool weigh(const rpb_leaf *leaf, size_t lane, const rpb_transform *transform,
                  const rpb_line *line, exact_triangle *t)
{
    for (int i = 0; i < 3; i++)
        place_exactly(&t->corners[i], rpb_leaf_corner(leaf, lane, i), transform, line->origin);
    rpb_exact_sum(&t->direction, (const rpb_dvec[]){rpb_widen(line->direction)}, 1);

    rpb_exact_vec moment;
    double *w = t->weights;
    rpb_exact_cross(&moment, &t->corners[0], &t->direction);
    w[1] = rpb_exact_dot(&moment, &t->corners[2]);
    w[2] = 0 - rpb_exact_dot(&moment, &t->corners[1]);
    rpb_exact_cross(&moment, &t->corners[2], &t->direction);
    w[0] = rpb_exact_dot(&moment, &t->corners[1]);
    return (w[0] < 0 || w[1] < 0 || w[2] < 0) != (w[0] > 0 || w[1] > 0 || w[2] > 0);
}

bool rpb_measure_triangle_exactly(const rpb_leaf *leaf, size_t lane, const rpb_transform *transform,
                                  const rpb_line *line, rpb_crossing *volumes)
{
    exact_triangle t;
    if (!weigh(leaf, lane, transform, line, &t)) return false;
    rpb_exact_vec e1, e2, exact_normal;
    rpb_exact_sub(&e1, &t.corners[1], &t.corners[0]);
    rpb_exact_sub(&e2, &t.corners[2], &t.corners[0]);
    rpb_exact_cross(&exact_normal, &e1, &e2);

    // The normal is rescaled so that it can be squared whatever its size.
    rpb_dvec normal = rpb_rescale(rpb_exact_round(&exact_normal));
    *volumes = (rpb_crossing){.normal = {normal.x, normal.y, normal.z},
                              .t = rpb_exact_dot(&exact_normal, &t.corners[0]),
                              .u = t.weights[1],
                              .v = t.weights[2],
                              .weight = rpb_exact_dot(&exact_normal, &t.direction)};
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
    bool is_slope_positive = t.weights[0] + t.weights[1] + t.weights[2] > 0;
    for (int i = 0; i < 3; i++) {
        if (t.weights[i] != 0) continue;
        rpb_exact_vec edge;
        rpb_exact_sub(&edge, &t.corners[(i + 2) % 3], &t.corners[(i + 1) % 3]);
        rpb_exact_cross(&edge, &t.direction, &edge);
        rpb_dvec change = rpb_exact_round(&edge);
        double first = change.x != 0 ? change.x : change.y != 0 ? change.y : change.z;
        if (first == 0 || (first > 0) != is_slope_positive) return false;
    }
    return true;
}
