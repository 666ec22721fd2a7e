// Checks and samples animation clips, after appendix C of glTF 2.0.
#include "kits/animation/clip.h"

#include "kits/animation/turn.h"

// The three values of a spline's key.
enum { TANGENT_IN, VALUE, TANGENT_OUT, SPLINE_VALUES };

// A model with more nodes is taken to move, so that finding out needs no allocation.
enum { MOST_NODES_TRACED = 1 << 15 };

static size_t value_width(const rpb_model_channel *channel)
{
    return channel->property == RPB_MODEL_ROTATION ? 4 : 3;
}

static size_t values_per_key(const rpb_model_channel *channel)
{
    return channel->interpolation == RPB_MODEL_CUBIC_SPLINE ? SPLINE_VALUES : 1;
}

static bool channel_is_valid(const rpb_model_channel *channel, size_t node_count)
{
    if (channel->node >= node_count || (unsigned)channel->property > RPB_MODEL_SCALE ||
        (unsigned)channel->interpolation > RPB_MODEL_CUBIC_SPLINE)
        return false;
    size_t floats_per_key = value_width(channel) * values_per_key(channel);
    if (channel->key_count == 0 || channel->key_count > SIZE_MAX / floats_per_key ||
        !channel->times || !channel->values)
        return false;
    for (size_t i = 0; i < channel->key_count; i++)
        if (!isfinite(channel->times[i]) || (i > 0 && channel->times[i] < channel->times[i - 1]))
            return false;
    for (size_t i = 0; i < channel->key_count * floats_per_key; i++)
        if (!isfinite(channel->values[i])) return false;
    return true;
}

bool rpb_clips_are_valid(const rpb_model *model)
{
    if (model->clip_count > 0 && !model->clips) return false;
    for (size_t i = 0; i < model->clip_count; i++) {
        const rpb_model_clip *clip = &model->clips[i];
        if (!clip->name || !isfinite(clip->duration) || clip->duration < 0) return false;
        if (clip->channel_count > 0 && !clip->channels) return false;
        for (size_t c = 0; c < clip->channel_count; c++)
            if (!channel_is_valid(&clip->channels[c], model->node_count)) return false;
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

static rpb_clip_value add_scaled(rpb_clip_value sum, rpb_clip_value v, double factor)
{
    return (rpb_clip_value){sum.x + v.x * factor, sum.y + v.y * factor, sum.z + v.z * factor,
                            sum.w + v.w * factor};
}

static rpb_clip_value normalized(const rpb_model_channel *channel, rpb_clip_value value)
{
    return channel->property == RPB_MODEL_ROTATION ? rpb_dquat_normalize(value) : value;
}

static rpb_clip_value stored(const rpb_model_channel *channel, size_t index)
{
    size_t width = value_width(channel);
    const float *v = channel->values + index * width;
    return (rpb_clip_value){v[0], v[1], v[2], width == 4 ? v[3] : 0};
}

static rpb_clip_value key_value(const rpb_model_channel *channel, size_t key)
{
    bool is_spline = channel->interpolation == RPB_MODEL_CUBIC_SPLINE;
    return normalized(channel, stored(channel, is_spline ? key * SPLINE_VALUES + VALUE : key));
}

// Hermite's cubic, a fraction `t` of the `span` seconds from a key to the next.
static rpb_clip_value spline_value(const rpb_model_channel *channel, size_t key, double span,
                                   double t)
{
    size_t from = key * SPLINE_VALUES, to = from + SPLINE_VALUES;
    double arrived = t * t * (3 - 2 * t);
    rpb_clip_value sum = {0};
    sum = add_scaled(sum, stored(channel, from + VALUE), 1 - arrived);
    sum = add_scaled(sum, stored(channel, from + TANGENT_OUT), span * t * (t - 1) * (t - 1));
    sum = add_scaled(sum, stored(channel, to + TANGENT_IN), span * t * t * (t - 1));
    return normalized(channel, add_scaled(sum, stored(channel, to + VALUE), arrived));
}

// How many keys come at or before a time.
static size_t keys_passed(const rpb_model_channel *channel, double seconds)
{
    size_t low = 0, high = channel->key_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (channel->times[middle] <= seconds)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rpb_clip_value rpb_clip_sample(const rpb_model_channel *channel, double seconds)
{
    // Rounded as the keys were, so that a tick which falls on a step's key has reached it.
    size_t next = keys_passed(channel, (float)seconds);
    if (next == 0) return key_value(channel, 0);
    size_t key = next - 1;
    if (next == channel->key_count || channel->interpolation == RPB_MODEL_STEP)
        return key_value(channel, key);

    double span = (double)channel->times[next] - channel->times[key];
    double t = rpb_max(seconds - channel->times[key], 0) / span;
    if (channel->interpolation == RPB_MODEL_CUBIC_SPLINE)
        return spline_value(channel, key, span, t);
    return rpb_clip_mix(channel->property, key_value(channel, key), key_value(channel, next), t);
}

rpb_clip_value rpb_clip_mix(rpb_model_property property, rpb_clip_value a, rpb_clip_value b,
                            double t)
{
    if (property == RPB_MODEL_ROTATION) return rpb_turn_between(a, b, t);
    return add_scaled(add_scaled((rpb_clip_value){0}, a, 1 - t), b, t);
}

rpb_clip_value rpb_clip_rest(const rpb_model_node *node, rpb_model_property property)
{
    if (property == RPB_MODEL_ROTATION) return rpb_dquat_normalize(rpb_dquat_widen(node->rotation));
    rpb_vec3 v = property == RPB_MODEL_POSITION ? node->position : node->scale;
    return (rpb_clip_value){v.x, v.y, v.z, 0};
}
