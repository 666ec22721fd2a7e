// A skinned mesh at rest.
#pragma once

#include "io/text/reader.h"

// Writes where the skin puts each vertex of a node's mesh, in the space of `*frame`, which it
// chooses. `places` has each node's transform to the model's space.
rpb_status rpb_pose_skin(const rpb_reader *reader, const rpb_model *model, size_t node,
                         const rpb_dtransform *places, rpb_vec3 *vertices, rpb_dtransform *frame);
