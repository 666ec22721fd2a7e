// Tests a ray against a leaf's triangles. The test is in floats and bounds its own rounding, so it
// may let through what the ray misses but never the reverse.
#pragma once

#include "core/query/space.h"

// A ray set up for the shear of Woop, Benthin and Wald 2013, "Watertight Ray/Triangle
// Intersection", after which it runs from the origin along the third axis.
typedef struct leaf_aim {
    float origin[3]; // By the axes of `planes`; the third is times the third slope.
    float slack;
    float slope[3];    // The direction over `depth_rate`; the third is 1 or -1.
    float depth_rate;  // Depth gained for each unit of distance.
    uint8_t planes[4]; // Byte offsets among a corner's coordinates of the three axes.
} leaf_aim;

RPB_INLINE void aim_at_leaves(leaf_aim *aim, rough_ray ray)
{
    // The third axis is the direction's largest. Two bits say whether that may be x or y.
    static const uint32_t axes[4][4] = {{0, 1, 2}, {1, 2, 0}, {2, 0, 1}, {2, 0, 1}};
    static const uint8_t planes[4][4] = {{0, 32, 64}, {32, 64, 0}, {64, 0, 32}, {64, 0, 32}};
    rpb_f4 speed = rpb_f4_max(rpb_f4_abs(ray.direction), rpb_f4_splat(LEAST_DIRECTION));
    rpb_f4 fastest = rpb_f4_max3(speed);
    size_t choice = rpb_f4_at_most(fastest, speed) & 3;
    rpb_f4 slope = rpb_f4_with_sign(rpb_f4_div(speed, fastest), ray.direction);
    memcpy(aim->planes, planes[choice], sizeof aim->planes);
    rpb_f4_store(aim->origin, rpb_f4_pick(ray.origin, axes[choice]));
    rpb_f4_store(aim->slope, rpb_f4_pick(slope, axes[choice]));
    aim->origin[2] *= aim->slope[2]; // Done at each leaf, Clang would multiply stray denormals too.
    aim->depth_rate = rpb_f4_x(fastest);
    aim->slack = 2 * rpb_f4_x(rpb_f4_max3(ray.slack));
}

typedef struct sheared_leaf {
    rpb_f8 x[3], y[3], z[3]; // By corner.
} sheared_leaf;

RPB_INLINE sheared_leaf shear_leaf(const rpb_leaf *leaf, const leaf_aim *aim)
{
    sheared_leaf s;
    rpb_f8 sign = rpb_f8_splat(aim->slope[2]), start = rpb_f8_splat(aim->origin[2]);
    RPB_UNROLL
    for (int i = 0; i < 3; i++) {
        const char *corner = (const char *)leaf->corners[i];
        rpb_f8 x = rpb_f8_sub(rpb_f8_load(corner + aim->planes[0]), rpb_f8_splat(aim->origin[0]));
        rpb_f8 y = rpb_f8_sub(rpb_f8_load(corner + aim->planes[1]), rpb_f8_splat(aim->origin[1]));
        s.z[i] = rpb_f8_mul_sub(rpb_f8_load(corner + aim->planes[2]), sign, start);
        // These come out negated, which changes no product of an x and a y.
        s.x[i] = rpb_f8_mul_sub(s.z[i], rpb_f8_splat(aim->slope[0]), x);
        s.y[i] = rpb_f8_mul_sub(s.z[i], rpb_f8_splat(aim->slope[1]), y);
    }
    return s;
}

RPB_INLINE rpb_f8 largest_of(const rpb_f8 values[3])
{
    return rpb_f8_largest(values[0], values[1], values[2]);
}

// A bit for each of a leaf's triangles.
typedef struct leaf_verdict {
    uint32_t possible; // The ray may hit these within its range.
    uint32_t certain;  // It does hit these, from one side or the other.
} leaf_verdict;

RPB_INLINE leaf_verdict judge_leaf(const rpb_leaf *leaf, const leaf_aim *aim, float min, float max)
{
    sheared_leaf s = shear_leaf(leaf, aim);
    rpb_f8 u = rpb_f8_mul_sub(s.x[2], s.y[1], rpb_f8_mul(s.y[2], s.x[1]));
    rpb_f8 v = rpb_f8_mul_sub(s.x[0], s.y[2], rpb_f8_mul(s.y[0], s.x[2]));
    rpb_f8 w = rpb_f8_mul_sub(s.x[1], s.y[0], rpb_f8_mul(s.y[1], s.x[0]));

    // Each coordinate is off by at most `blur`, so u, v and w by 4 blur (width + blur). Going by
    // way of 2^88 makes that infinite for triangles so large that the products below overflow.
    rpb_f8 width = rpb_f8_max(largest_of(s.x), largest_of(s.y));
    rpb_f8 size = rpb_f8_add(largest_of(s.z), width);
    rpb_f8 blur =
        rpb_f8_mul_add(rpb_f8_mul(size, rpb_f8_splat(0x1p88f)),
                       rpb_f8_splat(0x1p-88f * RPB_BOX_PADDING), rpb_f8_splat(aim->slack));
    rpb_f8 error_bound = rpb_f8_mul(rpb_f8_mul(blur, rpb_f8_splat(4)), rpb_f8_add(width, blur));

    // The hit's depth beyond the start of the range and short of its end, both times u + v + w.
    // Each weighs u, v and w by less than 3 * span, so over 9 * span it has the same error bound.
    rpb_f8 span = rpb_f8_add(size, blur);
    rpb_f8 sum = rpb_f8_add(rpb_f8_add(u, v), w);
    rpb_f8 depth = rpb_f8_mul_add(u, s.z[0], rpb_f8_mul_add(v, s.z[1], rpb_f8_mul(w, s.z[2])));
    rpb_f8 end = rpb_f8_min(rpb_f8_splat(max * aim->depth_rate), rpb_f8_add(span, span));
    rpb_f8 beyond = rpb_f8_mul_add(sum, rpb_f8_splat(-min * aim->depth_rate), depth);
    rpb_f8 short_of = rpb_f8_mul_sub(sum, end, depth);

    // A hit has all five of one sign, either one.
    rpb_f8 scale = rpb_f8_mul(span, rpb_f8_splat(9));
    rpb_f8 least = rpb_f8_min3(rpb_f8_mul(rpb_f8_min3(u, v, w), scale), beyond, short_of);
    rpb_f8 most = rpb_f8_max3(rpb_f8_mul(rpb_f8_max3(u, v, w), scale), beyond, short_of);
    rpb_f8 outside = rpb_f8_min(rpb_f8_sub(rpb_f8_splat(0), least), most);
    error_bound = rpb_f8_mul(error_bound, scale);
    uint32_t idle = rpb_f8_bit(rpb_f8_load(leaf->triangles), 31);
    return (leaf_verdict){(rpb_f8_less(error_bound, outside) | idle) ^ 0xFF,
                          rpb_f8_less(rpb_f8_add(outside, error_bound), rpb_f8_splat(0))};
}
