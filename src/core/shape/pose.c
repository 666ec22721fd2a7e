// Makes a pose from joints in their parents' spaces, or in the figure's.
#include "core/shape/pose.h"

#include "core/base/blend.h"
#include "core/base/memory.h"
#include "core/base/rotation.h"

enum { HEADER_LINES = (sizeof(rpb_pose) + RPB_CACHE_LINE - 1) / RPB_CACHE_LINE };

static size_t arrays_size(uint32_t count)
{
    return count * (sizeof(rpb_link) + sizeof(rpb_rows) + sizeof(uint16_t));
}

rpb_pose *rpb_pose_allocate(const rpb_allocator *allocator, uint32_t count)
{
    size_t lines = HEADER_LINES + (arrays_size(count) + RPB_CACHE_LINE - 1) / RPB_CACHE_LINE;
    rpb_pose *pose = rpb_allocate(allocator, lines, RPB_CACHE_LINE);
    if (!pose) return NULL;
    *pose = (rpb_pose){.count = count, .allocator = *allocator, .memory = lines * RPB_CACHE_LINE};
    pose->links = (rpb_link *)((char *)pose + (size_t)HEADER_LINES * RPB_CACHE_LINE);
    pose->placed = (rpb_rows *)(pose->links + count);
    pose->parents = (uint16_t *)(pose->placed + count);
    rpb_references_init(&pose->references);
    return pose;
}

rpb_pose *rpb_pose_retain(rpb_pose *pose)
{
    if (pose) rpb_references_add(&pose->references);
    return pose;
}

void rpb_pose_release(rpb_pose *pose)
{
    if (!pose || !rpb_references_drop(&pose->references)) return;
    rpb_allocator allocator = pose->allocator;
    rpb_release(&allocator, pose, pose->memory / RPB_CACHE_LINE, RPB_CACHE_LINE);
}

// Their three arrays follow one another.
bool rpb_poses_equal(const rpb_pose *a, const rpb_pose *b)
{
    return a == b || (a && b && a->count == b->count &&
                      memcmp(a->links, b->links, arrays_size(a->count)) == 0);
}

bool rpb_pose_place(rpb_pose *pose)
{
    rpb_f4 zero = rpb_f4_splat(0), poison = zero; // NaN unless all is finite.
    for (uint32_t i = 0; i < pose->count; i++) {
        uint32_t parent = pose->parents[i];
        if (parent == RPB_ROOT) rpb_link_rows(&pose->links[i], &pose->placed[i]);
        if (parent != RPB_ROOT)
            rpb_link_place(&pose->links[i], &pose->placed[parent], &pose->placed[i]);
        for (int k = 0; k < 3; k++)
            poison = rpb_f4_add(poison, rpb_f4_mul(rpb_f4_load(pose->placed[i].at[k]), zero));
    }
    return rpb_f4_at_most(poison, zero) == 15;
}

// The array of parents first holds their depths.
static rpb_status take_parents(rpb_pose *pose, const uint32_t *parents)
{
    uint16_t *depths = pose->parents;
    for (uint32_t i = 0; i < pose->count; i++) {
        if (parents[i] != RPB_NO_JOINT && parents[i] >= i) return RPB_ERROR_INDEX;
        depths[i] = (uint16_t)(parents[i] == RPB_NO_JOINT ? 1 : depths[parents[i]] + 1);
        if (depths[i] > RPB_MAX_JOINT_DEPTH) return RPB_ERROR_LIMIT;
    }
    for (uint32_t i = 0; i < pose->count; i++)
        pose->parents[i] = (uint16_t)(parents[i] == RPB_NO_JOINT ? RPB_ROOT : parents[i]);
    return RPB_OK;
}

static rpb_status take_joints(rpb_pose *pose, const rpb_joint *joints)
{
    for (uint32_t i = 0; i < pose->count; i++) {
        rpb_dquat q = rpb_dquat_widen(joints[i].rotation);
        double shrink = 1 / sqrt((q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w));
        rpb_vec3 s = joints[i].scale, p = joints[i].position;
        rpb_link *link = &pose->links[i];
        rpb_f4_store(link->rotation,
                     rpb_f4_narrow(q.x * shrink, q.y * shrink, q.z * shrink, q.w * shrink));
        link->rest = (rpb_rows){{{s.x, 0, 0, p.x}, {0, s.y, 0, p.y}, {0, 0, s.z, p.z}}};
    }
    return rpb_pose_place(pose) ? RPB_OK : RPB_ERROR_NOT_FINITE;
}

// False if the parent is too flat to be undone, as one is that is scaled to nothing.
static bool find_local(const rpb_transform *parent, const rpb_transform *joint,
                       rpb_transform *local)
{
    rpb_dmat m = rpb_linear_part(parent), cofactors = rpb_cofactors(&m);
    double determinant = rpb_dot(m.x, cofactors.x);
    double size = rpb_max(rpb_largest(m.x), rpb_max(rpb_largest(m.y), rpb_largest(m.z)));
    if (!(fabs(determinant) > 0x1p-26 * size * size * size)) return false;
    rpb_dmat rows = rpb_inverse_rows(&cofactors, determinant);
    rpb_dvec offset = rpb_sub(rpb_widen(joint->position), rpb_widen(parent->position));
    *local = (rpb_transform){rpb_narrow(rpb_apply_transposed(&rows, rpb_widen(joint->x))),
                             rpb_narrow(rpb_apply_transposed(&rows, rpb_widen(joint->y))),
                             rpb_narrow(rpb_apply_transposed(&rows, rpb_widen(joint->z))),
                             rpb_narrow(rpb_apply_transposed(&rows, offset))};
    return rpb_transform_is_finite(local);
}

// A joint that has no place in its parent's space becomes a root.
static rpb_status take_transforms(rpb_pose *pose, const rpb_transform *transforms)
{
    for (uint32_t i = 0; i < pose->count; i++) {
        if (!rpb_transform_is_finite(&transforms[i])) return RPB_ERROR_NOT_FINITE;
        rpb_transform local, rest;
        uint32_t parent = pose->parents[i];
        if (parent == RPB_ROOT || !find_local(&transforms[parent], &transforms[i], &local)) {
            pose->parents[i] = RPB_ROOT;
            local = transforms[i];
        }
        rpb_quat q = rpb_transform_split(&local, &rest);
        pose->links[i] = (rpb_link){{q.x, q.y, q.z, q.w}, rpb_rows_of(&rest)};
        pose->placed[i] = rpb_rows_of(&transforms[i]);
    }
    return RPB_OK;
}

static rpb_status check_desc(const rpb_pose_desc *desc)
{
    if (!desc) return RPB_ERROR_NULL;
    if (desc->joint_count > RPB_MAX_JOINTS) return RPB_ERROR_LIMIT;
    if (desc->joints && desc->transforms) return RPB_ERROR_ARGUMENT;
    bool is_whole = desc->parents && (desc->joints || desc->transforms);
    return is_whole || desc->joint_count == 0 ? RPB_OK : RPB_ERROR_NULL;
}

rpb_status rpb_pose_create(const rpb_pose_desc *desc, rpb_pose **pose)
{
    if (!pose) return RPB_ERROR_NULL;
    *pose = NULL;
    rpb_allocator allocator;
    rpb_status status = check_desc(desc);
    if (status == RPB_OK) status = rpb_allocator_choose(desc->allocator, &allocator);
    if (status != RPB_OK) return status;

    rpb_pose *made = rpb_pose_allocate(&allocator, (uint32_t)desc->joint_count);
    if (!made) return RPB_ERROR_OUT_OF_MEMORY;
    status = take_parents(made, desc->parents);
    if (status == RPB_OK)
        status = desc->joints ? take_joints(made, desc->joints)
                              : take_transforms(made, desc->transforms);
    if (status == RPB_OK) {
        *pose = made;
    } else {
        rpb_pose_release(made);
    }
    return status;
}

rpb_status rpb_pose_get_joint(const rpb_pose *pose, uint32_t joint, rpb_transform *transform)
{
    if (!pose || !transform) return RPB_ERROR_NULL;
    if (joint >= pose->count) return RPB_ERROR_INDEX;
    *transform = rpb_rows_transform(&pose->placed[joint]);
    return RPB_OK;
}
