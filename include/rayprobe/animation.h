// Animated figures: a model's clips sampled into poses, and its meshes and hitboxes in a world.
//
//     rpb_rig_create(model, NULL, &rig);
//     rpb_figure figure = rpb_figure_from(id);
//     rpb_rig_add(rig, world, &figure);
//     ...
//     rpb_playback run = rpb_playback_from(rpb_rig_find_clip(rig, "Run"), seconds);
//     rpb_rig_animate(rig, world, id, &run, 1, &place, 0);
//
// Every node of the model is a joint, with the same number. A rig never changes, so it serves any
// number of figures, worlds and threads. Its results are the same bits on every processor.
#ifndef RAYPROBE_ANIMATION_H
#define RAYPROBE_ANIMATION_H

#include "skin.h"

typedef struct rpb_rig rpb_rig;

typedef struct rpb_rig_options {
    const rpb_allocator *allocator; ///< NULL for the C library's. It serves shapes and poses too.
    /// A joint with less than this share of the surface has no hitbox, and its parent's takes that
    /// in. 0 for 0.01, which makes one hitbox of a hand and its fingers.
    float least_hitbox_area;
} rpb_rig_options;

/// Copies what it needs of a model, or sets `*rig` to NULL and returns the cause.
RPB_API rpb_status rpb_rig_create(const rpb_model *model, const rpb_rig_options *options,
                                  rpb_rig **rig);

/// Frees a rig. Worlds keep the figures that they were given. NULL is allowed.
RPB_API void rpb_rig_destroy(rpb_rig *rig);

/// A capsule that follows the part of the surface that a joint moves most, as it is at rest.
typedef struct rpb_hitbox {
    uint32_t joint;
    uint32_t part;        ///< Of its collider. Those of hitboxes follow the model's.
    float radius, height; ///< As in rpb_capsule_desc, in the model's units.
    rpb_transform offset; ///< From the capsule's space to the joint's.
} rpb_hitbox;

/// Its arrays last as long as the rig.
typedef struct rpb_rig_info {
    size_t joint_count;
    const char *const *joint_names;
    const uint32_t *parents; ///< For rpb_pose_desc.
    const rpb_joint *rest;
    const rpb_model_clip *clips;
    size_t clip_count;
    const rpb_hitbox *hitboxes;
    size_t hitbox_count;
    uint32_t free_part; ///< No figure of the rig uses this part or any higher.
} rpb_rig_info;

/// NULL for no rig.
RPB_API const rpb_rig_info *rpb_rig_get_info(const rpb_rig *rig);

/// The first joint of that name, or RPB_NO_JOINT.
RPB_API uint32_t rpb_rig_find_joint(const rpb_rig *rig, const char *name);

/// The first clip of that name, or RPB_MODEL_NONE.
RPB_API uint32_t rpb_rig_find_clip(const rpb_rig *rig, const char *name);

/// One clip at one time. Start from rpb_playback_from(), since `weight` is literal.
typedef struct rpb_playback {
    uint32_t clip;
    /// 0 or more. A property is the weighted mean of the clips that drive it. Where their weights
    /// add up to less than 1, its rest has the remainder.
    float weight;
    double time; ///< In seconds. It is clamped to the clip,
    bool loops;  ///< or else wrapped.
} rpb_playback;

/// With a weight of 1, and no loop.
RPB_API rpb_playback rpb_playback_from(uint32_t clip, double time);

/// Blends clips into one value for each joint, which you may change before rpb_rig_pose.
/// @return RPB_ERROR_INDEX for a clip that the rig lacks. On failure `joints` is untouched.
RPB_API rpb_status rpb_rig_sample(const rpb_rig *rig, const rpb_playback *playbacks, size_t count,
                                  rpb_joint *joints);

/// Makes a pose, for rpb_world_pose, from one value for each joint.
RPB_API rpb_status rpb_rig_pose(const rpb_rig *rig, const rpb_joint *joints, rpb_pose **pose);

/// One figure in a world. Start from rpb_figure_from(), since all its fields are literal.
typedef struct rpb_figure {
    uint64_t id;
    uint32_t layers;        ///< Of the model's meshes, each with its own part; 0 leaves them out.
    uint32_t hitbox_layers; ///< 0 leaves the hitboxes out.
    rpb_transform transform;
} rpb_figure;

/// With its meshes on layer 1, no hitboxes, and the identity transform.
RPB_API rpb_figure rpb_figure_from(uint64_t id);

/// Adds a figure at rest, or on failure none of it. If it has no skin it gets an empty one, to
/// carry its pose. rpb_world_remove_id takes it out.
RPB_API rpb_status rpb_rig_add(const rpb_rig *rig, rpb_world *world, const rpb_figure *figure);

/// rpb_rig_sample, rpb_rig_pose and rpb_world_pose in one. It also refits each mesh whose morph
/// targets the clips have moved. On failure the figure stays as it was.
RPB_API rpb_status rpb_rig_animate(const rpb_rig *rig, rpb_world *world, uint64_t id,
                                   const rpb_playback *playbacks, size_t count,
                                   const rpb_transform *transform, uint32_t flags);

/// Samples one channel of a model, with no rig.
/// @param count How many floats a value has: 3, 4 for a rotation, or a mesh's `morph_count`.
RPB_API rpb_status rpb_channel_sample(const rpb_model_channel *channel, double seconds,
                                      float *values, size_t count);

#endif
