// Samples animation clips, after appendix C of glTF 2.0, with only + - * / and square roots.
#include "kits/animation/clip.h"

#include "rayprobe/animation.h"

#include "core/base/compiler.h"
#include "kits/animation/turn.h"

// The three values of a spline's key.
enum { TANGENT_IN, VALUE, TANGENT_OUT, SPLINE_VALUES };

// Some of the floats in each of a channel's values.
typedef struct curve {
    const rpb_model_channel *channel;
    rpb_model_property property;
    const float *values;
    size_t stride;
} curve;

RPB_INLINE rpb_clip_value add_scaled(rpb_clip_value sum, rpb_clip_value v, double factor)
{
    return (rpb_clip_value){sum.x + v.x * factor, sum.y + v.y * factor, sum.z + v.z * factor,
                            sum.w + v.w * factor};
}

// `a` at 0 and `b` at 1.
RPB_INLINE rpb_clip_value mix(rpb_model_property property, rpb_clip_value a, rpb_clip_value b,
                              double t)
{
    if (property == RPB_MODEL_ROTATION) return rpb_turn_between(a, b, t);
    return add_scaled(add_scaled((rpb_clip_value){0}, a, 1 - t), b, t);
}

// Most keys are unit but for a float's rounding, which one step of Newton's takes out.
RPB_INLINE rpb_clip_value normalized(const curve *c, rpb_clip_value v)
{
    if (c->property != RPB_MODEL_ROTATION) return v;
    double excess = (v.x * v.x + v.y * v.y) + (v.z * v.z + v.w * v.w) - 1;
    return fabs(excess) < 0x1p-21 ? add_scaled(v, v, -0.5 * excess) : rpb_dquat_normalize(v);
}

RPB_INLINE rpb_clip_value stored(const curve *c, size_t index)
{
    const float *v = c->values + index * c->stride;
    if (c->property == RPB_MODEL_WEIGHTS) return (rpb_clip_value){v[0], 0, 0, 0};
    return (rpb_clip_value){v[0], v[1], v[2], c->property == RPB_MODEL_ROTATION ? v[3] : 0};
}

RPB_INLINE rpb_clip_value key_value(const curve *c, size_t key)
{
    bool is_spline = c->channel->interpolation == RPB_MODEL_CUBIC_SPLINE;
    return normalized(c, stored(c, is_spline ? key * SPLINE_VALUES + VALUE : key));
}

// Hermite's cubic, a fraction `t` of the `span` seconds from a key to the next.
RPB_INLINE rpb_clip_value spline_value(const curve *c, size_t key, double span, double t)
{
    size_t from = key * SPLINE_VALUES, to = from + SPLINE_VALUES;
    double arrived = t * t * (3 - 2 * t);
    rpb_clip_value sum = {0};
    sum = add_scaled(sum, stored(c, from + VALUE), 1 - arrived);
    sum = add_scaled(sum, stored(c, from + TANGENT_OUT), span * t * (t - 1) * (t - 1));
    sum = add_scaled(sum, stored(c, to + TANGENT_IN), span * t * t * (t - 1));
    return normalized(c, add_scaled(sum, stored(c, to + VALUE), arrived));
}

// How many keys come at or before a time. Exporters nearly always space them evenly.
RPB_INLINE size_t keys_passed(const rpb_model_channel *channel, float seconds)
{
    const float *times = channel->times;
    size_t low = 1, high = channel->key_count - 1;
    if (seconds < times[0]) return 0;
    if (seconds >= times[high]) return high + 1;
    float place = (seconds - times[0]) / (times[high] - times[0]) * (float)(int64_t)high;
    size_t guess = place >= 0 && place < (float)(int64_t)high ? (size_t)(int64_t)place : 0;
    if (guess < high && times[guess] <= seconds && seconds < times[guess + 1]) return guess + 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (times[middle] <= seconds)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

RPB_INLINE rpb_clip_value sample(curve c, double seconds)
{
    // Rounded as the keys were, so that a tick which falls on a step's key has reached it.
    const rpb_model_channel *channel = c.channel;
    size_t next = keys_passed(channel, (float)seconds);
    if (next == 0) return key_value(&c, 0);
    size_t key = next - 1;
    if (next == channel->key_count || channel->interpolation == RPB_MODEL_STEP)
        return key_value(&c, key);

    double span = (double)channel->times[next] - channel->times[key];
    double t = rpb_max(seconds - channel->times[key], 0) / span;
    if (channel->interpolation == RPB_MODEL_CUBIC_SPLINE) return spline_value(&c, key, span, t);
    return mix(c.property, key_value(&c, key), key_value(&c, next), t);
}

rpb_clip_value rpb_clip_sample(const rpb_model_channel *channel, double seconds)
{
    if (channel->property == RPB_MODEL_ROTATION)
        return sample((curve){channel, RPB_MODEL_ROTATION, channel->values, 4}, seconds);
    return sample((curve){channel, RPB_MODEL_POSITION, channel->values, 3}, seconds);
}

rpb_clip_value rpb_clip_sample_weight(const rpb_model_channel *channel, double seconds,
                                      size_t target, size_t count)
{
    return sample((curve){channel, RPB_MODEL_WEIGHTS, channel->values + target, count}, seconds);
}

rpb_status rpb_channel_sample(const rpb_model_channel *channel, double seconds, float *values,
                              size_t count)
{
    if (!channel || !channel->times || !channel->values || !values) return RPB_ERROR_NULL;
    if (isnan(seconds)) return RPB_ERROR_NOT_FINITE;
    bool of_weights = channel->property == RPB_MODEL_WEIGHTS;
    if (channel->key_count == 0 ||
        (!of_weights && count != (channel->property == RPB_MODEL_ROTATION ? 4u : 3u)))
        return RPB_ERROR_ARGUMENT;
    rpb_clip_value v = of_weights ? (rpb_clip_value){0} : rpb_clip_sample(channel, seconds);
    const double parts[4] = {v.x, v.y, v.z, v.w};
    for (size_t i = 0; i < count; i++)
        values[i] =
            (float)(of_weights ? rpb_clip_sample_weight(channel, seconds, i, count).x : parts[i]);
    return RPB_OK;
}

rpb_clip_value rpb_clip_rest(const rpb_model_node *node, rpb_model_property property)
{
    if (property == RPB_MODEL_ROTATION) return rpb_dquat_normalize(rpb_dquat_widen(node->rotation));
    rpb_vec3 v = property == RPB_MODEL_POSITION ? node->position : node->scale;
    return (rpb_clip_value){v.x, v.y, v.z, 0};
}

void rpb_clip_mean_add(rpb_clip_mean *mean, rpb_model_property property, rpb_clip_value value,
                       double weight)
{
    bool is_first = mean->weight == 0;
    mean->weight += weight;
    mean->value = is_first ? value : mix(property, mean->value, value, weight / mean->weight);
}
