// The values that a model's clips give its nodes.
#pragma once

#include "rayprobe/model.h"

#include "core/base/rotation.h"

// Whether a model's clips are sound, given that its nodes and meshes are.
bool rpb_clips_are_valid(const rpb_model *model);

// Whether any clip moves a node that has a mesh, or one above it. Skinned meshes do not count.
// With clips and more than 32,768 nodes, it says yes without looking.
bool rpb_clips_move_meshes(const rpb_model *model);

// A unit rotation, or a position or scale in x, y and z.
typedef rpb_dquat rpb_clip_value;

rpb_clip_value rpb_clip_sample(const rpb_model_channel *channel, double seconds);

// `a` at 0 and `b` at 1.
rpb_clip_value rpb_clip_mix(rpb_model_property property, rpb_clip_value a, rpb_clip_value b,
                            double t);

// What a node has when no clip moves it.
rpb_clip_value rpb_clip_rest(const rpb_model_node *node, rpb_model_property property);
