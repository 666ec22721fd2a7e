// Blends transforms by their polar decompositions (Shoemake and Duff 1992, "Matrix Animation and
// Polar Decomposition"). Every step is + - * / or a square root, in one order.
#include "core/base/blend.h"

#include "core/base/exact.h"
#include "core/base/rotation.h"

// Each takes about the square root of the condition number, and then doubles the digits.
enum { NEWTON_STEPS = 8 };

static int handedness_of(const rpb_transform *t)
{
    return rpb_orientation((rpb_vec3){0, 0, 0}, t->x, t->y, t->z);
}

static rpb_dvec squared_lengths(const rpb_dmat *m)
{
    return (rpb_dvec){rpb_dot(m->x, m->x), rpb_dot(m->y, m->y), rpb_dot(m->z, m->z)};
}

// Whether the columns are at right angles but for rounding, as without shear they are.
static bool is_square(const rpb_dmat *m, rpb_dvec squares)
{
    double xy = rpb_dot(m->x, m->y), yz = rpb_dot(m->y, m->z), zx = rpb_dot(m->z, m->x);
    return xy * xy <= 0x1p-38 * squares.x * squares.y &&
           yz * yz <= 0x1p-38 * squares.y * squares.z && zx * zx <= 0x1p-38 * squares.z * squares.x;
}

static rpb_dmat weigh(const rpb_dmat *a, double a_weight, const rpb_dmat *b, double b_weight)
{
    return (rpb_dmat){rpb_along(rpb_scale(a->x, a_weight), b->x, b_weight),
                      rpb_along(rpb_scale(a->y, a_weight), b->y, b_weight),
                      rpb_along(rpb_scale(a->z, a_weight), b->z, b_weight)};
}

static double inverse_norm(const rpb_dmat *m)
{
    rpb_dvec squares = squared_lengths(m);
    return 1 / sqrt(squares.x + squares.y + squares.z);
}

// The rotation nearest to a matrix that does not mirror. Newton's iteration averages the matrix
// with its transposed inverse, both brought to one size (Higham 1986, "Computing the Polar
// Decomposition with Applications").
static rpb_dmat nearest_rotation(rpb_dmat m)
{
    for (int steps = is_square(&m, squared_lengths(&m)) ? 0 : NEWTON_STEPS; steps > 0; steps--) {
        rpb_dmat cofactors = rpb_cofactors(&m);
        m = weigh(&m, inverse_norm(&m), &cofactors, inverse_norm(&cofactors));
    }
    return (rpb_dmat){rpb_normalize_or_zero(m.x), rpb_normalize_or_zero(m.y),
                      rpb_normalize_or_zero(m.z)};
}

// Works from the quaternion's largest component, where no digits cancel (Shepperd 1978).
static rpb_dquat quaternion_of(const rpb_dmat *r)
{
    double xy = r->x.y + r->y.x, yz = r->y.z + r->z.y, zx = r->z.x + r->x.z;
    double xw = r->y.z - r->z.y, yw = r->z.x - r->x.z, zw = r->x.y - r->y.x;
    double a = r->x.x, b = r->y.y, c = r->z.z;
    const double squares[4] = {1 + a - b - c, 1 - a + b - c, 1 - a - b + c, 1 + a + b + c};
    const rpb_dquat choices[4] = {{squares[0], xy, zx, xw},
                                  {xy, squares[1], yz, yw},
                                  {zx, yz, squares[2], zw},
                                  {xw, yw, zw, squares[3]}};
    size_t low = squares[1] > squares[0], high = 2 + (size_t)(squares[3] > squares[2]);
    return rpb_dquat_normalize(choices[squares[high] > squares[low] ? high : low]);
}

// The stretch is whatever the rotation leaves over, so the two always give the matrix back.
static rpb_polar split(const rpb_dmat *m, double handedness)
{
    rpb_dmat r = nearest_rotation((rpb_dmat){
        rpb_scale(m->x, handedness), rpb_scale(m->y, handedness), rpb_scale(m->z, handedness)});
    rpb_dquat rotation = quaternion_of(&r);
    r = rpb_rotation_matrix(rotation, (rpb_dvec){1, 1, 1});
    return (rpb_polar){rotation,
                       {rpb_apply_transposed(&r, m->x), rpb_apply_transposed(&r, m->y),
                        rpb_apply_transposed(&r, m->z)}};
}

static void blend_matrices(const rpb_polar ends[2], double share, rpb_transform *blend)
{
    rpb_dquat p = ends[0].rotation, q = ends[1].rotation;
    double rest = 1 - share;
    double weight = p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w < 0 ? -share : share;
    rpb_dquat turn = {p.x * rest + q.x * weight, p.y * rest + q.y * weight,
                      p.z * rest + q.z * weight, p.w * rest + q.w * weight};
    rpb_dmat rotation = rpb_rotation_matrix(turn, (rpb_dvec){1, 1, 1});
    rpb_dmat stretch = weigh(&ends[0].stretch, rest, &ends[1].stretch, share);
    blend->x = rpb_narrow(rpb_apply(&rotation, stretch.x));
    blend->y = rpb_narrow(rpb_apply(&rotation, stretch.y));
    blend->z = rpb_narrow(rpb_apply(&rotation, stretch.z));
}

void rpb_blend_plan_make(const rpb_transform *from, const rpb_transform *to, rpb_blend_plan *plan)
{
    int handedness = handedness_of(from);
    plan->blends = handedness * handedness_of(to) > 0;
    plan->turns =
        plan->blends && (!rpb_vec3_equal(from->x, to->x) || !rpb_vec3_equal(from->y, to->y) ||
                         !rpb_vec3_equal(from->z, to->z));
    if (!plan->turns) return;
    rpb_dmat start = rpb_linear_part(from), end = rpb_linear_part(to);
    plan->ends[0] = split(&start, handedness);
    plan->ends[1] = split(&end, handedness);
}

rpb_transform rpb_blend_by_plan(const rpb_blend_plan *plan, const rpb_transform *from,
                                const rpb_transform *to, double share)
{
    if (!plan->blends) return *from;
    rpb_transform blend = *from;
    rpb_dvec start = rpb_widen(from->position), way = rpb_sub(rpb_widen(to->position), start);
    if (rpb_largest(way) > 0) blend.position = rpb_narrow(rpb_along(start, way, share));
    if (plan->turns) blend_matrices(plan->ends, share, &blend);
    return rpb_transform_is_finite(&blend) ? blend : *from;
}

rpb_transform rpb_transform_blend(const rpb_transform *from, const rpb_transform *to, double share)
{
    if (share >= 1) return *to;
    if (!(share > 0) || !rpb_transform_is_finite(from) || !rpb_transform_is_finite(to))
        return *from;
    rpb_blend_plan plan;
    rpb_blend_plan_make(from, to, &plan);
    return rpb_blend_by_plan(&plan, from, to, share);
}

bool rpb_transforms_blend(const rpb_transform *from, const rpb_transform *to)
{
    return handedness_of(from) * handedness_of(to) > 0;
}

rpb_quat rpb_transform_split(const rpb_transform *transform, rpb_transform *rest)
{
    *rest = *transform;
    int handedness = handedness_of(transform);
    if (handedness == 0) return (rpb_quat){0, 0, 0, 1};
    rpb_dmat m = rpb_linear_part(transform);
    rpb_polar parts = split(&m, handedness);
    rest->x = rpb_narrow(parts.stretch.x);
    rest->y = rpb_narrow(parts.stretch.y);
    rest->z = rpb_narrow(parts.stretch.z);
    return rpb_dquat_narrow(parts.rotation);
}
