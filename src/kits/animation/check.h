// What is known of a model's clips before they play.
#pragma once

#include "rayprobe/model.h"

// Whether a model's nodes, and the meshes' arrays that they name, are sound.
bool rpb_nodes_are_valid(const rpb_model *model);

// Whether its clips are too, given that.
bool rpb_clips_are_valid(const rpb_model *model);

// How many floats a valid channel's values come to.
size_t rpb_channel_value_count(const rpb_model *model, const rpb_model_channel *channel);

// Whether any clip moves a node that has a mesh, or one above it. Skinned meshes do not count.
// With clips and more than 32,768 nodes, it says yes without looking.
bool rpb_clips_move_meshes(const rpb_model *model);
