// The joints and weights of a primitive's vertices.
#pragma once

#include "io/model/gltf/primitive.h"

// The attributes of each set of four joints.
enum { RPB_MOST_INFLUENCE_SETS = 8, RPB_INFLUENCES_A_SET = 4 };
extern const struct rpb_influence_name {
    const char *joints, *weights;
} rpb_influence_names[RPB_MOST_INFLUENCE_SETS];

size_t rpb_count_influence_sets(const json_t *primitive);

// Appends the influences on a primitive's vertices, as many for each as the mesh in progress has.
rpb_status rpb_primitive_add_influences(rpb_gltf *gltf, rpb_gltf_primitive *primitive,
                                        rpb_gltf_geometry *geometry);
