// Turns a billboard to its target.
#include "decentraland/scene/billboard.h"

#include "kits/animation/turn.h"

enum { NO_AXES = 0, PITCH = 1, YAW = 2, YAW_AND_PITCH = 3, ROLL = 4 };

// The turn about +Z that comes before a rotation's pitch and yaw.
static rpb_dquat roll_of(rpb_dquat rotation)
{
    rpb_dmat axes = rpb_rotation_matrix(rotation, (rpb_dvec){1, 1, 1});
    // Looking straight up or down, roll is the same as yaw, and these two are only rounding.
    if (fabs(axes.x.y) + fabs(axes.y.y) < 1e-6) return (rpb_dquat){0, 0, 0, 1};
    return rpb_turn_to_point((rpb_dvec){0, 0, 1}, axes.y.y, axes.x.y);
}

rpb_dquat rpb_billboard_rotation(uint32_t mode, rpb_dvec position, rpb_dquat own, rpb_dvec target,
                                 rpb_dquat target_rotation)
{
    rpb_dvec away = rpb_sub(position, target);
    double distance = rpb_length(away);
    if (mode == NO_AXES || distance == 0 || !isfinite(distance)) return own;
    if (mode == PITCH && away.y == 0 && away.z == 0) return own;
    if (mode == PITCH) away.x = 0;
    if (mode == YAW) away.y = 0;
    if (mode == ROLL) away = rpb_rotation_matrix(own, (rpb_dvec){1, 1, 1}).z;
    rpb_dquat facing = rpb_turn_to_face(away, own);
    if (mode <= YAW_AND_PITCH) return facing;
    return rpb_dquat_multiply(facing, roll_of(target_rotation));
}
