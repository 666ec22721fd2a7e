// Checks a model that may come from anyone's loader.
#include "kits/animation/check.h"

#include "core/base/vector.h"

// A model with more nodes is taken to move, so that finding out needs no allocation.
enum { MOST_NODES_TRACED = 1 << 15 };

bool rpb_nodes_are_valid(const rpb_model *model)
{
    if ((model->node_count > 0 && !model->nodes) || (model->mesh_count > 0 && !model->meshes))
        return false;
    for (size_t i = 0; i < model->node_count; i++) {
        const rpb_model_node *node = &model->nodes[i];
        if ((node->parent != RPB_MODEL_NONE && node->parent >= i) ||
            (node->mesh != RPB_MODEL_NONE && node->mesh >= model->mesh_count))
            return false;
    }
    return true;
}

static size_t floats_per_key(const rpb_model *model, const rpb_model_channel *channel)
{
    uint32_t mesh = model->nodes[channel->node].mesh;
    size_t width = channel->property == RPB_MODEL_ROTATION ? 4 : 3;
    if (channel->property == RPB_MODEL_WEIGHTS)
        width = mesh == RPB_MODEL_NONE ? 0 : model->meshes[mesh].morph_count;
    return width * (channel->interpolation == RPB_MODEL_CUBIC_SPLINE ? 3 : 1);
}

size_t rpb_channel_value_count(const rpb_model *model, const rpb_model_channel *channel)
{
    return channel->key_count * floats_per_key(model, channel);
}

static bool channel_is_valid(const rpb_model *model, const rpb_model_channel *channel)
{
    if (channel->node >= model->node_count || (unsigned)channel->property > RPB_MODEL_WEIGHTS ||
        (unsigned)channel->interpolation > RPB_MODEL_CUBIC_SPLINE)
        return false;
    size_t width = floats_per_key(model, channel);
    if (width == 0 || channel->key_count == 0 || channel->key_count > SIZE_MAX / width ||
        !channel->times || !channel->values)
        return false;
    for (size_t i = 0; i < channel->key_count; i++)
        if (!isfinite(channel->times[i]) || (i > 0 && channel->times[i] < channel->times[i - 1]))
            return false;
    for (size_t i = 0; i < channel->key_count * width; i++)
        if (!isfinite(channel->values[i])) return false;
    return true;
}

static bool channels_are_valid(const rpb_model *model, const rpb_model_channel *channels,
                               size_t count, bool of_weights)
{
    for (size_t i = 0; i < count; i++)
        if (!channels || !channel_is_valid(model, &channels[i]) ||
            (channels[i].property == RPB_MODEL_WEIGHTS) != of_weights)
            return false;
    return true;
}

bool rpb_clips_are_valid(const rpb_model *model)
{
    if (model->clip_count > 0 && !model->clips) return false;
    for (size_t i = 0; i < model->clip_count; i++) {
        const rpb_model_clip *clip = &model->clips[i];
        if (!clip->name || !isfinite(clip->duration) || clip->duration < 0 ||
            !channels_are_valid(model, clip->channels, clip->channel_count, false) ||
            !channels_are_valid(model, clip->morph_channels, clip->morph_channel_count, true))
            return false;
    }
    return true;
}

static void set_bit(uint64_t *bits, size_t index)
{
    bits[index / 64] |= UINT64_C(1) << index % 64;
}

static bool has_bit(const uint64_t *bits, size_t index)
{
    return bits[index / 64] >> index % 64 & 1;
}

bool rpb_clips_move_meshes(const rpb_model *model)
{
    if (model->clip_count == 0) return false;
    if (model->node_count > MOST_NODES_TRACED) return true;
    uint64_t moving[MOST_NODES_TRACED / 64] = {0};
    for (size_t i = 0; i < model->clip_count; i++)
        for (size_t c = 0; c < model->clips[i].channel_count; c++)
            set_bit(moving, model->clips[i].channels[c].node);
    for (size_t i = 0; i < model->node_count; i++) {
        const rpb_model_node *node = &model->nodes[i];
        if (node->parent != RPB_MODEL_NONE && has_bit(moving, node->parent)) set_bit(moving, i);
        if (has_bit(moving, i) && node->mesh != RPB_MODEL_NONE && !node->is_skinned) return true;
    }
    return false;
}
