// The slab test of a ray against a node's eight boxes, in floats. It bounds its own rounding, and
// so may let through what the ray misses but never the reverse.
#pragma once

#include "core/bvh/node.h"

// A ray in some space. Distances along it are world distances whatever its direction's length.
typedef struct rough_ray {
    rpb_f4 origin, direction;
    rpb_f4 slack; // How far along each axis the true ray may be from this one.
} rough_ray;

// What follows from the signs of a ray's direction, as byte offsets in a node.
typedef struct box_facing {
    uint16_t enter[3], leave[3]; // The planes by which the ray enters and leaves.
    uint16_t order;
    int16_t reversal; // All ones if that order is to be reversed.
} box_facing;

// A ray set up for slab tests: it crosses a plane at plane * inverse + offset.
typedef struct box_aim {
    float inverse[4];
    float enter_offset[4], leave_offset[4];
    box_facing facing;
} box_aim;

// A direction's components are kept above this, which RPB_DRIFT allows for.
#define LEAST_DIRECTION 0x1p-60f

RPB_INLINE void aim_at_boxes(box_aim *aim, rough_ray ray)
{
#define PLANE(axis, side) offsetof(rpb_node, planes[axis][side])
#define FACING(x, y, z)                                                                            \
    {                                                                                              \
        {PLANE(0, x), PLANE(1, y), PLANE(2, z)}, {PLANE(0, !(x)), PLANE(1, !(y)), PLANE(2, !(z))}, \
            offsetof(rpb_node, order[((x) ^ (z)) + 2 * ((y) ^ (z))]), -(z)                         \
    }
    static const box_facing facings[8] = {FACING(0, 0, 0), FACING(1, 0, 0), FACING(0, 1, 0),
                                          FACING(1, 1, 0), FACING(0, 0, 1), FACING(1, 0, 1),
                                          FACING(0, 1, 1), FACING(1, 1, 1)};
#undef FACING
#undef PLANE
    rpb_f4 speed = rpb_f4_max(rpb_f4_abs(ray.direction), rpb_f4_splat(LEAST_DIRECTION));
    rpb_f4 pace = rpb_f4_div(rpb_f4_splat(1), speed);
    rpb_f4 inverse = rpb_f4_with_sign(pace, ray.direction);
    rpb_f4 pad = rpb_f4_mul(rpb_f4_abs(ray.origin), rpb_f4_splat(RPB_BOX_PADDING));
    pad = rpb_f4_mul(rpb_f4_add(pad, ray.slack), pace);

    // An offset near overflow becomes NaN, and the slab test then ignores its axis.
    rpb_f4 start = rpb_f4_mul(ray.origin, inverse), twice = rpb_f4_add(start, start);
    rpb_f4 offset = rpb_f4_sub(start, twice);
    offset = rpb_f4_add(offset, rpb_f4_mul(twice, rpb_f4_splat(0)));
    rpb_f4_store(aim->inverse, inverse);
    rpb_f4_store(aim->enter_offset, rpb_f4_sub(offset, pad));
    rpb_f4_store(aim->leave_offset, rpb_f4_add(offset, pad));
    aim->facing = facings[rpb_f4_bit(ray.direction, 31) & 7];
}

RPB_INLINE uint64_t order_for(const rpb_node *node, const box_facing *facing)
{
    uint64_t order;
    memcpy(&order, (const char *)node + facing->order, sizeof order);
    return order ^ ((order ^ rpb_reverse_bytes(order)) & (uint64_t)facing->reversal);
}

// Where a ray enters and leaves each of a node's boxes, within its range.
typedef struct box_spans {
    rpb_f8 enter, leave;
} box_spans;

// `planes` are a node's, or others laid out as they are.
RPB_INLINE box_spans cross_boxes(const void *planes, const box_aim *aim, float min, float max)
{
    box_spans spans = {rpb_f8_splat(min), rpb_f8_splat(max)};
    RPB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        rpb_f8 inverse = rpb_f8_splat(aim->inverse[axis]);
        rpb_f8 enter = rpb_f8_mul_add(rpb_f8_load((const char *)planes + aim->facing.enter[axis]),
                                      inverse, rpb_f8_splat(aim->enter_offset[axis]));
        rpb_f8 leave = rpb_f8_mul_add(rpb_f8_load((const char *)planes + aim->facing.leave[axis]),
                                      inverse, rpb_f8_splat(aim->leave_offset[axis]));
        spans.enter = rpb_f8_max(enter, spans.enter);
        spans.leave = rpb_f8_min(leave, spans.leave);
    }
    return spans;
}
