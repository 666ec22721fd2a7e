// What a pose holds: each joint in the figure's space, and in its parent's for blending.
//
// This arithmetic is in floats, yet reaches results. So it never fuses, and keeps to one order.
#pragma once

#include "rayprobe/skin.h"

#include "core/base/atomic.h"
#include "core/base/simd.h"
#include "core/base/vector.h"

// An affine map. Each row ends with its part of the translation.
typedef struct rpb_rows {
    float at[3][4];
} rpb_rows;

// A joint in its parent's space. Its stretch comes before the rotation, and its translation after.
typedef struct rpb_link {
    float rotation[4]; // Unit.
    rpb_rows rest;     // The stretch and the translation.
} rpb_link;

enum { RPB_ROOT = RPB_MAX_JOINTS }; // In place of a parent.

struct rpb_pose {
    rpb_link *links;
    rpb_rows *placed;
    uint16_t *parents;
    uint32_t count;
    rpb_references references;
    rpb_allocator allocator;
    size_t memory; // Of the one allocation that holds all this.
};

// With room for its arrays, which the caller fills; NULL if memory runs out.
rpb_pose *rpb_pose_allocate(const rpb_allocator *allocator, uint32_t count);

// Whether two poses have the same bits. NULL is equal only to itself.
bool rpb_poses_equal(const rpb_pose *a, const rpb_pose *b);

static inline rpb_rows rpb_rows_of(const rpb_transform *t)
{
    return (rpb_rows){{{t->x.x, t->y.x, t->z.x, t->position.x},
                       {t->x.y, t->y.y, t->z.y, t->position.y},
                       {t->x.z, t->y.z, t->z.z, t->position.z}}};
}

static inline rpb_transform rpb_rows_transform(const rpb_rows *m)
{
    const float(*a)[4] = m->at;
    return (rpb_transform){{a[0][0], a[1][0], a[2][0]},
                           {a[0][1], a[1][1], a[2][1]},
                           {a[0][2], a[1][2], a[2][2]},
                           {a[0][3], a[1][3], a[2][3]}};
}

// Applies `child` and then `parent`. `product` may be either.
RPB_INLINE void rpb_rows_multiply(const rpb_rows *parent, const rpb_rows *child, rpb_rows *product)
{
    const rpb_f4 rows[4] = {rpb_f4_load(child->at[0]), rpb_f4_load(child->at[1]),
                            rpb_f4_load(child->at[2]), rpb_f4_set(0, 0, 0, 1)};
    RPB_UNROLL
    for (int i = 0; i < 3; i++) {
        rpb_f4 row = rpb_f4_load(parent->at[i]);
        rpb_f4 xy = rpb_f4_add(rpb_f4_mul(rpb_f4_xxxx(row), rows[0]),
                               rpb_f4_mul(rpb_f4_yyyy(row), rows[1]));
        rpb_f4 zw = rpb_f4_add(rpb_f4_mul(rpb_f4_zzzz(row), rows[2]), rpb_f4_mul(row, rows[3]));
        rpb_f4_store(product->at[i], rpb_f4_add(xy, zw));
    }
}

RPB_INLINE float rpb_sum_of_lanes(rpb_f4 v)
{
    return rpb_f4_x(rpb_f4_add(rpb_f4_sum3(v), rpb_f4_wwww(v)));
}

// The cross product of a vector, whose components are each in all lanes, with four side by side.
RPB_INLINE void rpb_cross_rows(const rpb_f4 u[3], const rpb_f4 rows[3], rpb_f4 product[3])
{
    RPB_UNROLL
    for (int i = 0; i < 3; i++)
        product[i] = rpb_f4_sub(rpb_f4_mul(u[(i + 1) % 3], rows[(i + 2) % 3]),
                                rpb_f4_mul(u[(i + 2) % 3], rows[(i + 1) % 3]));
}

// A rotation (u, w) of any moderate length adds (w u x v + u x u x v) over half its squared length
// to each column v of the stretch. Dividing by infinity leaves the translation as it is.
RPB_INLINE void rpb_link_rows(const rpb_link *link, rpb_rows *local)
{
    rpb_f4 q = rpb_f4_load(link->rotation), once[3], twice[3];
    const rpb_f4 u[3] = {rpb_f4_xxxx(q), rpb_f4_yyyy(q), rpb_f4_zzzz(q)};
    const rpb_f4 rest[3] = {rpb_f4_load(link->rest.at[0]), rpb_f4_load(link->rest.at[1]),
                            rpb_f4_load(link->rest.at[2])};
    rpb_f4 divisor =
        rpb_f4_scale(rpb_f4_set(0.5f, 0.5f, 0.5f, INFINITY), rpb_sum_of_lanes(rpb_f4_mul(q, q)));
    rpb_cross_rows(u, rest, once);
    rpb_cross_rows(u, once, twice);
    RPB_UNROLL
    for (int i = 0; i < 3; i++) {
        rpb_f4 change = rpb_f4_add(rpb_f4_mul(rpb_f4_wwww(q), once[i]), twice[i]);
        rpb_f4_store(local->at[i], rpb_f4_add(rest[i], rpb_f4_div(change, divisor)));
    }
}

// `placed` may be `parent`.
RPB_INLINE void rpb_link_place(const rpb_link *link, const rpb_rows *parent, rpb_rows *placed)
{
    rpb_rows local;
    rpb_link_rows(link, &local);
    rpb_rows_multiply(parent, &local, placed);
}

// Works out `placed` from the links; false if any of it is not finite.
bool rpb_pose_place(rpb_pose *pose);
