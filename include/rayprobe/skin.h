// Poses, the skins that they bend, and the colliders that follow their joints. animation.h makes
// all of these from a model.
//
// A skin is a surface. It answers every query just as a mesh of its posed triangles does, but a new
// pose costs only its joints: a query works out the few vertices that it reaches.
#ifndef RAYPROBE_SKIN_H
#define RAYPROBE_SKIN_H

#include "cast.h"
#include "model.h"

/// The most joints in a pose or a skin, and the most from a root to a tip.
#define RPB_MAX_JOINTS 65535u
#define RPB_MAX_JOINT_DEPTH 512u

/// The most joints that one vertex can name.
#define RPB_MAX_INFLUENCES 32u

/// Where each joint of a figure is. Like a shape it is immutable, and counted by reference.
typedef struct rpb_pose rpb_pose;

/// A joint in its parent's space. It scales first, then rotates, then moves.
typedef struct rpb_joint {
    rpb_vec3 position;
    rpb_quat rotation;
    rpb_vec3 scale;
} rpb_joint;

typedef struct rpb_pose_desc {
    const rpb_allocator *allocator; ///< NULL for the C library's.
    size_t joint_count;
    const uint32_t *parents;         ///< For each joint: an earlier one, or RPB_NO_JOINT.
    const rpb_joint *joints;         ///< Each in its parent's space;
    const rpb_transform *transforms; ///< or, in place of those, each in the figure's.
} rpb_pose_desc;

/// Gives the caller one reference, or sets `*pose` to NULL and returns the cause.
RPB_API rpb_status rpb_pose_create(const rpb_pose_desc *desc, rpb_pose **pose);

/// The pose `share` of the way between two others, as a history works it out. Each joint is blended
/// in its parent's space, so limbs keep their length. It is `from` for a share of 0 or less, and
/// `to` for 1 or more. In between it is still `from` if their joints have other parents.
RPB_API rpb_status rpb_pose_blend(const rpb_pose *from, const rpb_pose *to, double share,
                                  rpb_pose **pose);

/// As rpb_shape_retain and rpb_shape_release.
RPB_API rpb_pose *rpb_pose_retain(rpb_pose *pose);
RPB_API void rpb_pose_release(rpb_pose *pose);

/// From a joint's space to the figure's.
/// @return RPB_ERROR_INDEX if the pose has no such joint.
RPB_API rpb_status rpb_pose_get_joint(const rpb_pose *pose, uint32_t joint,
                                      rpb_transform *transform);

/// Linear blend skinning, as in glTF. All zeros is a skin with no triangles, which can still carry
/// a pose for attached colliders.
typedef struct rpb_skin_desc {
    rpb_mesh_desc mesh; ///< As it was bound. Its allocator serves each pose of the skin too.
    /// That many for each vertex, each naming one of `joints`. Weights are scaled to add up to 1.
    const rpb_model_influence *influences;
    size_t influences_per_vertex;
    const rpb_model_joint *joints; ///< The `node` of each is a joint of the poses.
    size_t joint_count;
    uint32_t node;    ///< The joint of the poses that places any vertex with no weight.
    bool is_mirrored; ///< Fronts are clockwise, as they become where every joint mirrors.
} rpb_skin_desc;

/// Makes a skin in the pose that it was bound in. rpb_shape_refit gives it morphed vertices.
RPB_API rpb_status rpb_shape_skin(const rpb_skin_desc *desc, rpb_shape **shape);

/// The same skin in another pose. The two share their triangles, and either may be released first.
/// @return RPB_ERROR_ARGUMENT for another type of shape, RPB_ERROR_INDEX if the pose lacks a joint
/// that it needs, and RPB_ERROR_LIMIT if a vertex could go beyond 1e18.
RPB_API rpb_status rpb_skin_pose(const rpb_shape *skin, const rpb_pose *pose, rpb_shape **shape);

/// A shape that rpb_world_pose puts on a joint: a hitbox, a helmet or a weapon. It is otherwise
/// just like `original`, which may be of any type but a skin, and may then be released. Added to an
/// id that has a posed skin, it starts on its joint, whatever transform it is given.
/// @param offset From the shape's space to the joint's, which has the joint's scale; NULL for none.
RPB_API rpb_status rpb_shape_attach(const rpb_shape *original, uint32_t joint,
                                    const rpb_transform *offset, rpb_shape **shape);

/// Poses every skin among an id's parts, and moves every attached part to its joint, or on failure
/// does neither. Other parts stay as they are. A history blends all of them through the joints.
/// @param transform From the figure's space to the world's. With NULL it stays that of the skin
/// with the lowest part.
/// @param flags rpb_move_flag bits. The figure also jumps if that skin has been teleported.
/// @return RPB_ERROR_NOT_FOUND if the id has no skin, which it needs to carry the pose.
RPB_API rpb_status rpb_world_pose(rpb_world *world, uint64_t id, const rpb_pose *pose,
                                  const rpb_transform *transform, uint32_t flags);

/// From a joint's space to the world's, by the pose of the id's skin with the lowest part. In a
/// snapshot of a history it is where the joint was then.
/// @return RPB_ERROR_NOT_FOUND if there is no such skin, and RPB_ERROR_INDEX for no such joint.
RPB_API rpb_status rpb_world_get_joint(const rpb_world *world, uint64_t id, uint32_t joint,
                                       rpb_transform *transform);

#endif
