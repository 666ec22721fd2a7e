// A skinned mesh in one pose.
#pragma once

#include "io/scene/scene.h"

// Moves the vertices of a node's mesh to where its skin puts them, in the space of `*frame`, which
// it chooses. `places` has each node's transform to the model's space.
rpb_status rpb_pose_skin(const rpb_reader *reader, const rpb_model *model, size_t node,
                         const rpb_dtransform *places, rpb_vec3 *vertices, rpb_dtransform *frame);

// Keeps what rpb_scene_joint needs of a skinned node, and gives the number for its entry.
rpb_status rpb_scene_keep_skin(const rpb_reader *reader, const rpb_model *model, size_t node,
                               rpb_scene *scene, size_t *number);
