// The ray-triangle test: doubles with error bounds, then exact arithmetic where they leave doubt.
//
// With corner a and edges e1, e2 in world space, relative to the ray's origin, Cramer's rule on
// t d = a + u e1 + v e2 gives each unknown as a volume over the same `slope`. The volumes' signs
// are always the true ones. So no ray passes between triangles that meet, even at a T-junction,
// and a triangle with no area, or seen edge-on, has a slope of exactly zero.
#include "shape/crossing.h"

#include "base/compiler.h"
#include "base/exact.h"

typedef struct volumes {
    rpb_dvec normal; // e1 x e2
    double slope;    // normal . d
    double t, u, v;  // Each times the slope.
} volumes;

// A triangle relative to the ray's origin, with bounds on the terms that were summed to get there.
typedef struct placed_triangle {
    rpb_dvec a, e1, e2;
    double a_size, edge_size;
} placed_triangle;

typedef enum verdict { MISSES, TOUCHES, IN_DOUBT } verdict;

// A volume sums six products, each off by at most 14 roundings of 2^-53; one weight sums three
// volumes. A volume that is above ACCURATE times its terms' size is therefore good to 26 bits.
static const double SIGN_ERROR = 0x1p-45, ACCURATE = 0x1p-20;

RPB_INLINE placed_triangle place(const rpb_leaf *leaf, uint32_t lane,
                                 const rpb_transform *transform, rpb_dvec origin)
{
    rpb_dvec a = rpb_widen(rpb_leaf_corner(leaf, lane, 0));
    rpb_dvec e1 = rpb_sub(rpb_widen(rpb_leaf_corner(leaf, lane, 1)), a);
    rpb_dvec e2 = rpb_sub(rpb_widen(rpb_leaf_corner(leaf, lane, 2)), a);
    if (!transform) {
        a = rpb_sub(a, origin);
        return (placed_triangle){a, e1, e2, rpb_largest(a),
                                 rpb_max(rpb_largest(e1), rpb_largest(e2))};
    }
    rpb_dmat linear = rpb_linear_part(transform), sizes = rpb_abs_matrix(&linear);
    rpb_dvec offset = rpb_sub(rpb_widen(transform->position), origin);
    return (placed_triangle){rpb_add(rpb_apply(&linear, a), offset), rpb_apply(&linear, e1),
                             rpb_apply(&linear, e2),
                             rpb_largest(rpb_add(rpb_apply(&sizes, rpb_abs(a)), rpb_abs(offset))),
                             rpb_largest(rpb_apply(&sizes, rpb_add(rpb_abs(e1), rpb_abs(e2))))};
}

RPB_INLINE verdict estimate(const placed_triangle *p, const rpb_line *line, volumes *found)
{
    rpb_dvec moment = rpb_cross(p->a, line->direction);
    found->normal = rpb_cross(p->e1, p->e2);
    found->slope = rpb_dot(found->normal, line->direction);
    found->t = rpb_dot(found->normal, p->a);
    found->u = rpb_dot(moment, p->e2);
    found->v = -rpb_dot(moment, p->e1);

    double w = found->slope - found->u - found->v;
    double least = rpb_min(rpb_min(found->u, found->v), w);
    double most = rpb_max(rpb_max(found->u, found->v), w);
    double doubt = SIGN_ERROR * p->edge_size * line->length * (p->a_size + p->edge_size);
    if (!(rpb_max(least, -most) > doubt)) return rpb_min(-least, most) > doubt ? MISSES : IN_DOUBT;

    double area_size = p->edge_size * p->edge_size;
    double t_size = area_size * p->a_size;
    if (fabs(found->slope) > ACCURATE * area_size * line->length &&
        fabs(found->t) > ACCURATE * t_size)
        return TOUCHES;
    bool behind = found->t * copysign(1, most) < -SIGN_ERROR * t_size;
    return behind ? MISSES : IN_DOUBT;
}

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

RPB_NO_INLINE static verdict decide(const rpb_leaf *leaf, uint32_t lane,
                                    const rpb_transform *transform, const rpb_line *line,
                                    volumes *found)
{
    rpb_exact_vec corners[3], origin, direction, a, e1, e2, normal, moment;
    rpb_exact slope, t, u, minus_v, rest, w;
    for (int i = 0; i < 3; i++)
        place_exactly(&corners[i], rpb_leaf_corner(leaf, lane, i), transform);
    rpb_exact_vec_set(&direction, rpb_narrow(line->direction));
    rpb_exact_vec_sub(&e1, &corners[1], &corners[0]);
    rpb_exact_vec_sub(&e2, &corners[2], &corners[0]);
    rpb_exact_cross(&normal, &e1, &e2);
    rpb_exact_dot(&slope, &normal, &direction);
    if (slope.sign == 0) return MISSES;

    rpb_exact_vec_set(&origin, rpb_narrow(line->origin));
    rpb_exact_vec_sub(&a, &corners[0], &origin);
    rpb_exact_cross(&moment, &a, &direction);
    rpb_exact_dot(&u, &moment, &e2);
    rpb_exact_dot(&minus_v, &moment, &e1);
    rpb_exact_sub(&rest, &slope, &u);
    rpb_exact_add(&w, &rest, &minus_v);
    if (u.sign == -slope.sign || minus_v.sign == slope.sign || w.sign == -slope.sign) return MISSES;

    // Scaled by a power of two, so that the normal can be squared whatever its size.
    rpb_exact_dot(&t, &normal, &a);
    rpb_dvec rounded = rpb_exact_vec_round(&normal);
    double unit = rpb_power_of_two(-rpb_exponent_of(rpb_largest(rounded)));
    *found = (volumes){rpb_scale(rounded, unit), rpb_exact_round(&slope), rpb_exact_round(&t),
                       rpb_exact_round(&u), -rpb_exact_round(&minus_v)};
    return TOUCHES;
}

bool rpb_cross_triangle(const rpb_leaf *leaf, uint32_t lane, const rpb_transform *transform,
                        const rpb_line *line, rpb_crossing *crossing)
{
    volumes found;
    placed_triangle placed = place(leaf, lane, transform, line->origin);
    verdict answer = estimate(&placed, line, &found);
    if (RPB_RARELY(answer == IN_DOUBT)) answer = decide(leaf, lane, transform, line, &found);
    if (answer == MISSES) return false;

    double t = found.t / found.slope, inverse = 1 / found.slope;
    *crossing = (rpb_crossing){.t = t,
                               .normal = rpb_scale(found.normal, -copysign(1, found.slope)),
                               .distance = (float)(t * line->length) + 0.0f,
                               .u = (float)(found.u * inverse) + 0.0f,
                               .v = (float)(found.v * inverse) + 0.0f,
                               .flags = found.slope > 0 ? RPB_HIT_BACK_FACE : 0};
    return t >= 0 && crossing->distance >= line->min && crossing->distance <= line->max;
}
