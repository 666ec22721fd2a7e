// Reads glTF animations into clips, leaving out the channels that are broken.
#include "io/model/gltf/accessor.h"

#include <math.h>

// Each may have tried to load a whole buffer, so a file gets only so many.
enum { MOST_BROKEN_CHANNELS = 64 };

typedef struct clip_reading {
    const json_t *samplers;
    float duration;
    int broken_channels; // In the whole file.
} clip_reading;

// Leaves the channel's node as RPB_MODEL_NONE unless it moves one of the model's.
static rpb_status read_target(rpb_gltf *gltf, const json_t *target, rpb_model_channel *channel)
{
    const char *path = rpb_gltf_string(target, "path");
    channel->node = RPB_MODEL_NONE;
    if (strcmp(path, "translation") == 0)
        channel->property = RPB_MODEL_POSITION;
    else if (strcmp(path, "rotation") == 0)
        channel->property = RPB_MODEL_ROTATION;
    else if (strcmp(path, "scale") == 0)
        channel->property = RPB_MODEL_SCALE;
    else if (strcmp(path, "weights") == 0)
        channel->property = RPB_MODEL_WEIGHTS;
    else
        return RPB_OK;
    const json_t *node = json_object_get(target, "node");
    bool of_weights = channel->property == RPB_MODEL_WEIGHTS;
    if (!node || (of_weights && gltf->reader->skips_morph_channels)) return RPB_OK;

    uint32_t index;
    RPB_TRY(rpb_gltf_index(gltf, node, "node", RPB_GLTF_NODE, &index));
    if (of_weights) {
        channel->node = gltf->nodes.items[index];
        if (channel->node != RPB_MODEL_NONE &&
            rpb_builder_value_width(&gltf->builder->storage, channel) == 0)
            channel->node = RPB_MODEL_NONE;
        return RPB_OK;
    }
    rpb_place place = gltf->reader->place;
    if (json_object_get(rpb_gltf_visit(gltf, RPB_GLTF_NODE, index), "matrix"))
        return rpb_fail_format(gltf->reader, "a node with a \"matrix\" cannot be animated");
    gltf->reader->place = place;
    channel->node = gltf->nodes.items[index];
    return RPB_OK;
}

static rpb_status read_interpolation(const rpb_gltf *gltf, const json_t *sampler,
                                     rpb_model_channel *channel)
{
    const char *name = rpb_gltf_string(sampler, "interpolation");
    if (!name[0] || strcmp(name, "LINEAR") == 0)
        channel->interpolation = RPB_MODEL_LINEAR;
    else if (strcmp(name, "STEP") == 0)
        channel->interpolation = RPB_MODEL_STEP;
    else if (strcmp(name, "CUBICSPLINE") == 0)
        channel->interpolation = RPB_MODEL_CUBIC_SPLINE;
    else
        return rpb_fail_format(gltf->reader, "unknown interpolation %.40s", name);
    return RPB_OK;
}

// Appends an accessor's elements to the model's keys, and gives where they start.
static rpb_status append_keys(rpb_gltf *gltf, const rpb_accessor *accessor, const float **keys)
{
    rpb_model_storage *storage = &gltf->builder->storage;
    // Counted, since any number of channels can name one accessor.
    RPB_TRY(rpb_reader_count_cost(gltf->reader,
                                  (uint64_t)accessor->count * accessor->width * sizeof(float)));
    size_t count = accessor->count * accessor->width;
    RPB_RESERVE(gltf->reader, storage->keys, count);
    float *out = storage->keys.items + storage->keys.count;
    for (size_t i = 0; i < accessor->count; i++)
        rpb_accessor_floats(accessor, i, out + i * accessor->width);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(out[i]))
            return rpb_fail(gltf->reader, RPB_ERROR_NOT_FINITE, "a key is not finite");
    storage->keys.count += count;
    *keys = out;
    return RPB_OK;
}

static rpb_status read_times(rpb_gltf *gltf, const json_t *sampler, rpb_model_channel *channel,
                             float *last)
{
    rpb_accessor accessor;
    const float *times;
    RPB_TRY(rpb_accessor_open(gltf, sampler, "input", 1, &accessor));
    if (accessor.count == 0) return rpb_fail_format(gltf->reader, "it has no keys");
    RPB_TRY(append_keys(gltf, &accessor, &times));
    for (size_t i = 1; i < accessor.count; i++)
        if (times[i] < times[i - 1]) return rpb_fail_format(gltf->reader, "its times must rise");
    *last = times[accessor.count - 1];
    channel->key_count = accessor.count;
    return RPB_OK;
}

static rpb_status read_values(rpb_gltf *gltf, const json_t *sampler, rpb_model_channel *channel)
{
    rpb_accessor accessor;
    const float *values;
    const rpb_model_storage *storage = &gltf->builder->storage;
    size_t width =
        channel->property == RPB_MODEL_WEIGHTS ? 1 : rpb_builder_value_width(storage, channel);
    RPB_TRY(read_interpolation(gltf, sampler, channel));
    RPB_TRY(rpb_accessor_open(gltf, sampler, "output", width, &accessor));
    if (accessor.count != rpb_builder_value_count(storage, channel) / width)
        return rpb_fail_format(gltf->reader, "it has %zu values for %zu times", accessor.count,
                               channel->key_count);
    return append_keys(gltf, &accessor, &values);
}

// A channel that moves no node is not kept, but it still makes its clip last as long.
static rpb_status read_channel(rpb_gltf *gltf, const json_t *object, clip_reading *clip)
{
    uint64_t index;
    RPB_TRY(rpb_gltf_size(gltf, object, "sampler", &index));
    if (index >= json_array_size(clip->samplers))
        return rpb_fail_format(gltf->reader, "its sampler does not exist");
    const json_t *sampler = json_array_get(clip->samplers, (size_t)index);

    rpb_model_channel channel = {0};
    float last_time;
    RPB_TRY(read_target(gltf, json_object_get(object, "target"), &channel));
    RPB_TRY(read_times(gltf, sampler, &channel, &last_time));
    if (last_time > clip->duration) clip->duration = last_time;
    if (channel.node == RPB_MODEL_NONE) return RPB_OK;
    RPB_TRY(read_values(gltf, sampler, &channel));
    RPB_APPEND(gltf->reader, gltf->builder->storage.channels, channel);
    return RPB_OK;
}

static rpb_status try_channel(rpb_gltf *gltf, const json_t *channels, size_t index,
                              clip_reading *clip)
{
    rpb_model_storage *storage = &gltf->builder->storage;
    size_t key_count = storage->keys.count, channel_count = storage->channels.count;
    rpb_attempt attempt;
    rpb_attempt_start(gltf->reader, &attempt);
    rpb_status status = read_channel(gltf, json_array_get(channels, index), clip);
    if (storage->channels.count == channel_count) storage->keys.count = key_count;
    clip->broken_channels += status != RPB_OK;
    return rpb_attempt_finish(gltf->reader, &attempt, status, "channel", index);
}

static rpb_status read_channels(rpb_gltf *gltf, const json_t *channels, bool of_weights,
                                clip_reading *clip)
{
    for (size_t c = 0;
         c < json_array_size(channels) && clip->broken_channels < MOST_BROKEN_CHANNELS; c++) {
        const json_t *target = json_object_get(json_array_get(channels, c), "target");
        if ((strcmp(rpb_gltf_string(target, "path"), "weights") == 0) == of_weights)
            RPB_TRY(try_channel(gltf, channels, c, clip));
    }
    return RPB_OK;
}

rpb_status rpb_gltf_add_clips(rpb_gltf *gltf)
{
    RPB_TRY(rpb_gltf_check_keys(gltf));
    clip_reading clip = {0};
    for (uint32_t i = 0; i < rpb_gltf_count(gltf, RPB_GLTF_ANIMATION); i++) {
        const json_t *animation = rpb_gltf_visit(gltf, RPB_GLTF_ANIMATION, i);
        const json_t *channels = json_object_get(animation, "channels");
        if (!json_is_array(channels)) rpb_warn(gltf->reader, "\"channels\" must be an array");
        clip.samplers = json_object_get(animation, "samplers");
        clip.duration = 0;
        RPB_TRY(read_channels(gltf, channels, false, &clip));
        RPB_TRY(read_channels(gltf, channels, true, &clip));
        RPB_TRY(rpb_builder_end_clip(gltf->builder, rpb_gltf_name(animation), clip.duration));
    }
    return RPB_OK;
}
