// Blends poses joint by joint, each in its parent's space.
#include "core/shape/pose_blend.h"

#include <string.h>

bool rpb_poses_blend(const rpb_pose *from, const rpb_pose *to)
{
    return from && to && !rpb_poses_equal(from, to) && from->count == to->count &&
           memcmp(from->parents, to->parents, from->count * sizeof *from->parents) == 0;
}

// From one rotation to another, the shorter way round.
RPB_INLINE rpb_f4 turn_between(const rpb_link *a, const rpb_link *b)
{
    rpb_f4 start = rpb_f4_load(a->rotation), end = rpb_f4_load(b->rotation);
    rpb_f4 sign =
        rpb_f4_with_sign(rpb_f4_splat(1), rpb_f4_splat(rpb_sum_of_lanes(rpb_f4_mul(start, end))));
    return rpb_f4_sub(rpb_f4_mul(end, sign), start);
}

// Its rotation is left short of unit.
RPB_INLINE void blend_links(const rpb_link *a, const rpb_link *b, float share, rpb_link *blend)
{
    rpb_f4_store(blend->rotation,
                 rpb_f4_add(rpb_f4_load(a->rotation), rpb_f4_scale(turn_between(a, b), share)));
    RPB_UNROLL
    for (int i = 0; i < 3; i++) {
        rpb_f4 start = rpb_f4_load(a->rest.at[i]);
        rpb_f4 way = rpb_f4_sub(rpb_f4_load(b->rest.at[i]), start);
        rpb_f4_store(blend->rest.at[i], rpb_f4_add(start, rpb_f4_scale(way, share)));
    }
}

const rpb_rows *rpb_blender_place(rpb_pose_blender *blender, uint32_t joint)
{
    rpb_kept_rows *kept = &blender->kept;
    uint16_t path[RPB_MAX_JOINT_DEPTH];
    size_t length = 0;
    for (; joint != RPB_ROOT && kept->numbers[joint % RPB_KEPT_JOINTS] != joint;
         joint = blender->poses.parents[joint]) {
        path[length++] = (uint16_t)joint;
        rpb_fetch_joint(&blender->poses, joint);
    }

    const rpb_rows *parent = joint == RPB_ROOT ? NULL : &kept->rows[joint % RPB_KEPT_JOINTS];
    while (length > 0) {
        uint16_t next = path[--length];
        rpb_rows *placed = &kept->rows[next % RPB_KEPT_JOINTS];
        rpb_link link;
        blend_links(&blender->poses.from[next], &blender->poses.to[next], blender->share, &link);
        if (parent) rpb_link_place(&link, parent, placed);
        if (!parent) rpb_link_rows(&link, placed);
        kept->numbers[next % RPB_KEPT_JOINTS] = next;
        parent = placed;
    }
    return parent;
}

rpb_status rpb_pose_blend(const rpb_pose *from, const rpb_pose *to, double share, rpb_pose **pose)
{
    if (!pose) return RPB_ERROR_NULL;
    *pose = NULL;
    if (!from || !to) return RPB_ERROR_NULL;
    if (!(share > 0 && share < 1) || !rpb_poses_blend(from, to)) {
        *pose = rpb_pose_retain((rpb_pose *)(share >= 1 ? to : from));
        return RPB_OK;
    }
    rpb_pose *made = rpb_pose_allocate(&from->allocator, from->count);
    if (!made) return RPB_ERROR_OUT_OF_MEMORY;
    memcpy(made->parents, from->parents, from->count * sizeof *from->parents);
    for (uint32_t i = 0; i < from->count; i++)
        blend_links(&from->links[i], &to->links[i], (float)share, &made->links[i]);
    if (!rpb_pose_place(made)) {
        rpb_pose_release(made);
        return RPB_ERROR_NOT_FINITE;
    }
    for (rpb_link *link = made->links; link < made->links + made->count; link++) {
        rpb_f4 q = rpb_f4_load(link->rotation);
        rpb_f4 length = rpb_f4_sqrt(rpb_f4_splat(rpb_sum_of_lanes(rpb_f4_mul(q, q))));
        rpb_f4_store(link->rotation, rpb_f4_div(q, length));
    }
    *pose = made;
    return RPB_OK;
}

// The square root of the sum of squares, of a map's matrix and of its translation.
typedef struct lengths {
    float matrix, translation;
} lengths;

RPB_INLINE lengths lengths_of(const rpb_rows *map, const rpb_rows *less)
{
    rpb_f4 squares = rpb_f4_splat(0x1p-120f); // Covers those that underflow.
    RPB_UNROLL
    for (int i = 0; i < 3; i++) {
        rpb_f4 row = rpb_f4_load(map->at[i]);
        if (less) row = rpb_f4_sub(row, rpb_f4_load(less->at[i]));
        squares = rpb_f4_add(squares, rpb_f4_mul(row, row));
    }
    return (lengths){rpb_f4_x(rpb_f4_sqrt(rpb_f4_sum3(squares))),
                     rpb_f4_x(rpb_f4_sqrt(rpb_f4_wwww(squares)))};
}

// At least how much either stretch magnifies: the largest sum of a row or a column. That is exact
// for a plain scale, so it does not grow along a limb.
RPB_INLINE float gain_of(const rpb_link *a, const rpb_link *b)
{
    rpb_f4 rows[3], columns[3];
    RPB_UNROLL
    for (int i = 0; i < 3; i++)
        rows[i] = rpb_f4_max(rpb_f4_abs(rpb_f4_load(a->rest.at[i])),
                             rpb_f4_abs(rpb_f4_load(b->rest.at[i])));
    rpb_f4_transpose(rows, columns);
    return rpb_f4_x(
        rpb_f4_max3(rpb_f4_max(rpb_f4_add(rpb_f4_add(rows[0], rows[1]), rows[2]),
                               rpb_f4_add(rpb_f4_add(columns[0], columns[1]), columns[2]))));
}

static float larger(float a, float b)
{
    return a > b ? a : b;
}

// A product of two linear blends leaves the blend of their products by at most a quarter of the
// product of their changes. And a rotation whose quaternions are a gap g apart changes by at most
// 2 g, and leaves its own straight line by at most g^2 / 2. So all that strays is of second order.
static rpb_sway sway_under(const rpb_sway *parent, const rpb_link *a, const rpb_link *b)
{
    const float rounding = 0x1p-18f, more = 1 + rounding;
    rpb_f4 turn = turn_between(a, b);
    float squared_gap = rpb_sum_of_lanes(rpb_f4_mul(turn, turn));
    float swing = 2 * rpb_f4_x(rpb_f4_sqrt(rpb_f4_splat(squared_gap))), gain = gain_of(a, b) * more;
    float length =
        larger(lengths_of(&a->rest, NULL).translation, lengths_of(&b->rest, NULL).translation);
    lengths change = lengths_of(&b->rest, &a->rest);
    float own_bend = swing * change.matrix / 4 + squared_gap / 2 * gain;

    rpb_sway sway = {parent->gain * gain, (parent->distance + parent->gain * length) * more, 0, 0,
                     0};
    sway.bend = parent->change * (swing * gain + change.matrix) / 4 + parent->gain * own_bend +
                parent->bend * gain + rounding * sway.gain;
    sway.drift = parent->change * change.translation / 4 + parent->bend * length + parent->drift +
                 rounding * sway.distance;
    return sway;
}

void rpb_find_sways(const rpb_pose *from, const rpb_pose *to, rpb_sway *sways)
{
    const rpb_sway still = {.gain = 1};
    for (uint32_t i = 0; i < from->count; i++) {
        uint32_t parent = from->parents[i];
        sways[i] = sway_under(parent == RPB_ROOT ? &still : &sways[parent], &from->links[i],
                              &to->links[i]);
        sways[i].change = lengths_of(&to->placed[i], &from->placed[i]).matrix;
    }
}
