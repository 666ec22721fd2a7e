// A primitive's attributes, which Draco may have compressed.
#pragma once

#include "io/model/gltf/primitive.h"

// Decodes a primitive's Draco data, if it has any, and opens its indices.
rpb_status rpb_primitive_unpack(rpb_gltf *gltf, rpb_gltf_primitive *primitive);

// Opens an attribute, from that data if it is there.
rpb_status rpb_primitive_open(rpb_gltf *gltf, rpb_gltf_primitive *primitive, const char *name,
                              size_t width, rpb_accessor *accessor);

void rpb_primitive_release(const rpb_gltf *gltf, rpb_gltf_primitive *primitive);
