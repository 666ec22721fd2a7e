// Morph targets: at their weights at rest, and in full for the meshes whose weights a clip changes.
#pragma once

#include "io/model/gltf/primitive.h"

// Fills in `gltf->morphed`, before any node is read.
rpb_status rpb_gltf_find_morphed(rpb_gltf *gltf);

// Starts the mesh in progress on its targets, if its form is morphed.
rpb_status rpb_gltf_add_morph_weights(rpb_gltf *gltf, const rpb_gltf_form *form,
                                      const json_t *primitives);

// Moves a primitive's vertices by its targets at rest, and appends their offsets if the mesh in
// progress keeps them.
rpb_status rpb_primitive_morph(rpb_gltf *gltf, const rpb_gltf_form *form,
                               const rpb_gltf_primitive *primitive, rpb_vec3 *vertices);
