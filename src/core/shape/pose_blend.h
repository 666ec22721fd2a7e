// Between two poses: where a joint is at one moment, and how far it can stray over all of them.
#pragma once

#include "core/shape/pose.h"

// Whether two poses differ, and have the same parents. Either may be NULL.
bool rpb_poses_blend(const rpb_pose *from, const rpb_pose *to);

enum { RPB_KEPT_JOINTS = 64 };

// Matrices that have been worked out, each in the place that its number gives.
typedef struct rpb_kept_rows {
    uint16_t numbers[RPB_KEPT_JOINTS];
    rpb_rows rows[RPB_KEPT_JOINTS];
} rpb_kept_rows;

static inline void rpb_kept_rows_clear(rpb_kept_rows *kept)
{
    for (size_t i = 0; i < RPB_KEPT_JOINTS; i++)
        kept->numbers[i] = RPB_MAX_JOINTS;
}

// What a blend reads of two poses.
typedef struct rpb_pose_pair {
    const rpb_link *from, *to;
    const uint16_t *parents;
    uint32_t count;
} rpb_pose_pair;

static inline rpb_pose_pair rpb_pair_poses(const rpb_pose *from, const rpb_pose *to)
{
    return (rpb_pose_pair){from->links, to->links, from->parents, from->count};
}

// An old tick's poses have left the caches, and one miss for each joint would cost more than all
// else.
RPB_INLINE void rpb_fetch_joint(const rpb_pose_pair *poses, uint32_t joint)
{
    RPB_PREFETCH(&poses->from[joint]);
    RPB_PREFETCH(&poses->to[joint]);
}

// Starts fetching the parents, and the first joints, from which most others hang.
RPB_INLINE void rpb_fetch_trunk(const rpb_pose_pair *poses)
{
    enum { TRUNK_JOINTS = 6 };
    rpb_fetch_lines(poses->parents, 0, 2);
    rpb_fetch_lines(poses->from, 0, TRUNK_JOINTS);
    rpb_fetch_lines(poses->to, 0, TRUNK_JOINTS);
}

// A query may not allocate, so it blends only the joints that it asks for, with their parents.
typedef struct rpb_pose_blender {
    rpb_pose_pair poses;
    float share;
    rpb_kept_rows kept;
} rpb_pose_blender;

static inline void rpb_blender_start(rpb_pose_blender *blender, rpb_pose_pair poses, double share)
{
    blender->poses = poses;
    blender->share = (float)share;
    rpb_kept_rows_clear(&blender->kept);
}

// The joint as rpb_pose_blend places it. The result lasts until the next call.
const rpb_rows *rpb_blender_place(rpb_pose_blender *blender, uint32_t joint);

// Bounds on a joint over the whole of a blend, with its rounding.
typedef struct rpb_sway {
    float gain, distance; // How much it can magnify, and how far it can be from the origin.
    float change;         // Of its matrix, from one end to the other.
    float bend, drift;    // See rpb_sway_stray.
} rpb_sway;

// How far from the straight line between its ends a point can go, at this radius from the joint.
static inline float rpb_sway_stray(const rpb_sway *sway, float radius)
{
    return sway->bend * radius + sway->drift;
}

// Writes one for each joint.
void rpb_find_sways(const rpb_pose *from, const rpb_pose *to, rpb_sway *sways);
