// Blends a rig's clips into joints and morph weights, and makes poses of joints.
#include "kits/animation/sample.h"

#include "core/base/memory.h"
#include "kits/animation/clip.h"

enum { PROPERTIES = RPB_MODEL_SCALE + 1 };

rpb_playback rpb_playback_from(uint32_t clip, double time)
{
    return (rpb_playback){.clip = clip, .weight = 1, .time = time};
}

static rpb_status check_playbacks(const rpb_rig *rig, const rpb_playback *playbacks, size_t count)
{
    if (!playbacks && count > 0) return RPB_ERROR_NULL;
    for (size_t i = 0; i < count; i++) {
        if (playbacks[i].clip >= rig->info.clip_count) return RPB_ERROR_INDEX;
        if (!isfinite(playbacks[i].time) || !isfinite(playbacks[i].weight))
            return RPB_ERROR_NOT_FINITE;
        if (playbacks[i].weight < 0) return RPB_ERROR_ARGUMENT;
    }
    return RPB_OK;
}

// fmod is exact, so it is the same everywhere.
static double time_in_clip(const rpb_playback *playback, double duration)
{
    double time = playback->time;
    if (playback->loops && duration > 0) time = fmod(time, duration);
    if (playback->loops && time < 0) time += duration;
    return rpb_min(rpb_max(time, 0), duration);
}

static rpb_clip_value get_property(const rpb_joint *joint, rpb_model_property property)
{
    if (property == RPB_MODEL_ROTATION)
        return rpb_dquat_normalize(rpb_dquat_widen(joint->rotation));
    rpb_vec3 v = property == RPB_MODEL_POSITION ? joint->position : joint->scale;
    return (rpb_clip_value){v.x, v.y, v.z, 0};
}

static void set_property(rpb_joint *joint, rpb_model_property property, rpb_clip_value value)
{
    if (property == RPB_MODEL_ROTATION) joint->rotation = rpb_dquat_narrow(value);
    if (property == RPB_MODEL_POSITION) joint->position = rpb_clip_vector(value);
    if (property == RPB_MODEL_SCALE) joint->scale = rpb_clip_vector(value);
}

// With no `means`, the clip has the joints to itself.
static void play(const rpb_rig *rig, const rpb_playback *playback, rpb_clip_mean *means,
                 rpb_joint *joints)
{
    const rpb_model_clip *clip = &rig->info.clips[playback->clip];
    double time = time_in_clip(playback, clip->duration);
    for (size_t i = 0; i < clip->channel_count && playback->weight > 0; i++) {
        const rpb_model_channel *channel = &clip->channels[i];
        rpb_clip_value value = rpb_clip_sample(channel, time);
        if (means)
            rpb_clip_mean_add(&means[channel->node * PROPERTIES + channel->property],
                              channel->property, value, playback->weight);
        else
            set_property(&joints[channel->node], channel->property, value);
    }
}

rpb_status rpb_rig_sample(const rpb_rig *rig, const rpb_playback *playbacks, size_t count,
                          rpb_joint *joints)
{
    rpb_status status = rig && joints ? check_playbacks(rig, playbacks, count) : RPB_ERROR_NULL;
    if (status != RPB_OK) return status;
    bool blends = count > 1 || (count == 1 && playbacks->weight < 1);
    size_t mean_count = blends ? rig->info.joint_count * PROPERTIES : 0;
    rpb_clip_mean *means = blends ? rpb_allocate(&rig->allocator, mean_count, sizeof *means) : NULL;
    if (blends && !means) return RPB_ERROR_OUT_OF_MEMORY;
    if (means) memset(means, 0, mean_count * sizeof *means);

    memcpy(joints, rig->info.rest, rig->info.joint_count * sizeof *joints);
    for (size_t i = 0; i < count; i++)
        play(rig, &playbacks[i], means, joints);
    for (size_t i = 0; i < mean_count; i++) {
        rpb_joint *joint = &joints[i / PROPERTIES];
        rpb_model_property property = (rpb_model_property)(i % PROPERTIES);
        if (means[i].weight == 0) continue;
        if (means[i].weight < 1)
            rpb_clip_mean_finish(&means[i], property, get_property(joint, property));
        set_property(joint, property, means[i].value);
    }
    rpb_release(&rig->allocator, means, mean_count, sizeof *means);
    return RPB_OK;
}

bool rpb_rig_sample_weights(const rpb_rig *rig, const rpb_rig_part *part,
                            const rpb_playback *playbacks, size_t count, float *weights)
{
    const rpb_model_mesh *mesh = part->mesh;
    bool has_moved = false;
    for (size_t target = 0; target < mesh->morph_count; target++) {
        rpb_clip_mean mean = {0};
        for (size_t i = 0; i < count; i++) {
            const rpb_model_clip *clip = &rig->info.clips[playbacks[i].clip];
            double time = time_in_clip(&playbacks[i], clip->duration);
            for (size_t c = 0; c < clip->morph_channel_count && playbacks[i].weight > 0; c++) {
                const rpb_model_channel *channel = &clip->morph_channels[c];
                if (channel->node != part->joint) continue;
                rpb_clip_value value =
                    rpb_clip_sample_weight(channel, time, target, mesh->morph_count);
                rpb_clip_mean_add(&mean, RPB_MODEL_WEIGHTS, value, playbacks[i].weight);
            }
        }
        rpb_clip_mean_finish(&mean, RPB_MODEL_WEIGHTS,
                             (rpb_clip_value){.x = mesh->morph_weights[target]});
        weights[target] = (float)mean.value.x;
        has_moved |= weights[target] != mesh->morph_weights[target];
    }
    return has_moved;
}

// An rpb_joint cannot shear, so such a rig's poses are made from whole transforms.
static void place_sheared(const rpb_rig *rig, const rpb_joint *joints, rpb_transform *placed)
{
    for (size_t i = 0; i < rig->info.joint_count; i++) {
        rpb_transform own =
            rpb_transform_from(joints[i].position, joints[i].rotation, joints[i].scale);
        placed[i] = rpb_transform_multiply(&own, &rig->shears[i]);
        uint32_t parent = rig->info.parents[i];
        if (parent != RPB_NO_JOINT) placed[i] = rpb_transform_multiply(&placed[parent], &placed[i]);
    }
}

rpb_status rpb_rig_pose(const rpb_rig *rig, const rpb_joint *joints, rpb_pose **pose)
{
    if (pose) *pose = NULL;
    if (!rig || !joints) return RPB_ERROR_NULL;
    rpb_pose_desc desc = {&rig->allocator, rig->info.joint_count, rig->info.parents, joints, NULL};
    if (!rig->shears) return rpb_pose_create(&desc, pose);

    rpb_transform *placed = rpb_allocate(&rig->allocator, desc.joint_count, sizeof *placed);
    if (!placed) return RPB_ERROR_OUT_OF_MEMORY;
    place_sheared(rig, joints, placed);
    desc.joints = NULL;
    desc.transforms = placed;
    rpb_status status = rpb_pose_create(&desc, pose);
    rpb_release(&rig->allocator, placed, desc.joint_count, sizeof *placed);
    return status;
}
