// The quick tests for many rays from one origin. Like those of cull.h, each bounds its own rounding
// and may let through what a ray misses, but never the reverse.
#pragma once

#include "core/base/vectors.h"
#include "core/query/cull.h"

enum { BEAM_RAYS = 32 };

// The rays in some space. The beam is every direction in the box around theirs.
typedef struct beam {
    float directions[3][BEAM_RAYS];
    float origin[4];
    float middle[4], spread[4]; // Of that box.
    float slack;                // As a rough ray's, for every axis.
    float speed;                // At least the sum of any direction's magnitudes.

    // The beam crosses a box's low and high planes at plane * inverse + offset.
    float inverse[2][4], offset[2][4];
    uint32_t enters[2]; // A bit for each axis by whose plane it enters, and does not leave.
    box_facing facing;  // Of one of its directions.
} beam;

// A beam is past a low plane when its highest direction is, and short of a high plane when its
// lowest is (Wald, Boulos and Shirley 2007, "Ray Tracing Deformable Scenes Using Dynamic Bounding
// Volume Hierarchies").
RPB_INLINE void aim_beam_at_planes(beam *b, size_t side, rough_ray extreme)
{
    box_aim aim;
    aim_at_boxes(&aim, extreme);
    b->enters[side] = rpb_f4_bit(extreme.direction, 31) ^ (side ? 0 : 7);
    b->facing = aim.facing;
    for (size_t axis = 0; axis < 3; axis++) {
        bool enters = b->enters[side] >> axis & 1;
        b->inverse[side][axis] = aim.inverse[axis];
        b->offset[side][axis] = enters ? aim.enter_offset[axis] : aim.leave_offset[axis];
    }
}

// Sets up a beam from its directions, and the origin and slack of `ray`. Returns false for
// directions so long or short that the tests below could overflow or underflow.
RPB_LONG_INLINE bool aim_beam(beam *b, rough_ray ray)
{
    rpb_f8 planes[3][2];
    RPB_UNROLL
    for (size_t axis = 0; axis < 3; axis++) {
        planes[axis][0] = planes[axis][1] = rpb_f8_load(b->directions[axis]);
        for (size_t i = 8; i < BEAM_RAYS; i += 8) {
            planes[axis][0] = rpb_f8_min(planes[axis][0], rpb_f8_load(b->directions[axis] + i));
            planes[axis][1] = rpb_f8_max(planes[axis][1], rpb_f8_load(b->directions[axis] + i));
        }
    }
    rpb_box box = rpb_planes_bounds(planes);
    rpb_f4 middle = rpb_box_centre(box), spread = rpb_f4_sub(box.max, middle);
    b->speed = rpb_f4_x(rpb_f4_sum3(rpb_f4_add(rpb_f4_abs(middle), spread)));
    b->slack = rpb_f4_x(rpb_f4_max3(ray.slack));
    rpb_f4_store(b->origin, ray.origin);
    rpb_f4_store(b->middle, middle);
    rpb_f4_store(b->spread, rpb_f4_add(spread, rpb_f4_splat(b->speed * RPB_BOX_PADDING)));
    aim_beam_at_planes(b, 0, (rough_ray){ray.origin, box.max, ray.slack});
    aim_beam_at_planes(b, 1, (rough_ray){ray.origin, box.min, ray.slack});
    return b->speed > 0x1p-20f && b->speed < 0x1p20f;
}

RPB_INLINE box_spans beam_boxes(const rpb_node *node, const beam *b, float max)
{
    box_spans spans = {rpb_f8_splat(0), rpb_f8_splat(max)};
    RPB_UNROLL
    for (size_t i = 0; i < 6; i++) {
        size_t axis = i / 2, side = i % 2;
        rpb_f8 t = rpb_f8_mul_add(rpb_f8_load(node->planes[axis][side]),
                                  rpb_f8_splat(b->inverse[side][axis]),
                                  rpb_f8_splat(b->offset[side][axis]));
        if (b->enters[side] >> axis & 1) {
            spans.enter = rpb_f8_max(t, spans.enter);
        } else {
            spans.leave = rpb_f8_min(t, spans.leave);
        }
    }
    return spans;
}

// Eight of a beam's directions, from `i` on, taken along one axis of a matrix's image.
RPB_INLINE rpb_f8 local_directions(const beam *b, size_t i, const rpb_f4 columns[3], size_t axis)
{
    float m[3][4];
    RPB_UNROLL
    for (size_t k = 0; k < 3; k++)
        rpb_f4_store(m[k], columns[k]);
    return vectors_dot(
        vectors_splat(m[0][axis], m[1][axis], m[2][axis]),
        vectors_load(b->directions[0] + i, b->directions[1] + i, b->directions[2] + i));
}

// may_touch_solid, as a bit for each ray. `local` has their origin and slack in the solid's space.
RPB_INLINE uint32_t rays_at_solid(const beam *b, const rpb_axes *axes, rough_ray local,
                                  const float mins[BEAM_RAYS], const float maxes[BEAM_RAYS])
{
    float origin[4], slack[4];
    rpb_f4_store(origin, local.origin);
    rpb_f4_store(slack, local.slack);
    uint32_t touching = 0;
    for (size_t i = 0; i < BEAM_RAYS; i += 8) {
        box_spans spans = {rpb_f8_load(mins + i), rpb_f8_load(maxes + i)};
        RPB_UNROLL
        for (size_t axis = 0; axis < 3; axis++) {
            rpb_f8 direction = local_directions(b, i, axes->rows, axis);
            rpb_f8 inverse = rpb_f8_div(rpb_f8_splat(1), direction);
            rpb_f8 ahead = rpb_f8_with_sign(rpb_f8_splat(slack[axis]), direction);
            rpb_f8 middle = rpb_f8_splat(-origin[axis]);
            spans.enter = rpb_f8_max(rpb_f8_mul(rpb_f8_sub(middle, ahead), inverse), spans.enter);
            spans.leave = rpb_f8_min(rpb_f8_mul(rpb_f8_add(middle, ahead), inverse), spans.leave);
        }
        touching |= rpb_f8_at_most(spans.enter, spans.leave) << i;
    }
    return touching;
}

// A leaf's triangles as they are seen from a beam's origin. The volumes of triangle.h are the dot
// products of a direction with `u`, `v` and `slope`.
typedef struct leaf_view {
    vectors u, v, slope;
    rpb_f8 error_bound; // How far off u, v and slope - u - v may be.
    rpb_f8 depth;       // At most a hit's distance times the magnitude of its slope.
} leaf_view;

RPB_INLINE leaf_view view_leaf(const rpb_leaf *leaf, const beam *b)
{
    vectors a = leaf_corners(leaf, 0);
    vectors e1 = vectors_sub(leaf_corners(leaf, 1), a), e2 = vectors_sub(leaf_corners(leaf, 2), a);
    a = vectors_sub(a, vectors_splat(b->origin[0], b->origin[1], b->origin[2]));
    leaf_view view = {
        .u = vectors_cross(e2, a), .v = vectors_cross(a, e1), .slope = vectors_cross(e1, e2)};

    // A ray that truly hits would also hit here, were the triangle shifted by up to `blur`. That
    // moves each weight by 4 blur edge speed and the depth by 6 blur edge^2, and rounding by less.
    // Going by way of 2^88 makes the blur infinite where the products overflow.
    rpb_f8 edge = rpb_f8_max(vectors_largest(e1), vectors_largest(e2));
    rpb_f8 size = rpb_f8_mul(rpb_f8_add(vectors_largest(a), edge), rpb_f8_splat(0x1p88f));
    rpb_f8 blur =
        rpb_f8_mul_add(size, rpb_f8_splat(0x1p-87f * RPB_BOX_PADDING), rpb_f8_splat(b->slack));
    edge = rpb_f8_add(edge, blur);
    rpb_f8 band = rpb_f8_mul(blur, edge);
    view.error_bound = rpb_f8_mul(band, rpb_f8_splat(8 * b->speed));
    view.depth = rpb_f8_mul_add(rpb_f8_mul(band, edge), rpb_f8_splat(-12),
                                rpb_f8_abs(vectors_dot(view.slope, a)));
    return view;
}

// A bit for each lane that is surely no hit: one weight is below zero and another above it, or the
// triangle's plane is too far.
RPB_INLINE uint32_t surely_missed(rpb_f8 least, rpb_f8 most, rpb_f8 error_bound, rpb_f8 reach,
                                  rpb_f8 depth)
{
    rpb_f8 outside = rpb_f8_min(rpb_f8_sub(rpb_f8_splat(0), least), most);
    return rpb_f8_less(error_bound, outside) | rpb_f8_less(reach, depth);
}

// A bit for each triangle that some direction of the beam may hit within `max`.
RPB_INLINE uint32_t beam_triangles(const rpb_leaf *leaf, const leaf_view *view, const beam *b,
                                   float max)
{
    vectors middle = vectors_splat(b->middle[0], b->middle[1], b->middle[2]);
    vectors spread = vectors_splat(b->spread[0], b->spread[1], b->spread[2]);
    const vectors weights[3] = {view->u, view->v,
                                vectors_sub(vectors_sub(view->slope, view->u), view->v)};
    rpb_f8 highs[3], lows[3];
    RPB_UNROLL
    for (size_t i = 0; i < 3; i++) {
        rpb_f8 centre = vectors_dot(weights[i], middle);
        rpb_f8 range = vectors_dot(vectors_abs(weights[i]), spread);
        highs[i] = rpb_f8_add(centre, range);
        lows[i] = rpb_f8_sub(centre, range);
    }
    rpb_f8 slope = rpb_f8_add(rpb_f8_abs(vectors_dot(view->slope, middle)),
                              vectors_dot(vectors_abs(view->slope), spread));
    uint32_t missed = surely_missed(rpb_f8_min3(highs[0], highs[1], highs[2]),
                                    rpb_f8_max3(lows[0], lows[1], lows[2]), view->error_bound,
                                    rpb_f8_mul(slope, rpb_f8_splat(max)), view->depth);
    return (missed | rpb_f8_bit(rpb_f8_load(leaf->triangles), 31)) ^ 0xFF;
}

RPB_INLINE rpb_f8 splat_lane(const rpb_f8 *lanes, size_t lane)
{
    float value;
    memcpy(&value, (const char *)lanes + lane * sizeof value, sizeof value);
    return rpb_f8_splat(value);
}

RPB_INLINE vectors vectors_splat_lane(const vectors *v, size_t lane)
{
    return (vectors){splat_lane(&v->x, lane), splat_lane(&v->y, lane), splat_lane(&v->z, lane)};
}

// A bit for each of a beam's rays that may hit one triangle within its own entry of `maxes`.
RPB_INLINE uint32_t rays_at_triangle(const leaf_view *view, size_t lane, const beam *b,
                                     const float maxes[BEAM_RAYS])
{
    vectors to_u = vectors_splat_lane(&view->u, lane), to_v = vectors_splat_lane(&view->v, lane);
    vectors to_slope = vectors_splat_lane(&view->slope, lane);
    rpb_f8 error_bound = splat_lane(&view->error_bound, lane),
           depth = splat_lane(&view->depth, lane);
    uint32_t missed = 0;
    RPB_UNROLL
    for (size_t i = 0; i < BEAM_RAYS; i += 8) {
        vectors d = vectors_load(b->directions[0] + i, b->directions[1] + i, b->directions[2] + i);
        rpb_f8 u = vectors_dot(to_u, d), v = vectors_dot(to_v, d), slope = vectors_dot(to_slope, d);
        rpb_f8 w = rpb_f8_sub(rpb_f8_sub(slope, u), v);
        rpb_f8 reach = rpb_f8_mul(rpb_f8_abs(slope), rpb_f8_load(maxes + i));
        missed |=
            surely_missed(rpb_f8_min3(u, v, w), rpb_f8_max3(u, v, w), error_bound, reach, depth)
            << i;
    }
    return ~missed;
}
