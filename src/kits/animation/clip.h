// The values that a model's clips give its nodes.
#pragma once

#include "rayprobe/model.h"

#include "core/base/rotation.h"

// A unit rotation; a position or scale in x, y and z; or a morph target's weight in x.
typedef rpb_dquat rpb_clip_value;

// Of any channel but one of weights.
rpb_clip_value rpb_clip_sample(const rpb_model_channel *channel, double seconds);

// The weight of one of `count` morph targets.
rpb_clip_value rpb_clip_sample_weight(const rpb_model_channel *channel, double seconds,
                                      size_t target, size_t count);

// What a node has when no clip moves it.
rpb_clip_value rpb_clip_rest(const rpb_model_node *node, rpb_model_property property);

static inline rpb_vec3 rpb_clip_vector(rpb_clip_value value)
{
    return rpb_narrow((rpb_dvec){value.x, value.y, value.z});
}

// The running weighted mean of one property, over the clips that drive it. It starts with no
// weight.
typedef struct rpb_clip_mean {
    rpb_clip_value value;
    double weight;
} rpb_clip_mean;

// `weight` is above 0.
void rpb_clip_mean_add(rpb_clip_mean *mean, rpb_model_property property, rpb_clip_value value,
                       double weight);

// Gives `rest` what the weights leave of 1.
static inline void rpb_clip_mean_finish(rpb_clip_mean *mean, rpb_model_property property,
                                        rpb_clip_value rest)
{
    if (mean->weight < 1) rpb_clip_mean_add(mean, property, rest, 1 - mean->weight);
}
